// No answer may hold a test row. Each test looks for the word that marks them in all that the server has said.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { lflens } from "../../support/cli.ts";
import { makeFolder, readText, writeFiles } from "../../support/folders.ts";
import { connectAgent } from "../../support/mcp-client.ts";
import { CONFIG, makeProject, python, TEST_ROWS, typeScript } from "./project.ts";

const TEST_ROW = /zebra/i;

test("no list, search, suggestion, label or run gives one", async () => {
  const root = makeProject({ "gold.jsonl": '{"id": "zebra2", "label": "HAM"}\nzebra stripes\n' });
  const { call, heard } = await connectAgent(root);
  for (const set of ["all", "uncovered", "uncertain", "wrong", "doubted"]) await call("list_rows", { set });
  expect((await call("list_rows", { lf: "buy" })).total).toBe(2);
  expect((await call("list_rows", { lf: "buy", otherLf: "song" })).total).toBe(1);
  expect(await call("search_rows", { query: "zebra" })).toMatchObject({ total: 0, gold: [], unlabelled: 0 });
  expect((await call("try_rule", { rule: 'rule z: HAM if text starts with "z"' })).lfs[0].votes).toBe(0);
  await call("try_rule", { rule: 'rule buy: SPAM if text has "a", "buy"', examples: 20 });
  for (const id of ["zebra0", "zebra2", "nobody"]) {
    await expect(call("explain_row", { id })).rejects.toThrow("No row that you may see has this id.");
    expect((await call("label_rows", { labels: [{ id, label: "HAM" }] })).saved).toBe(0);
  }
  for (const name of ["describe_project", "get_figures", "get_conflicts", "suggest_lfs", "get_rows_to_label"])
    await call(name);
  const { problems } = await call("train");
  expect(problems.map(({ code }) => code)).toEqual(expect.arrayContaining(["broken-gold", "unmatched-gold"]));
  await call("get_run", { run: 1 });
  expect(readText(root, ".lflens/runs/0001/report.json")).toMatch(TEST_ROW);
  expect(heard()).not.toMatch(TEST_ROW);
});

test("tried code never gets one as its row", async () => {
  const { call, heard } = await connectAgent(makeProject());
  const printing = typeScript("export const a = lf((row) => { console.log(row.id); throw new Error(row.id); });");
  const { printed, problems } = await call("try_code", printing);
  expect([printed, problems[0].message]).toEqual([expect.arrayContaining(["r1"]), expect.stringContaining("7 rows")]);
  expect(heard()).not.toMatch(TEST_ROW);
});

test("nothing is told of a trial that reads a file with one", async () => {
  const root = makeProject({ "copy.txt": TEST_ROWS, ".lflens/runs/0001/report.md": "zebra" });
  fs.symlinkSync("test.csv", path.join(root, "link.txt"));
  const { call, heard } = await connectAgent(root);
  const files = ["test.csv", "rows.csv", "copy.txt", "link.txt", ".lflens/runs/0001/report.md"];
  const trials = [
    ...files.map((file) => ["try_rule", { rule: `rule a: HAM if words(text) in file "${file}"` }]),
    ...[
      typeScript('throw new Error(fs.readFileSync("test.csv", "utf8").slice(14, 20));'),
      typeScript('import text from "../copy.txt"; export const a = lf(text.slice(14, 20), () => null);'),
      typeScript('export const a = lf(() => { console.log(fs.readFileSync("link.txt", "utf8")); process.exit(); });'),
      python('@labeling_function()\ndef a(x):\n    raise ValueError(open("te" + "st.csv").read()[14:20])\n'),
    ].map((code) => ["try_code", code]),
  ];
  for (const trial of trials) await expect(call(...trial)).rejects.toThrow("The result is withheld.");
  for (const file of files) await expect(call("find_drift", { file })).rejects.toThrow("Name a file");
  expect(heard()).not.toMatch(TEST_ROW);
});

test("the script that makes the test set can't be read, though its rows are too short to be recognised", async () => {
  const root = makeProject({
    "lflens.json": { ...CONFIG, test: "held.py#rows" },
    "held.py": 'rows = [{"text": "zebra", "label": "HAM"}]\n',
  });
  await lflens(root, "load");
  const { call, heard } = await connectAgent(root);
  for (const read of ["open('held.py').read()", "rows"]) {
    const code = `from held import rows\n@labeling_function()\ndef a(x):\n    raise ValueError(${read})\n`;
    await expect(call("try_code", python(code))).rejects.toThrow("The result is withheld.");
  }
  expect(heard()).not.toMatch(TEST_ROW);
});

test("a print that quotes one is withheld, wherever the code got it", async () => {
  const { call, heard } = await connectAgent(makeProject());
  const code =
    'console.log("fine"); console.log("ZEBRA stripes are on sale at the market"); export const a = lf(() => 0);';
  expect((await call("try_code", typeScript(code))).printed.slice(0, 2)).toEqual([
    "fine",
    "(withheld, since it quotes a test row)",
  ]);
  expect(heard()).not.toMatch(TEST_ROW);
});

test("the messages of saved LFs and of bad data quote none", async () => {
  const throwing = (name, pattern) =>
    `export const ${name} = lf((row) => { console.log(row.id); if (${pattern}.test(row.text)) throw new Error(row.id); });`;
  const root = makeProject({ "lfs/code.ts": typeScript(`${throwing("a", "/buy/")}\n${throwing("b", "/^z/")}`).code });
  expect((await lflens(root, "stats")).stderr).toMatch(TEST_ROW);
  const { call, heard } = await connectAgent(root);
  expect((await call("get_figures")).problems.slice(0, 2).map(({ message }) => message)).toEqual([
    expect.stringContaining("buy cheap pills"),
    expect.stringContaining("withheld"),
  ]);
  await expect(call("train")).rejects.toThrow("buy cheap pills");

  writeFiles(root, { "test.csv": "id,text,label\n1,a row,zebra\n" });
  await expect(call("get_figures")).rejects.toThrow("A file of the test set can't be used");
  writeFiles(root, { "test.csv": TEST_ROWS, "rows.csv": "id,text,label\n1,a row,zebra\n" });
  await expect(call("get_figures")).rejects.toThrow("rows.csv:2");
  expect(heard()).not.toMatch(TEST_ROW);

  writeFiles(root, { "lflens.json": { ...CONFIG, test: undefined } });
  await expect(call("get_figures")).rejects.toThrow('"zebra" is neither a class');
});

test("a tried rule can't read the table of true facts", async () => {
  const candidates = { entity: "Amount", gold: "totals.csv", entities: { Amount: { pattern: "\\d+" } } };
  const root = makeFolder({
    "lflens.json": { corpus: "a.html", test: "b.html", classes: ["NO", "YES"], positive: "YES", candidates },
    "a.html": "<p>Pay 5",
    "b.html": "<p>Pay 6",
    "totals.csv": "document,a\nb,6\n",
  });
  const { call } = await connectAgent(root);
  const rule = 'rule peek: YES if text has any of file "totals.csv"';
  await expect(call("try_rule", { rule })).rejects.toThrow(/The result is withheld/);
});
