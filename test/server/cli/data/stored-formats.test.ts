import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { lflens, lflensJson } from "../../../support/cli.ts";
import { makeFolder, readJsonLines } from "../../../support/folders.ts";

// The fixture is what release 0.1.0 wrote. It is never regenerated: a new format gets a new folder.
test("a project stored in version 1 opens whole", async () => {
  const root = makeFolder();
  fs.cpSync(new URL("../../../fixtures/stored-v1", import.meta.url), root, { recursive: true });
  fs.renameSync(path.join(root, "state"), path.join(root, ".lflens"));

  await lflens(root, "label", "--out", "labels.jsonl");
  expect(readJsonLines(root, "labels.jsonl").map(({ source }) => source)).toEqual(["votes", "votes", "votes", "gold"]);

  await lflens(root, "predict", "--input", "rows.csv", "--out", "now.jsonl");
  const expected = readJsonLines(root, "predicted.jsonl");
  expect(readJsonLines(root, "now.jsonl")).toEqual(
    expected.map((row) => ({ ...row, probabilities: row.probabilities.map((share) => expect.closeTo(share, 9)) })),
  );
});

// What release 0.2.0 wrote. Features have single precision, so the order of rounding shows after seven digits.
test.each(["pairs", "table"])("a run of version 2 predicts as it did, on %s", async (name) => {
  const root = makeFolder();
  fs.cpSync(new URL(`../../../fixtures/stored-v2/${name}`, import.meta.url), root, { recursive: true });
  fs.renameSync(path.join(root, "state"), path.join(root, ".lflens"));
  await lflens(root, "predict", "--input", "rows.jsonl", "--out", "now.jsonl");
  expect(readJsonLines(root, "now.jsonl")).toEqual(
    readJsonLines(root, "predicted.jsonl").map((row) => ({
      ...row,
      probabilities: row.probabilities.map((share) => expect.closeTo(share, 7)),
    })),
  );
});

test("answers of version 1 vote without being asked again", async () => {
  const root = makeFolder();
  fs.cpSync(new URL("../../../fixtures/stored-v2/answers", import.meta.url), root, { recursive: true });
  fs.renameSync(path.join(root, "state"), path.join(root, ".lflens"));
  const { lfs } = await lflensJson(root, "stats");
  expect(lfs).toMatchObject([{ name: "asked", answered: 3, votes: 2, polarity: ["SPAM"] }]);
});
