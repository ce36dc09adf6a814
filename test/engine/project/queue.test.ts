import { expect, test } from "vitest";
import { gainsSince, startOfLabelling } from "../../../engine/project/gold/gains.ts";
import { labelByHand } from "../../../engine/project/gold/label-by-hand.ts";
import { nextRows } from "../../../engine/project/gold/queue.ts";
import { openProject, snapshotOf } from "../../support/engine.ts";
import { toJsonLines, writeFiles } from "../../support/folders.ts";
import { tinyEncoder, under } from "../../support/models/encoders.ts";
import { drawRows, EVEN, mean, times, voteProject, worker } from "../../support/models/votes.ts";

function textProject(texts, classes, rules = "", gold = []) {
  return {
    "lflens.json": { corpus: "rows.jsonl", classes },
    "rows.jsonl": toJsonLines(texts.map((text, id) => ({ id, text }))),
    "lfs/rules.lfr": rules,
    "gold.jsonl": toJsonLines(gold),
  };
}

const TOPICS = ["card lost", "rate today", "fee charged", "pin blocked"];
const topical = times(40, (row) => `${TOPICS[row % 4]} w${row}`);
const topicsOf = (rows) => rows.map(({ row }) => row % 4).sort();

test("a batch has a row of each group of uncovered rows, and passes over a group with gold", async () => {
  expect(topicsOf(nextRows(await snapshotOf(textProject(topical, ["A", "B"])), 4))).toEqual([0, 1, 2, 3]);
  const labelled = await snapshotOf(textProject(topical, ["A", "B"], "", [{ id: 1, label: "A" }]));
  expect(topicsOf(nextRows(labelled, 3))).toEqual([0, 2, 3]);
});

test("copies of a row come after every other row, even where an LF votes on them", async () => {
  const texts = [...times(5, () => "buy now"), "buy pills", "hello", "hello"];
  const rows = nextRows(await snapshotOf(textProject(texts, ["A", "B"], 'rule buy: A if text contains "buy"')), 8);
  expect(new Set(rows.slice(0, 3).map(({ text }) => text)).size).toBe(3);
  expect(new Set(rows.map(({ id }) => id)).size).toBe(8);
});

test("a class without any label gets a row that has its name", async () => {
  const texts = [...times(1500, (row) => `w${row}`), "refund please", "a refund", "refund it"];
  const [first] = nextRows(await snapshotOf(textProject(texts, ["other", "refund"])), 1);
  expect(first.reason).toBe('It may be "refund", a class with few labels or none.');
});

test("rows with the same cells are alike in a table without text", async () => {
  const rows = times(40, (id) => ({ id, colour: id % 4, shape: `s${id % 4}`, size: id }));
  const files = { "lflens.json": { corpus: "rows.jsonl", classes: ["A", "B"] }, "rows.jsonl": toJsonLines(rows) };
  expect(topicsOf(nextRows(await snapshotOf(files), 4))).toEqual([0, 1, 2, 3]);
});

test("with meaning, rows are alike that share no word, and a group between two classes comes first", async () => {
  const directions = [
    [4, 0, 0],
    [0, 4, 0],
    [2, 2, 3],
    [2, 2, -3],
  ];
  const texts = times(40, (row) => `w${row}`);
  const words = { music: directions[0], medicine: directions[1] };
  for (const [row, text] of texts.entries()) words[text] = directions[row % 4];
  const classes = ["music", "medicine"];
  const snapshot = await snapshotOf({
    ...textProject(texts, classes),
    "lflens.json": { corpus: "rows.jsonl", classes, meaning: true, endModel: { encoder: "./encoder" } },
    ...under("encoder", tinyEncoder(words)),
  });
  expect(topicsOf(nextRows(snapshot, 2))).toEqual([2, 3]);
  expect(topicsOf(nextRows(snapshot, 4))).toEqual([0, 1, 2, 3]);
});

test("rows marked random are those that a plain draw gives, whatever is picked between them", async () => {
  const rows = drawRows(
    400,
    EVEN,
    times(3, () => worker(0.7)),
  );
  const snapshot = await snapshotOf(voteProject(rows));
  const queued = nextRows(snapshot, 1000);
  expect(new Set(queued.map(({ id }) => id)).size).toBe(400);
  const drawn = queued.filter(({ picked }) => picked === "random").map(({ id }) => id);
  expect(drawn).toEqual(nextRows(snapshot, 40, "random").map(({ id }) => id));
  expect(queued.slice(0, 30).map(({ picked }) => picked)).toContain("random");
});

test("rows drawn after many were picked are as often conflicts as the rows that are left", async () => {
  const rows = drawRows(
    3000,
    EVEN,
    times(3, () => worker(0.8)),
  );
  const picked = nextRows(await snapshotOf(voteProject(rows)), 300, "disagreement");
  const gold = picked.map(({ id, row }) => ({ id, label: rows[row].truth, picked: "disagreement" }));
  const snapshot = await snapshotOf({ ...voteProject(rows), "gold.jsonl": toJsonLines(gold) });
  const { patterns, ofRow } = snapshot.table;
  const conflicts = (count) =>
    mean(nextRows(snapshot, count, "random").map(({ row }) => new Set(patterns[ofRow[row]].classes).size - 1));
  expect(Math.abs(conflicts(300) - conflicts(3000))).toBeLessThan(0.08);
});

test("the gains count from the first label, and start again after an edit to the LFs", async () => {
  const rules = 'rule card: A if text contains "card"\nrule lost: B if text contains "lost"';
  const { root, project } = openProject(textProject(topical, ["A", "B", "C"], rules));
  const before = await project.refresh();
  const start = startOfLabelling(before);
  expect(gainsSince(start, before)).toEqual([]);

  for (const row of [0, 4, 8]) await labelByHand(before, row, { label: "B", picked: "uncertainty" });
  project.checkDisk(true);
  const after = await project.refresh();
  expect(startOfLabelling(after, start)).toBe(start);
  expect(gainsSince(start, after).slice(0, 2)).toEqual([
    "Your labels have changed the label of 7 other rows.",
    "Classes with gold went from 0 to 1 of 3.",
  ]);

  writeFiles(root, { "lfs/rules.lfr": 'rule fee: C if text contains "fee"' });
  project.checkDisk(true);
  expect(gainsSince(start, await project.refresh())).toEqual([]);
});
