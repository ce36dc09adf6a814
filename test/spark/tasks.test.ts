// Tags, spans and pairs give the same lines on Spark as on one machine.
import path from "node:path";
import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { lflens } from "../support/cli.ts";
import { makeFolder, readJsonLines, toJsonLines } from "../support/folders.ts";
import { pickOne } from "../support/random.ts";
import { readLabels, startOnSpark } from "./running.ts";

const DRUGS = ["aspirin", "codeine", "cafe\u0301ine"];
const ILLS = ["fever", "gout", "asthma"];

/** Two files of sentences such as "🙂 aspirin causes gout, case 7". */
function corpus(cellsOf) {
  const random = seedrandom("tasks on Spark");
  const rows = Array.from({ length: 120 }, (_, at) => {
    const [drug, verb, ill] = [DRUGS, ["causes", "cures", "and"], ILLS].map((words) => pickOne(words, random));
    return { id: `r${at}`, text: `🙂 ${drug} ${verb} ${ill}, case ${at}`, ...cellsOf({ drug, verb, ill, at }) };
  });
  return { "rows/a.jsonl": toJsonLines(rows.slice(0, 50)), "rows/b.jsonl": toJsonLines(rows.slice(50)) };
}

function spansOf({ drug, verb, ill }) {
  const start = 4 + drug.length + verb.length;
  return [
    [2, 2 + drug.length, "Drug"],
    [start, start + ill.length, "Ill"],
  ];
}

const PROJECTS = {
  tags: {
    "lflens.json": { task: "multi-label", classes: ["harm", "help", "lungs"], voteColumns: ["crowd"] },
    ...corpus(({ verb, ill, at }) => ({
      crowd: [verb === "cures" ? "help" : "not help", ...(ill === "asthma" ? ["lungs"] : [])],
      label: at % 20 === 0 ? [] : undefined,
    })),
    "lfs/tags.lfr": 'rule harm: harm if text contains "causes"\n',
    "gold.jsonl": toJsonLines([{ id: "r61", labels: ["harm", "lungs"] }]),
  },
  spans: {
    "lflens.json": { task: "spans", classes: ["Drug", "Ill"], voteColumns: ["votes"] },
    ...corpus((parts) => ({
      votes: [spansOf(parts), parts.at % 2 ? spansOf(parts).slice(1) : []],
      label: parts.at % 20 === 0 ? spansOf(parts) : undefined,
    })),
    "gold.jsonl": toJsonLines([{ id: "r61", spans: [{ start: 0, end: 1, label: "Ill" }] }]),
  },
  pairs: {
    "lflens.json": {
      classes: ["NONE", "CAUSES"],
      candidates: { pair: ["Drug", "Ill"], entities: { Drug: { dictionary: "drugs.txt" }, Ill: { names: ILLS } } },
    },
    ...corpus(() => ({})),
    "drugs.txt": DRUGS.join("\n"),
    "lfs/pairs.lfr": 'rule causes: CAUSES if between contains "causes"\nrule cures: NONE if between contains "cures"\n',
  },
};

test.each(Object.entries(PROJECTS))("%s are labelled and predicted as in a local run", async (_, files) => {
  const root = makeFolder({ ...files, "lflens.json": { ...files["lflens.json"], corpus: "rows/*.jsonl" } });
  expect(await lflens(root, "train")).toMatchObject({ status: 0 });
  for (const command of [["label"], ["predict", "--input", "rows/b.jsonl"]]) {
    const [name] = command;
    const small = ["--spark-conf", "spark.sql.files.maxPartitionBytes=4k"];
    const { status, stderr } = await startOnSpark(root, "local[2]", [...command, "--out", name, ...small]).ended;
    expect(status, stderr).toBe(0);
    await lflens(root, ...command, "--out", `${name}.jsonl`);
    const local = readJsonLines(root, `${name}.jsonl`);
    expect(local.filter(({ source }) => source !== null).length).toBeGreaterThan(40);
    expect(await readLabels(path.join(root, name))).toEqual(local);
  }
});

test("a document that comes in two files is refused, since a local run would count it once", async () => {
  const { pairs } = PROJECTS;
  const config = { ...pairs["lflens.json"], corpus: "rows/*.jsonl" };
  const root = makeFolder({ ...pairs, "lflens.json": config, "rows/c.jsonl": pairs["rows/a.jsonl"] });
  const { status, stderr } = await startOnSpark(root, "local[2]", ["stats"]).ended;
  expect([status, stderr]).toEqual([2, expect.stringContaining("can't take a document twice")]);
});
