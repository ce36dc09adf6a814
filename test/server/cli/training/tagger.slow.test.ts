import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../../../scripts/paths.ts";
import { lflens } from "../../../support/cli.ts";
import { pubTator } from "../../../support/data/documents.ts";
import { makeFolder, readJsonLines, readText, toJsonLines, writeFiles } from "../../../support/folders.ts";
import { startServer } from "../../../support/models/shipped.ts";

const DRUGS = ["amoxin", "belatin", "corvatin", "dexatin", "elmatin", "fluatin"];
const NEW = { id: "new", text: "🙂 She took gemfatin today." };
const FOUND = {
  id: "new",
  spans: [{ start: 11, end: 19, label: "Drug", probability: expect.any(Number) }],
  source: "model",
};

const notes = (config = {}) => ({
  "lflens.json": { task: "spans", corpus: "notes.jsonl", test: "test.jsonl", classes: ["Drug"], ...config },
  "notes.jsonl": toJsonLines([...DRUGS.map((drug) => ({ id: drug, text: `🙂 She took ${drug} today.` })), NEW]),
  "test.jsonl": toJsonLines([{ id: "test", text: "She took hexatin today.", label: [[9, 16, "Drug"]] }]),
  "lfs/drugs.lfr": `rule drugs: Drug for each name in ${DRUGS.map((drug) => `"${drug}"`).join(", ")}\n`,
});

async function succeeds(...command) {
  const result = await lflens(...command);
  expect(result).toMatchObject({ status: 0 });
  return result.stdout;
}

test("a tagger is trained, scored, checked, exported and served, and fills in rows without votes", async () => {
  const root = makeFolder(notes());
  expect(await succeeds(root, "train")).toContain("end model 100.0%");
  await succeeds(root, "check");
  await succeeds(root, "label", "--fill", "--out", "labels.jsonl");
  expect(readJsonLines(root, "labels.jsonl").slice(-2)).toMatchObject([{ source: "votes" }, FOUND]);
  await succeeds(root, "export", "--out", "model");
  expect(readText(root, "model/README.md")).toMatch(
    /This tagger model.*A vocabulary of \d+ words.*runs of one to four letters/s,
  );
  writeFiles(root, { "new.jsonl": toJsonLines([NEW, { text: "She took" }]) });
  expect((await lflens(root, "predict", "--input", "new.jsonl", "--out", "out.jsonl")).stderr).toContain(
    "2 rows, 1 with a span",
  );
  const { post } = await startServer(path.join(root, "model"));
  expect(await post({ rows: [NEW] })).toEqual({ status: 200, rows: [FOUND] });
});

test("a tagger that an earlier version exported gives the same spans", async () => {
  const [root, folder] = [
    makeFolder({ "new.jsonl": toJsonLines([NEW]) }),
    path.join(ROOT, "test/fixtures/exported-tagger"),
  ];
  await succeeds(root, "predict", "--from", folder, "--input", "new.jsonl", "--out", "found.jsonl");
  const spans = [{ ...FOUND.spans[0], probability: expect.closeTo(0.99934, 4) }];
  expect(readJsonLines(root, "found.jsonl")).toEqual([{ ...FOUND, spans }]);
});

test("settings for models of whole rows are refused", async () => {
  expect((await lflens(makeFolder(notes()), "train", "--model", "embedding")).stderr).toContain("can't find spans");
  const { stderr } = await lflens(makeFolder(notes({ endModel: { loss: "normalised" } })), "train");
  expect(stderr).toMatch(/endModel\.loss.*has no use for this key/);
});

test("the example's LFs run on PubTator files, and its tagger finds a name that they don't", async () => {
  const abstract = (drug, id) =>
    pubTator(id, `[${drug}|Chemical|C] and [renal toxicity|Disease|D].`, "We saw [acute failure|Disease|D] in 24 h.");
  const root = makeFolder();
  const filter = (name) => !/(\.lflens|data)$/.test(name);
  fs.cpSync(path.join(ROOT, "examples/chemical-names"), root, { recursive: true, filter });
  writeFiles(root, {
    "data/CDR_TrainingSet.PubTator.txt": DRUGS.map(abstract).join(""),
    "data/CDR_TestSet.PubTator.txt": abstract("gemfatin", 9),
    "data/dictionary.tsv": `${[...DRUGS, "H"].map((drug) => `Chemical\t${drug}\n`).join("")}Disease\ttoxicity\nDisease\tacute failure\n`,
  });
  expect(await succeeds(root, "train")).toMatch(/end model 100\.0%.*label model 80\.0%/);
});
