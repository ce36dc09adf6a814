// What a rule costs on each row, by the length of its list and beside a bare loop. Build, then run it with tsx.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import seedrandom from "seedrandom";
import { RowsInMemory } from "../../engine/data/store/row-store.ts";
import { RuleRunner } from "../../engine/sources/rules/runner.ts";
import { pickOne } from "../support/random.ts";

const ROWS = 1_000_000;
const random = seedrandom("rules");
const LETTERS = "eeeeettttaaaooiiinnnsshhrrddllcumwfgypbvk";
const words = Array.from({ length: 20_000 }, () =>
  Array.from({ length: 3 + 6 * random() }, () => pickOne(LETTERS, random)).join(""),
);
const phrase = (length) => Array.from({ length }, () => pickOne(words, random)).join(" ");
// Phrases are made of the rows' own words, so that they keep nearly matching, and hardly any ends a search early.
const rows = Array.from({ length: ROWS }, (_, n) => ({ id: String(n), text: phrase(15), author: phrase(2), n }));
const store = new RowsInMemory(rows);

const root = fs.mkdtempSync(path.join(os.tmpdir(), "lflens-"));
for (const length of [10, 100_000])
  fs.writeFileSync(path.join(root, `${length}.txt`), Array.from({ length }, () => phrase(2)).join("\n"));

/** Of processor time, which other programs disturb less. */
async function milliseconds(work) {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return Math.round((user + system) / 1000);
}

async function time(condition, bare) {
  const runner = new RuleRunner({
    root,
    rows: store,
    aliases: {},
    answers: { shape: "one", classes: ["A"], groups: [] },
    timeout: 5,
    isLive: true,
  });
  const file = path.join(root, "a.lfr");
  const run = (text) => runner.run({ files: [file], unsaved: new Map([[file, `rule a: A if ${text}`]]) }, {});
  const first = await milliseconds(() => run(condition));
  const again = await milliseconds(() => run(`not not ${condition}`));
  console.log(condition.padEnd(48), { first, again, bare: bare && (await milliseconds(() => rows.filter(bare))) });
  runner.close();
}

for (const test of ["text has any of", "text contains any of", "author in"])
  for (const length of [10, 100_000]) await time(`${test} file "${length}.txt"`);
await time('text contains "http"', ({ text }) => text.toLowerCase().includes("http"));
await time('text has "please"', ({ text }) => /\bplease\b/i.test(text));
await time("text matches /check.*out/i", ({ text }) => /check.*out/i.test(text));
await time("words(text) < 5", ({ text }) => text.split(/\s+/).length < 5);
await time("n >= 500000", ({ n }) => n >= 500_000);
fs.rmSync(root, { recursive: true });
