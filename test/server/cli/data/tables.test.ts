import fs from "node:fs";
import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { lflens, lflensJson } from "../../../support/cli.ts";
import { makeFolder, readJsonLines, readText, writeFiles } from "../../../support/folders.ts";
import { library } from "../../../support/library.ts";

/** The total is the only amount in a row that says so, and its place varies. */
function invoice(number) {
  const random = seedrandom(`invoice ${number}.`);
  const amount = () => (10 + 900 * random()).toFixed(2);
  const total = amount();
  const rows = ["Paper", "Ink", "Delivery"].map((item) => `<tr><td>${item}<td>${amount()}`);
  rows.splice(1 + (number % 3), 0, `<tr><td>Total due<td>${total}`);
  return {
    total,
    page: `<h1>Invoice ${number}</h1><table><tr><th>Item<th>Amount${rows.join("")}</table><p>Tax is 7.50 %.`,
  };
}

const CONFIG = {
  corpus: "in/*.html",
  classes: ["OTHER", "TOTAL"],
  positive: "TOTAL",
  candidates: { entity: "Amount", filter: "filter.lfr", entities: { Amount: { pattern: "\\d+\\.\\d\\d" } } },
};
const numbers = (from, count) => Array.from({ length: count }, (_, at) => from + at);
const pages = (folder, list) =>
  Object.fromEntries(list.map((number) => [`${folder}/${number}.html`, invoice(number).page]));
const totals = (list) => `document,Amount\n${list.map((number) => `${number},${invoice(number).total}\n`).join("")}`;

const project = (config = {}, files = {}) =>
  makeFolder({
    "lflens.json": { ...CONFIG, ...config },
    "filter.lfr": "slice inTable: cell_text(a) is not empty",
    "lfs/total.lfr": 'rule total: TOTAL if row_text(a) has "total"\nrule item: OTHER if not row_text(a) has "total"',
    ...pages("in", numbers(1, 30)),
    ...files,
  });

test("each document has a fact of its own for a single entity, which names its cell", async () => {
  const root = project({ corpus: ["in/1.html", "copy.html"] }, { "copy.html": invoice(1).page });
  const { total } = invoice(1);
  await lflensJson(root, "facts", "--out", "facts.jsonl");
  const fact = (document) => ({
    ...{ a: total, a_text: total, label: "TOTAL", probability: expect.any(Number), source: "votes" },
    documents: [document],
    sentences: [`Total due | ${total}`],
    places: [{ document, a: { page: null, table: 1, row: 4, column: 2 } }],
  });
  expect(readJsonLines(root, "facts.jsonl")).toEqual([fact("copy.html"), fact("in/1.html")]);
  await lflensJson(root, "facts", "--out", "facts.csv");
  expect(readText(root, "facts.csv")).toContain('"in/1.html: table 1, row 4, column 2"');
});

test("a model learns the structure, is scored on true facts, and takes its filter along in an export", async () => {
  const tested = numbers(31, 10);
  const root = project(
    { test: "test/*.html", candidates: { ...CONFIG.candidates, gold: "totals.csv" } },
    {
      ...pages("test", tested),
      ...pages("new", [50]),
      ...pages("test", [41, 42]),
      "totals.csv": `${totals(tested)}41,5\n`,
    },
  );
  const { stdout } = await lflens(root, "train");
  expect(stdout).toMatch(/on 120 labelled rows.*\nOn 44 test rows, which leave out 1 true fact/);
  // Ten are found. Invoice 41 is said to have another total, so it gives one false fact and one miss: 20 / 22.
  expect(stdout).toContain(
    "leave out 1 true fact without a candidate. With those as misses, the end model's F1 of TOTAL is 90.9%.",
  );
  await lflensJson(root, "facts", "--input", "new/*.html", "--out", "facts.jsonl");
  expect(readJsonLines(root, "facts.jsonl")).toMatchObject([{ a_text: invoice(50).total, source: "model" }]);

  const elsewhere = makeFolder(pages("new", [50]));
  await lflensJson(root, "export", "--out", `${elsewhere}/model`);
  expect(readText(elsewhere, "model/model.json")).not.toContain("totals.csv");
  await lflensJson(elsewhere, "predict", "--from", "model", "--input", "new/50.html", "--out", "out.jsonl");
  expect(readJsonLines(elsewhere, "out.jsonl").map(({ label }) => label)).toEqual(["OTHER", "OTHER", "OTHER", "TOTAL"]);

  const [document, a_text] = ["new/50.html", invoice(50).total];
  expect(readJsonLines(elsewhere, "out.jsonl")[3]).toMatchObject({
    a_text,
    place: { document, a: { table: 1, row: 5, column: 2 } },
  });
  const model = await library.loadModel(`${elsewhere}/model`);
  const lines = await model.predict([{ id: document, document: { name: "50.html", base64: btoa(invoice(50).page) } }]);
  await model.close();
  expect(lines).toEqual(readJsonLines(elsewhere, "out.jsonl"));

  const code = 'import { slice } from "lflens";\nexport const all = slice(() => true);';
  const changed = readText(elsewhere, "model/model.json").replace("filter.lfr", "filter.ts");
  writeFiles(elsewhere, { "model/model.json": changed, "model/filter/filter.ts": code });
  const tampered = await lflens(
    elsewhere,
    "predict",
    "--from",
    "model",
    "--input",
    "new/50.html",
    "--out",
    "out.jsonl",
  );
  expect([tampered.status, tampered.stderr]).toEqual([2, expect.stringContaining("is damaged")]);

  writeFiles(root, {
    "filter.ts": code,
    "lflens.json": { ...CONFIG, candidates: { ...CONFIG.candidates, filter: "filter.ts" } },
  });
  expect((await lflens(root, "export", "--run", "1", "--out", "model")).stderr).toContain("Write the filter as rules");
});

test.each([
  ["a.lfr", "", /row_text\(a\) has "(total|due)/],
  ["a.ts", 'import { lf } from "lflens";\n', /const rowSays(Total|Due)\w* = .*\s.*test\(rowText\(row, "a"\)\)/],
  ["a.py", "", /row_text\(x, "a"\)/],
])("suggestions for %s read a mention's row", async (file, text, code) => {
  const config = { lfs: "own/*", candidates: { ...CONFIG.candidates, gold: "totals.csv" } };
  const root = project(config, { "totals.csv": totals(numbers(1, 30)), [`own/${file}`]: text });
  expect((await lflens(root, "suggest")).stdout).toMatch(code);
});

test("the datasheets example reads a part's voltage from its row or its column", async () => {
  const root = makeFolder({
    "data/parts.txt": "QX100B\n",
    "data/html/rows.html": `<h1>QX100B and QX200</h1><p>The complement is QX900.</p><table>
      <tr><th>Rating<th>Type<th>Value
      <tr><td rowspan=2>Collector-Emitter Voltage<td>QX100<td>65 V<tr><td>QX200<td>45 V
      <tr><td colspan=2>Collector-Base Voltage<td>80 V</table>`,
    "data/html/columns.html": "<table><tr><th>Symbol<th>QX300<th>QX400<tr><td>V<sub>CEO</sub><td>-30<td>-25</table>",
  });
  const example = new URL("../../../../examples/datasheets", import.meta.url);
  fs.cpSync(example, root, { recursive: true, filter: (name) => !/[\\/](data|\.lflens)$/.test(name) });
  await lflensJson(root, "facts", "--out", "facts.jsonl");
  const facts = readJsonLines(root, "facts.jsonl").map((fact) => `${fact.a_text} ${fact.b_text}`);
  expect(facts.sort()).toEqual(["QX100 65", "QX100B 65", "QX200 45", "QX300 30", "QX400 25"]);
});

test("a model of structure that was exported in format 1 gives the same answers", async () => {
  const root = makeFolder();
  fs.cpSync(new URL("../../../fixtures/exported-structure", import.meta.url), root, { recursive: true });
  await lflensJson(root, "predict", "--from", "model", "--input", "sheet.html", "--out", "out.jsonl");
  const rounded = (name) =>
    readJsonLines(root, name).map((line) => ({
      ...line,
      probabilities: line.probabilities.map((each) => each.toFixed(6)),
    }));
  expect(rounded("out.jsonl")).toEqual(rounded("expected.jsonl"));
});
