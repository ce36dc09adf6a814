// Follows a task that splits rows through the whole engine. Each row has the items ID#bread and ID#cake.
import "../../support/tags-task.ts";
import path from "node:path";
import { expect, test } from "vitest";
import {
  explainRow,
  exportLabels,
  findRow,
  labelByHand,
  nextRows,
  predictFile,
  suggestLfs,
  train,
  View,
} from "../../../engine/index.ts";
import { openProject, snapshotOf } from "../../support/engine.ts";
import { readJsonLines, writeFiles } from "../../support/folders.ts";

const RULES = 'rule yeast: bread if text contains "yeast"\nrule sugar: cake if text contains "sugar"\n';

const recipes = (config = {}, files = {}) => ({
  "lflens.json": { task: "tags", corpus: "rows.csv", classes: ["bread", "cake"], voteColumns: ["crowd"], ...config },
  "rows.csv": "id,text,crowd,label\na,yeast,,bread\nb,yeast sugar,bread|cake,\nc,sugar,cake,cake\nd,water,,\n",
  "lfs/tags.lfr": RULES,
  ...files,
});

const votedOn = ({ lfs, dataset }) =>
  Object.fromEntries(lfs.map(({ name, column }) => [name, Array.from(column.rows, (at) => dataset.items.at(at).id)]));

test("LFs run on rows, and their votes and the gold land on items", async () => {
  const snapshot = await snapshotOf(recipes());
  expect(votedOn(snapshot)).toEqual({
    yeast: ["a#bread", "b#bread"],
    sugar: ["b#cake", "c#cake"],
    crowd: ["b#bread", "b#cake", "c#cake"],
  });
  expect([...snapshot.gold.classes]).toEqual([1, 0, -1, -1, 0, 1, -1, -1]);
  expect(snapshot.coverage).toBe(4 / 8);
  expect(explainRow(snapshot, findRow(snapshot, "b#cake")).votes).toMatchObject([
    { lf: "sugar", vote: "yes" },
    { lf: "crowd", vote: "yes" },
  ]);
});

test("the queue offers items, and an export puts each row's items together", async () => {
  const { root, project } = openProject(recipes({ labelModel: "majority" }));
  const snapshot = await project.refresh();
  const offered = nextRows(snapshot, 8, "random").map(({ id }) => id);
  expect(offered.toSorted()).toEqual(["b#bread", "b#cake", "d#bread", "d#cake"]);
  await labelByHand(snapshot, findRow(snapshot, "d#cake"), { label: "yes" });
  project.checkDisk();
  await exportLabels(await project.refresh(), path.join(root, "out/labels.jsonl"), { withColumns: true }, {});
  expect(readJsonLines(root, "out/labels.jsonl")).toMatchObject([
    { id: "a", labels: ["bread"], text: "yeast" },
    { id: "b", labels: ["bread", "cake"], text: "yeast sugar" },
    { id: "c", labels: ["cake"], text: "sugar" },
    { id: "d", labels: ["cake"], text: "water" },
  ]);
});

test("an edit's effect counts items", async () => {
  const { root, project } = openProject(recipes());
  await project.updateBaseline(await project.refresh(), "saved");
  project.setUnsavedText(path.join(root, "lfs/tags.lfr"), RULES.replace('"sugar"', '"water"'));
  const view = new View(await project.refresh(), new Set(), project.baseline());
  expect(view.effectOfEdits(["sugar"])).toMatchObject({ added: 1, removed: 2 });
  expect(view.effectOfEdits(["yeast"])).toBeUndefined();
});

test("an end model learns from items, is scored on them, and predicts rows", async () => {
  const many = (count, from) =>
    Array.from(
      { length: count },
      (_, at) => `${from + at},${at % 2 ? "yeast" : "sugar"} n${from + at},,${at % 2 ? "bread" : "cake"}\n`,
    );
  const files = {
    "rows.csv": `id,text,crowd,label\n${many(40, 0).join("")}`,
    "test.csv": `id,text,crowd,label\n${many(4, 100).join("")}`,
    "new.csv": "id,text\nx,yeast\ny,sugar\n",
  };
  const snapshot = await snapshotOf(recipes({ test: "test.csv", endModel: { model: "logistic" } }, files));
  const { root } = snapshot;
  expect(await train(snapshot, {}, {})).toMatchObject({ trainedOn: 80, test: { rows: 8, accuracy: 1 } });
  // A model keeps the task that it was trained for.
  writeFiles(root, recipes({ task: "single-label" }));
  await predictFile({ root }, { input: path.join(root, "new.csv"), out: path.join(root, "out/new.jsonl") }, {});
  expect(readJsonLines(root, "out/new.jsonl")).toEqual([
    { id: "x", labels: ["bread"] },
    { id: "y", labels: ["cake"] },
  ]);
});

test("a wrong gold cell is named with its line", async () => {
  const files = { "rows.csv": "id,text,crowd,label\na,yeast,,bread\nb,yeast,,bread|pie\n" };
  await expect(snapshotOf(recipes({}, files))).rejects.toThrow('rows.csv:3: In column "label", "pie" is neither');
});

test("training is refused where the model can't tell a row's items apart", async () => {
  const files = { "rows.csv": "id,text,crowd,grams\na,yeast,,1\nb,sugar,,2\n" };
  const snapshot = await snapshotOf(recipes({ endModel: { inputs: ["grams"] } }, files));
  await expect(train(snapshot, {}, {})).rejects.toThrow("a row's items have the same text and columns");
});

test("suggestions are refused, since an LF would run on the row and not on the item", async () => {
  await expect(suggestLfs(await snapshotOf(recipes()), 1, {})).rejects.toThrow("LFs can't be suggested");
});

test("bags are refused", async () => {
  await expect(snapshotOf(recipes({ fields: { bag: "crowd" }, voteColumns: [] }))).rejects.toThrow(
    `The task "tags" can't take pairs or bags.`,
  );
});
