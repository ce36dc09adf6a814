import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { makeFolder, writeFiles } from "../../../support/folders.ts";
import { startExploring } from "../../../support/lsp-client.ts";

const RULES = "lfs/rules.lfr";
const WORDS = ["buy", "song", "free", "hugs"];
const rules = (votes) =>
  Object.entries(votes)
    .map(([word, vote]) => `rule ${word}: ${vote} if text contains "${word}"\n`)
    .join("");
const TEST = "id,text,label\nt1,buy it,SPAM\nt2,a song,HAM\nt3,free stuff,SPAM\nt4,big hugs,HAM\n";

/** Each row has one word, so the end model learns each rule as it is. */
const PROJECT = {
  "lflens.json": { corpus: "rows.csv", test: "test.csv", classes: ["HAM", "SPAM"], labelModel: "majority" },
  "rows.csv": `id,text\n${Array.from({ length: 80 }, (_, row) => `${row},${WORDS[row % 4]}\n`).join("")}`,
  "test.csv": TEST,
  [RULES]: rules({ buy: "SPAM", song: "HAM", free: "HAM", hugs: "HAM" }),
};
const FLIPPED = rules({ buy: "SPAM", song: "HAM", free: "SPAM", hugs: "SPAM" });
const changes = ({ lfs }) => lfs.map(({ name, change }) => `${name}: ${change}`);

test("a comparison names flipped classes and the test rows that they fixed and broke, if the test is the same", async () => {
  const client = await startExploring(PROJECT);
  await client.ask("train");
  await client.open(RULES, FLIPPED);
  await client.ask("train");
  const comparison = await client.ask("compareRuns", { runs: [1, 2] });
  expect(changes(comparison)).toEqual([
    'free: votes "SPAM" instead of "HAM"',
    'hugs: votes "SPAM" instead of "HAM"',
    "buy: ",
    "song: ",
  ]);
  expect(comparison.testRows).toEqual({
    fixed: { total: 1, rows: [{ id: "t3", content: "free stuff", gold: "SPAM", label: "HAM" }] },
    broken: { total: 1, rows: [{ id: "t4", content: "big hugs", gold: "HAM", label: "SPAM" }] },
  });

  // The test set keeps its size, and the rule `buy` keeps its class and coverage.
  writeFiles(client.root, { "test.csv": TEST.replace("hugs,HAM", "hugs,SPAM") });
  await client.type(RULES, FLIPPED.replace('"buy"', '"free"'));
  await client.ask("train");
  const other = await client.ask("compareRuns", { runs: [2, 3] });
  expect(changes(other)[0]).toBe("buy: as many votes, but not the same");
  expect(other.caveats).toEqual([expect.stringContaining("different test sets")]);
  expect([other.areScoresComparable, other.scores[0].change, other.testRows]).toEqual([false, "", undefined]);

  fs.rmSync(path.join(client.root, ".lflens/runs/0002"), { recursive: true });
  await expect(client.ask("run", { number: 2 })).rejects.toThrow("Run 2 has been deleted.");
  await expect(client.ask("compareRuns", { runs: [1, 2] })).rejects.toThrow("Run 2 has been deleted.");
});

test("many unchanged LFs are summed up in a line", async () => {
  const spare = rules(Object.fromEntries(["x1", "x2", "x3"].map((word) => [word, "HAM"])));
  const client = await startExploring({ ...PROJECT, "lfs/spare.lfr": spare });
  await client.ask("train");
  await client.open(RULES, FLIPPED);
  await client.ask("train");
  const { lfs, unchangedLfs } = await client.ask("compareRuns", { runs: [1, 2] });
  expect(lfs.map(({ name }) => name)).toEqual(["free", "hugs"]);
  expect(unchangedLfs.summary).toBe("5 other LFs show no change in their votes");
  expect(changes(unchangedLfs)).toEqual(["buy: ", "song: ", "x1: ", "x2: ", "x3: "]);
});

// The fixture is the first run of PROJECT. It is never regenerated: a new format gets a new folder.
test("a stored run's digests match those of a new run, and a run without them says what it lacks", async () => {
  const root = makeFolder(PROJECT);
  const stored = new URL("../../../fixtures/stored-run-details", import.meta.url);
  fs.cpSync(stored, path.join(root, ".lflens/runs/0001"), { recursive: true });
  const client = await startExploring(root);
  await client.ask("train");
  const same = await client.ask("compareRuns", { runs: [1, 2] });
  expect(changes(same)).toEqual(WORDS.map((word) => `${word}: `));
  expect([same.testRows.fixed.total, same.testRows.broken.total]).toEqual([0, 0]);

  const oldest = new URL("../../../fixtures/stored-v1/state/runs/0001", import.meta.url);
  fs.cpSync(oldest, path.join(root, ".lflens/runs/0003"), { recursive: true });
  const old = await client.ask("compareRuns", { runs: [2, 3] });
  expect(old.testRows).toBeUndefined();
  expect(old.caveats.at(-1)).toContain("Run 3 has no record of its votes and mistakes");
});
