import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { explainRow, findDrift, suggestLfs, View } from "../../../engine/index.ts";
import { scoreLabels } from "../../../engine/project/label-score.ts";
import { scoreWithInterval } from "../../../engine/project/training/score-interval.ts";
import { createTask } from "../../../engine/tasks/index.ts";
import { openProject, problemsOf, snapshotOf } from "../../support/engine.ts";
import { toJsonLines } from "../../support/folders.ts";

const GOLD = fs.readFileSync(path.join(import.meta.dirname, "../../fixtures/gold-v1-tags/gold.jsonl"), "utf8");
const RULES = `rule yeast: bread, not cake if text has "yeast"
rule sugar: cake if text has "sugar"
rule flour: bread if text has "flour"
`;

const recipes = (files = {}, config = {}) => ({
  "lflens.json": { task: "multi-label", corpus: "rows.csv", classes: ["bread", "cake"], ...config },
  "rows.csv": "id,text,label\na,yeast,bread\nb,yeast sugar,bread|cake\nc,sugar flour,cake\nd,water,\n",
  "lfs/tags.lfr": RULES,
  ...files,
});

test("votes overlap on the same tag, conflict where they are opposed, and are each right or wrong", async () => {
  const { lfs, coverage, conflict } = await snapshotOf(recipes());
  expect({ coverage, conflict }).toEqual({ coverage: 3 / 4, conflict: 1 / 4 });
  expect(lfs).toMatchObject([
    { name: "yeast", votes: 2, claims: 4, overlap: 1 / 4, conflict: 1 / 4, goldAccuracy: { value: 3 / 4, rows: 4 } },
    { name: "sugar", votes: 2, claims: 2, overlap: 1 / 4, conflict: 1 / 4, goldAccuracy: { value: 1, rows: 2 } },
    { name: "flour", votes: 1, overlap: 0, conflict: 0, goldAccuracy: { value: 0, rows: 1 } },
  ]);
});

test("gold.jsonl tells no tags from no label, and keeps a single label as a row's only tag", async () => {
  const { gold, task } = await snapshotOf(recipes({ "gold.jsonl": GOLD, "rows.csv": "id,text\na,1\nb,2\nc,3\nd,4\n" }));
  expect(Array.from(gold.classes, (label) => (label < 0 ? null : task.cellOf(label)))).toEqual([
    ["bread"],
    ["bread", "cake"],
    [],
    null,
  ]);
  expect([...gold.picked]).toEqual([[1, "uncertainty"]]);
});

test("lists in gold.jsonl are not taken for single labels", async () => {
  const files = recipes({ "gold.jsonl": GOLD, "rows.csv": "id,text\nb,2\n", "lfs/tags.lfr": "" }, { task: undefined });
  await expect(snapshotOf(files)).rejects.toThrow('gold.jsonl:2: This line has "labels"');
});

test("the score is the micro F1, beside each tag's", () => {
  const task = createTask({ task: "multi-label", classes: ["bread", "cake"] });
  const [both, bread, cake] = ["bread|cake", "bread", "cake"].map((cell) => task.readLabel(cell));
  expect(task.score([both, bread, null], [bread, bread, cake])).toEqual({
    rows: 3,
    accuracy: 1 / 3,
    f1: 2 / 3,
    precision: 2 / 3,
    recall: 2 / 3,
    classes: [
      { name: "bread", gold: 2, f1: 1, precision: 1, recall: 1 },
      { name: "cake", gold: 1, f1: 0, precision: 0, recall: 0 },
    ],
  });
  // Tags that are right or wrong together are less evidence than as many on rows of their own.
  const widthOf = (label, rows) => {
    const labels = Array.from({ length: rows }, (_, row) => (row % 2 ? label : null));
    const { low, high } = scoreWithInterval(
      labels,
      labels.map(() => label),
      task,
    );
    return high - low;
  };
  expect(widthOf(both, 20)).toBeCloseTo(widthOf(bread, 20), 9);
  expect(widthOf(both, 20)).toBeGreaterThan(widthOf(bread, 40));
});

test("an edit's effect counts rows, and undoing it gives the figures of a cold run", async () => {
  const { root, project } = openProject(recipes({}, { useGold: false }));
  const file = path.join(root, "lfs/tags.lfr");
  const first = await project.refresh();
  await project.updateBaseline(first, "saved");
  project.setUnsavedText(
    file,
    RULES.replace("flour: bread if", "flour: cake, not bread if").replace('"sugar"', '"water"'),
  );
  const view = new View(await project.refresh(), new Set(), project.baseline());
  expect(view.effectOfEdits(["sugar"])).toMatchObject({ added: 1, removed: 2 });
  expect(view.effectOfEdits(["flour"])).toMatchObject({ switched: 1, labels: 1, fixed: 1 });
  project.setUnsavedText(file, RULES);
  const again = await project.refresh();
  expect(scoreLabels(again)).toEqual(scoreLabels(first));
  expect(again.lfs.map((lf) => lf.learnedAccuracy)).toEqual(first.lfs.map((lf) => lf.learnedAccuracy));
});

/** Rows about bread, cake, both or neither, of which the first 40 have gold. */
function manyRecipes(count = 400) {
  const kinds = [
    ["yeast crust", ["bread"]],
    ["crust", ["bread"]],
    ["sugar", ["cake"]],
    ["crust sugar", ["bread", "cake"]],
    ["knife", []],
  ];
  return Array.from({ length: count }, (_, id) => {
    const [words, tags] = kinds[id % kinds.length];
    return { id, text: `${words} n${id}`, label: id < 40 ? tags : null };
  });
}

test("a suggestion is right on a row that has its tag among others", async () => {
  const snapshot = await snapshotOf(recipes({ "rows.jsonl": toJsonLines(manyRecipes()) }, { corpus: "rows.jsonl" }));
  expect(await suggestLfs(snapshot, 3, {})).toMatchObject([
    { clue: { words: "crust" }, className: "bread", newRows: 80, evidence: { gold: { rows: 24, right: 24 } } },
  ]);
});

test("an LF that gold shows to be mostly wrong is reported", async () => {
  const files = {
    "rows.jsonl": toJsonLines(manyRecipes(100)),
    "lfs/tags.lfr": `${RULES}rule cuts: cake if text has "knife", "yeast"`,
  };
  const snapshot = await snapshotOf(recipes(files, { corpus: "rows.jsonl" }));
  expect(problemsOf(snapshot, "worse-than-chance")).toMatchObject([{ lfs: ["cuts"] }]);
});

test("a rule's fixed list gives a row no other tag, whatever the gold", async () => {
  const rows = Array.from({ length: 60 }, (_, id) => ({
    id,
    text: id % 2 ? "loaf" : "egg",
    label: id < 30 ? ["bread", "cake", "eggs"] : null,
  }));
  const files = {
    "rows.jsonl": toJsonLines(rows),
    "lfs/tags.lfr": 'rule loaf: bread, cake if text has "loaf"\nrule egg: eggs if text has "egg"',
  };
  const snapshot = await snapshotOf(recipes(files, { corpus: "rows.jsonl", classes: ["bread", "cake", "eggs"] }));
  expect(explainRow(snapshot, 59).votes[0].contribution[2]).toBe(0);
});

test("drift names the tag whose share has moved", async () => {
  const moved = manyRecipes().map(({ id }) => ({ text: `sugar m${id}` }));
  const files = { "rows.jsonl": toJsonLines(manyRecipes()), "new.jsonl": toJsonLines(moved) };
  const snapshot = await snapshotOf(recipes(files, { corpus: "rows.jsonl" }));
  const drift = await findDrift(snapshot, { input: path.join(snapshot.root, "new.jsonl") }, {});
  expect(drift.moved).toContainEqual(expect.objectContaining({ kind: "class", name: "cake" }));
});

test.each([{ positive: "cake" }, { fields: { bag: "id" } }, { classGroups: { baked: ["bread", "cake"] } }])(
  "%j is refused",
  (config) => expect(snapshotOf(recipes({}, config))).rejects.toThrow('The task "multi-label" has no use for this key'),
);
