// How often `drift` raises an alarm on rows that were held out of the corpus, and on rows that were shifted.
// Build, then run `tsx test/bench/drift.ts [--splits N] [--foreign FILE] [--kinds REGEX] [--seed TEXT] SET…`. A set is
// "mail", for the example, or a folder with set.json, with `classes`, and train.jsonl, with a class's index as `label`
// and perhaps `votes`.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import Papa from "papaparse";
import seedrandom from "seedrandom";
import { shuffle } from "../../engine/analysis/math/shuffle.ts";
import { groupBy, increment } from "../../engine/core/grouping.ts";
import { findDrift, Project, train } from "../../engine/index.ts";
import { writeExampleData } from "../../scripts/example-data.ts";
import { EXAMPLE } from "../../scripts/paths.ts";
import { pickOne } from "../support/random.ts";

const MOST = { corpus: 3000, test: 500, input: 1000, largeInput: 8000 };
/** Each split's corpus is compared with this many draws of each kind. A model is trained for each split. */
const DRAWS = 4;

const { values, positionals } = parseArgs({
  options: {
    splits: { type: "string", default: "5" },
    foreign: { type: "string" },
    kinds: { type: "string", default: "" },
    seed: { type: "string", default: "drift" },
  },
  allowPositionals: true,
});
const readLines = (file) =>
  fs
    .readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const foreign = values.foreign && readLines(values.foreign).map(({ id, text }) => ({ id, text }));

async function readSet(name) {
  if (name === "mail") {
    await writeExampleData();
    const parse = (file) =>
      Papa.parse(fs.readFileSync(path.join(EXAMPLE, "data", file), "utf8"), { header: true }).data;
    return {
      rows: [...parse("corpus.csv"), ...parse("test.csv")],
      config: { classes: ["HAM", "SPAM"], useGold: false },
    };
  }
  const { classes } = JSON.parse(fs.readFileSync(path.join(name, "set.json"), "utf8"));
  const rows = readLines(path.join(name, "train.jsonl"));
  return { rows, config: { classes, ...(rows[0].votes && { voteColumns: ["votes"], useGold: false }) } };
}

/** Each kind of draw takes the held-out rows in a random order. It gives nothing where it doesn't apply to the set. */
function kindsOfDraws(rows, random) {
  const [[commonest, { length }]] = [...groupBy(rows, ({ label }) => label)].sort(
    ([, a], [, b]) => b.length - a.length,
  );
  const hasText = rows[0].text !== undefined;
  /** The commonest class gains this much or, where it has most rows, loses it. */
  const shifted = (held, change) => {
    const share = length / rows.length + (2 * length > rows.length ? -change : change);
    const [own, others] = [true, false].map((is) => held.filter(({ label }) => (label === commonest) === is));
    const count = Math.min(MOST.input, own.length / share, others.length / (1 - share));
    return [...own.slice(0, share * count), ...others.slice(0, (1 - share) * count)];
  };
  const mixed = (held, share) => {
    if (!foreign || !hasText || rows[0].span1) return undefined;
    shuffle(foreign, random);
    const own = held.slice(0, MOST.input);
    // Other columns would be empty on the foreign rows, which would give them away.
    const texts = [...foreign.slice(0, share * own.length), ...own.slice(share * own.length)];
    return texts.map(({ text }) => ({ text }));
  };
  /** In each copy, a held-out word takes the place of one as long. New words or lengths would be true drift. */
  const nearCopies = (held) => {
    const byLength = groupBy(hasText ? held.flatMap(({ text }) => text.split(" ")) : [], (word) => word.length);
    const changed = (words, at = Math.floor(random() * words.length)) =>
      words.with(at, pickOne(byLength.get(words[at].length), random)).join(" ");
    return held.slice(0, 100).flatMap((row) =>
      Array.from({ length: 10 }, (_, copy) => ({
        ...row,
        id: `${row.id}-${copy}`,
        ...(hasText && { text: changed(row.text.split(" ")) }),
      })),
    );
  };
  return {
    "held out, 20 rows": (held) => held.slice(0, 20),
    "held out, 200 rows": (held) => held.slice(0, 200),
    "held out, up to 1,000 rows": (held) => held.slice(0, MOST.input),
    "held out, 8,000 rows": (held) => (held.length < MOST.largeInput ? undefined : held.slice(0, MOST.largeInput)),
    "held out, 100 rows with 10 near-copies each": nearCopies,
    "a class moved by 10 points": (held) => shifted(held, 0.1),
    "a class moved by 20 points": (held) => shifted(held, 0.2),
    "10% foreign rows": (held) => mixed(held, 0.1),
    "all foreign, 20 rows": (held) => mixed(held.slice(0, 20), 1),
    "all foreign, up to 1,000 rows": (held) => mixed(held, 1),
  };
}

for (const name of positionals) {
  const { rows, config } = await readSet(name);
  const random = seedrandom(values.seed);
  const [draws, alarms] = [new Map(), new Map()];
  const corpusSize = Math.min(MOST.corpus, Math.floor(rows.length / 2));
  const heldFrom = corpusSize + Math.min(MOST.test, Math.floor(rows.length / 10));
  for (let split = 0; split < Number(values.splits); split++) {
    const root = fs.mkdtempSync(path.join(os.tmpdir(), "lflens-"));
    const write = (file, lines) =>
      fs.writeFileSync(path.join(root, file), lines.map((line) => JSON.stringify(line)).join("\n"));
    shuffle(rows, random);
    write("corpus.jsonl", rows.slice(0, corpusSize));
    write("test.jsonl", rows.slice(corpusSize, heldFrom));
    write("lflens.json", [{ ...config, corpus: "corpus.jsonl", test: "test.jsonl" }]);
    if (name === "mail") fs.cpSync(path.join(EXAMPLE, "lfs"), path.join(root, "lfs"), { recursive: true });
    const project = new Project(root, { trusted: true, isLive: false, log: () => {} });
    const snapshot = await project.refresh();
    await train(snapshot, {}, {});
    const held = rows.slice(heldFrom);
    const kinds = Object.entries(kindsOfDraws(rows, random)).filter(([kind]) => kind.match(values.kinds));
    for (const [kind, draw] of kinds)
      for (let repeat = 0; repeat < DRAWS; repeat++) {
        shuffle(held, random);
        const input = draw(held);
        if (!input) continue;
        write("new.jsonl", input);
        const { drifted, moved } = await findDrift(snapshot, { input: path.join(root, "new.jsonl") }, {});
        console.error(`${path.basename(name)}, ${kind}: ${moved[0]?.trait ?? "no drift"}`);
        increment(draws, kind);
        increment(alarms, kind, Number(drifted));
      }
    project.close();
    fs.rmSync(root, { recursive: true });
  }
  console.log(`${path.basename(name)}: ${corpusSize} corpus rows, ${rows.length - heldFrom} held out. Alarms:`);
  for (const [kind, count] of draws) console.log(`  ${alarms.get(kind)} of ${count}  ${kind}`);
}
