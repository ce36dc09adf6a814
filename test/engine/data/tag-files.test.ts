// Reading the gold of a multi-label project.
import Papa from "papaparse";
import { expect, test } from "vitest";
import { readTagFile } from "../../support/data/list-gold.ts";
import { toJsonLines } from "../../support/folders.ts";

const BOTH = "bread, ice cream";
const cell = (label, config) => readTagFile("a.jsonl", toJsonLines([{ text: "a", label }]), config);

test.each([
  ["bread|ice cream"],
  ["Ice Cream; bread;"],
  ["bread，ice cream"],
  ["bread#ice cream"],
  ["bread & ice cream"],
  ["['bread', 'ice cream']"],
  ["['bread' 'ice cream']"],
  ["[np.str_('bread'), np.str_('ice cream')]"],
  ["{'bread', 'ice cream'}"],
  ['{bread,"ice cream"}'],
  ['c("bread", "ice cream")'],
  ['"bread", "ice cream"'],
  ["<bread><ice cream>"],
  ["0,2"],
  [[2, 0]],
  [[1, 0, 1]],
  ["[1. 0. 1.]"],
  [{ bread: 1, cake: 0, "ice cream": 1 }],
  [{ choices: ["bread", "ice cream"] }],
])("the cell %j has two tags", async (label) => {
  expect((await cell(label)).gold).toEqual([BOTH]);
});

test("a 0 or 1 for each tag is not taken for indexes", async () => {
  expect((await cell([0, 0, 0])).gold).toEqual(["no tags"]);
  await expect(cell([0, 0, 1, 0])).rejects.toThrow("but there are 3 tags");
  await expect(cell([1, 1], { classes: ["a", "b"] })).rejects.toThrow("List the tags' names");
});

test("a single-label project names the task for a cell with several classes", async () => {
  for (const label of ["bread|cake", ["bread"], "['bread', 'cake']"])
    await expect(cell(label, { task: "single-label" })).rejects.toThrow('"task": "multi-label"');
  await expect(cell("bread|soup", { task: "single-label" })).rejects.toThrow("is neither a class");
});

test("the gold may be in `labels`, or in a column for each tag, and LFs see neither", async () => {
  const flags = "text,Bread,cake,ice cream,n\na,1,0,1,7\nb,0,0,0,7\nc,,,,7\nd,,x,,7\n";
  expect(await readTagFile("a.csv", flags)).toMatchObject({ gold: [BOTH, "no tags", "?", "cake"], columns: ["n"] });
  await expect(readTagFile("a.csv", `${flags}e,2,0,0,7\n`)).rejects.toMatchObject({ location: { line: 6 } });
  expect(await readTagFile("a.csv", "text,labels,cake\na,cake,1\n")).toMatchObject({ gold: ["cake"], columns: [] });
});

test("a line of fastText has all its labels", async () => {
  const { gold, warnings } = await readTagFile("a.txt", "__label__bread __label__cake a\n__label__cake b\nc\n");
  expect([gold, warnings]).toEqual([["bread, cake", "cake", "?"], []]);
});

test("Prodigy's choices are a list, and its questions of yes or no are one once each tag was asked", async () => {
  const options = ["bread", "cake", "ice cream"].map((id) => ({ id, text: id }));
  const answers = [
    { text: "a", options, accept: ["ice cream", "bread"], answer: "accept" },
    { text: "b", options, accept: [], answer: "accept" },
    { text: "c", options, accept: ["cake"], answer: "ignore" },
    ...options.map(({ id }) => ({ text: "d", label: id, answer: id === "cake" ? "accept" : "reject" })),
    { text: "e", label: "cake", answer: "accept" },
  ];
  expect(await readTagFile("a.jsonl", toJsonLines(answers))).toMatchObject({
    gold: [BOTH, "no tags", "?", "cake", "?"],
    columns: [],
    warnings: [expect.stringContaining("only some tags")],
  });
});

test("Label Studio's choices are a list, in JSON and in a table", async () => {
  const chosen = (...choices) => ({ result: choices.length > 0 ? [{ from_name: "food", value: { choices } }] : [] });
  const annotations = [
    [chosen("bread", "ice cream"), chosen("ice cream", "bread")],
    [chosen()],
    [],
    [chosen("cake"), chosen()],
  ];
  const tasks = annotations.map((annotations, id) => ({ id, data: { text: `t${id}` }, annotations }));
  expect((await readTagFile("a.json", JSON.stringify(tasks))).gold).toEqual([BOTH, "no tags", "?", "?"]);
  const cells = ['{"choices": ["bread", "ice cream"]}', "", "cake"];
  const csv = Papa.unparse(
    cells.map((food, id) => ({ id, text: `t${id}`, food, annotation_id: id, annotator: 1, lead_time: 1 })),
  );
  expect(await readTagFile("a.csv", csv)).toMatchObject({ gold: [BOTH, "no tags", "cake"], columns: [] });
});
