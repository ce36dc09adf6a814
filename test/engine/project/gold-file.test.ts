import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readGold } from "../../../engine/project/gold/gold.ts";
import { labelByHand, undoLabel } from "../../../engine/project/gold/label-by-hand.ts";
import { comments } from "../../support/comments.ts";
import { problemsOf, snapshotOf } from "../../support/engine.ts";
import { readJsonLines, readText, toJsonLines } from "../../support/folders.ts";

const UNLABELLED = { "rows.csv": "id,text\na,1\nb,2\nc,3\nd,4\né,5\n", "lfs/rules.ts": "" };
const goldNow = ({ root, dataset, task }) => readGold(root, dataset, task);
const line = (id, label) => JSON.stringify({ id, label });

test("a broken line is named, and the other labels hold", async () => {
  const lines = [line("a", "HAM"), '{"id":"b","lab', '{"id":"c"}', "", line("d", "SPAM")];
  const snapshot = await snapshotOf(comments({ ...UNLABELLED, "gold.jsonl": lines.join("\n") }));
  expect([...snapshot.gold.classes]).toEqual([0, -1, -1, 1, -1]);
  expect(problemsOf(snapshot, "broken-gold")).toMatchObject([
    { location: { file: "gold.jsonl", line: 2 }, message: expect.stringContaining('{"id":"b","lab') },
    { location: { line: 3 } },
  ]);
});

test("a trailing comma, and an id with its accent apart, are read as meant", async () => {
  const snapshot = await snapshotOf(comments({ ...UNLABELLED, "gold.jsonl": `${line("e\u0301", "HAM")},\n` }));
  expect([[...snapshot.gold.classes], snapshot.gold.problems]).toEqual([[-1, -1, -1, -1, 0], []]);
});

test("both sides of a git merge count, but not what they replaced", async () => {
  const lines = [
    "<<<<<<< HEAD",
    line("a", "SPAM"),
    "||||||| base",
    line("a", "HAM"),
    "=======",
    line("b", "HAM"),
    ">>>>>>> theirs",
  ];
  const snapshot = await snapshotOf(comments({ ...UNLABELLED, "gold.jsonl": lines.join("\r\n") }));
  expect([...snapshot.gold.classes]).toEqual([1, 0, -1, -1, -1]);
  expect(snapshot.gold.problems).toMatchObject([{ code: "unmerged-gold", location: { line: 1 } }]);
});

test("wherever a crash cuts the file, its whole lines and the next label are read, and no byte is lost", async () => {
  const snapshot = await snapshotOf(comments(UNLABELLED));
  const file = path.join(snapshot.root, "gold.jsonl");
  const forms = fc.constantFrom(["utf8", "", "\n"], ["utf8", "\ufeff", "\r\n"], ["utf16le", "\ufeff", "\r\n"]);
  await fc.assert(
    fc.asyncProperty(forms, fc.nat(), async ([encoding, mark, end], cut) => {
      const [whole, torn] = [mark + line("a", "HAM") + end, line("é", "HAM")].map((text) =>
        Buffer.from(text, encoding),
      );
      const left = Buffer.concat([whole, torn.subarray(0, cut % (torn.length - 1))]);
      fs.writeFileSync(file, left);
      await labelByHand(snapshot, 1, { label: "SPAM" });
      expect([...(await goldNow(snapshot)).classes]).toEqual([0, 1, -1, -1, -1]);
      expect(fs.readFileSync(file).subarray(0, left.length)).toEqual(left);
    }),
    { seed: 4, numRuns: 120 },
  );
});

test("undo restores a row's gold, and a row that had gold stays in its sample", async () => {
  const snapshot = await snapshotOf(
    comments({ "gold.jsonl": toJsonLines([{ id: "d", label: "SPAM", picked: "uncertainty" }]) }),
  );
  const before = await goldNow(snapshot);
  const undos = [];
  for (const row of [0, 3, 4])
    undos.push([row, await labelByHand(snapshot, row, { label: "HAM", picked: "conflict" })]);
  expect(readJsonLines(snapshot.root, "gold.jsonl").slice(1)).toEqual([
    { id: "a", label: "HAM" },
    { id: "d", label: "HAM" },
    { id: "e", label: "HAM", picked: "conflict" },
  ]);
  for (const [row, undo] of undos) await undoLabel(snapshot, snapshot.dataset.rows.at(row).id, undo);
  expect(await goldNow(snapshot)).toEqual(before);
});

test("undo gives the gold column its say again, also where rows of one id differ in it", async () => {
  const snapshot = await snapshotOf(comments({ "rows.csv": "text,label\nx,HAM\nx,SPAM\nx,\n" }));
  await undoLabel(snapshot, snapshot.dataset.rows.at(0).id, await labelByHand(snapshot, 0, { label: "SPAM" }));
  expect([...(await goldNow(snapshot)).classes]).toEqual([0, 1, -1]);
});

test("undo spares a label that another window has given since", async () => {
  const snapshot = await snapshotOf(comments(UNLABELLED));
  const undo = await labelByHand(snapshot, 0, { label: "HAM" });
  await labelByHand(snapshot, 0, { label: "SPAM" });
  expect([await undoLabel(snapshot, "a", undo), (await goldNow(snapshot)).classes[0]]).toEqual([false, 1]);
});

test("taking a label back and giving another doesn't make its row a picked one", async () => {
  const snapshot = await snapshotOf(comments({ "gold.jsonl": `${line("e", "HAM")}\n` }));
  for (const row of [0, 4])
    for (const label of [null, "HAM"]) await labelByHand(snapshot, row, { label, picked: "wrong" });
  expect((await goldNow(snapshot)).picked.size).toBe(0);
});

test("a label that would reach another row, or none, is refused", async () => {
  const files = { "rows.csv": "id,text\na,1\na,2\nb,3\n", "dev.csv": "id,text,label\nb,4,HAM\n", "gold.jsonl": "" };
  const snapshot = await snapshotOf(comments(files, { dev: "dev.csv" }));
  for (const row of [0, 3])
    await expect(labelByHand(snapshot, row, { label: "HAM" })).rejects.toThrow("Different rows");
  await expect(labelByHand(snapshot, 2, { label: "EGGS" })).rejects.toThrow('no class "EGGS"');
  expect(readText(snapshot.root, "gold.jsonl")).toBe("");
});
