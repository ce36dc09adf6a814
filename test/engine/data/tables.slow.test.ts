import fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as sdk from "../../../engine/sources/typescript/sdk/index.ts";
import { pdf, table, text } from "../../support/data/pdfs.ts";
import { openProject, problemsOf, snapshotOf, votesOf } from "../../support/engine.ts";
import { writeFiles } from "../../support/folders.ts";

const SHEET = `<h1>😀 Parts X1 and X2</h1><h2>Limits</h2><p>Table 1. At room temperature</p>
<table>
  <tr><td rowspan=2>Rating<td colspan=2>Value
  <tr><td>X1<td>X2
  <tr><td>Voltage<td>45<td>30
</table>
<table>
  <tr><td colspan=3>Currents
  <tr><th>Rating<th>Part<th>Most
  <tr><td rowspan=2>Peak<td>X1<td>100
  <tr><td>X2<td>200
</table>
<p>It weighs 7 g.</p>`;
const ENTITIES = { Part: { names: ["X1", "X2"] }, Number: { pattern: "\\b(?!1\\b)\\d+\\b" } };
const BY_MENTION = { pair: ["Part", "Number"], within: "document", byMention: ["Number"], entities: ENTITIES };

const project = (candidates, files = {}, config = {}) => ({
  "lflens.json": { corpus: "*.html", classes: ["NO", "YES"], positive: "YES", candidates, ...config },
  "sheet.html": SHEET,
  ...files,
});
const rowsOf = async (...given) => [...(await snapshotOf(project(...given))).dataset.rows];
const namesOf = (rows) => rows.map(({ a, b }) => `${a.text}:${b.text}`).join(" ");
const single = (pattern) => ({ entity: "Number", entities: { Number: { pattern } } });

test("a mention knows its row, its column's header, its table's title and its heading", async () => {
  const rows = await rowsOf(single(ENTITIES.Number.pattern));
  const facts = [sdk.cellText, sdk.rowText, sdk.columnHeader, sdk.caption, sdk.heading, sdk.page];
  expect(rows.map((row) => facts.map((read) => read(row)))).toEqual([
    ["45", "Voltage\t45\t30", "Value\nX1", "Table 1. At room temperature", "Limits", null],
    ["30", "Voltage\t45\t30", "Value\nX2", "Table 1. At room temperature", "Limits", null],
    ["100", "Peak\tX1\t100", "Most", "Currents", "Limits", null],
    ["200", "Peak\tX2\t200", "Most", "Currents", "Limits", null],
    ["", "", "", "", "Limits", null],
  ]);
  expect(sdk.placeOf(rows[3]).cell).toEqual({ table: 2, row: 4, column: 3, rows: 1, columns: 1 });
  expect([rows[0].text, rows[4].text, sdk.left(rows[4], 1)]).toEqual(["45", "It weighs 7 g.", "weighs"]);
});

test.each([
  ["<tr><th>Net<td>1<tr><th>Total<td>2", ["", ""]],
  ["<tr><td colspan=2>Item<td>Price<tr><td>a<td>b<td>1<tr><td>c<td>d<td>2", ["Price", "Price"]],
  ["<tr><td>Test<th>Result<th>Limit<tr><td>a<td>1<td>2", ["Result", "Limit"]],
  ["<tr><td>No<td>1<tr><th>Item<th>Price<tr><td>a<td>2<tr><th>Fee<th>Rate<tr><td>b<td>3", ["", "Price", "Rate"]],
  ["<tr><th>Price<tr><td>1", ["Price"]],
])("the headers of the numbers in %s", async (table, headers) => {
  const rows = await rowsOf(single("\\d+"), { "sheet.html": `<table>${table}</table>` });
  expect(rows.map((row) => sdk.columnHeader(row))).toEqual(headers);
});

test("of a very wide row, a mention gets the leading cells and its own", async () => {
  const rows = await rowsOf(single("7"), {
    "sheet.html": `<table>${`<tr>${"<td>x".repeat(300)}<td>7`.repeat(2)}</table>`,
  });
  expect(sdk.rowText(rows[1])).toBe(`${"x\t".repeat(20)}7`);
});

test("only a copy of a test document is left out of training, and not a sentence that it shares", async () => {
  const files = {
    "sheet.html": "<p>Pay 5.<p>Fee 2.",
    "copy.html": "<p>Pay 6.<p>Fee 2.",
    "t/a.html": "<p>Pay 6.<p>Fee 2.",
  };
  const candidates = { ...single("\\d"), gold: "gold.csv" };
  const { dataset } = await snapshotOf(
    project(candidates, { ...files, "gold.csv": "document,a\nt/a.html,6" }, { test: "t/*" }),
  );
  expect([...dataset.alsoInTest].map((row) => dataset.rows.at(row).document)).toEqual(["copy.html", "copy.html"]);
});

test("no mention runs from one cell into the next, and a pattern's anchors are those of a cell", async () => {
  const files = { "sheet.html": "<table><tr><td>5<td>V<tr><td>6 V<td>up to 7</table>" };
  const texts = async (pattern) => (await rowsOf(single(pattern), files)).map(({ a }) => a.text);
  expect([await texts("\\d\\s*V"), await texts("^\\d$")]).toEqual([["6 V"], ["5"]]);
});

test.each([
  ["row", "X1:100 X2:200"],
  ["table", "X1:45 X1:30 X2:45 X2:30 X1:100 X1:200 X2:100 X2:200"],
])("within a %s", async (within, expected) => {
  const rows = await rowsOf({ pair: ["Part", "Number"], within, entities: ENTITIES });
  expect(namesOf(rows)).toBe(expected);
  for (const { text, b } of rows) expect(text.slice(b.mentions[0].start, b.mentions[0].end)).toBe(b.text);
});

test("two cells that are merged over the same rows make one candidate", async () => {
  const sheet = "<table><tr><td rowspan=2>X1<td rowspan=2>45<td>a<tr><td>b</table>";
  const candidates = { pair: ["Part", "Number"], within: "row", entities: ENTITIES };
  expect(namesOf(await rowsOf(candidates, { "sheet.html": sheet }))).toBe("X1:45");
});

test("the three languages answer alike", async () => {
  // The rows are X1 and then X2, each with 45, 30, 100, 200 and 7.
  const cases = [
    ["1-----1---", "sameColumn(row)", "same_column(x)", "same column"],
    ["--1-----1-", "sameRow(row)", "same_row(x)", "same row"],
    ["1111-1111-", "sameTable(row)", "same_table(x)", "same table"],
    ["----------", "sameCell(row) || samePage(row)", "same_cell(x) or same_page(x)", "same cell or same page"],
    ["--11---11-", '/Peak/.test(rowText(row, "b"))', '"Peak" in row_text(x, "b")', 'row_text(b) has "peak"'],
    ["-1----1---", '/X2/.test(columnHeader(row, "b"))', '"X2" in column_header(x, "b")', 'column_header(b) has "x2"'],
    ["--111--111", 'caption(row, "a") === "Currents"', 'caption(x, "a") == "Currents"', 'caption(a) = "Currents"'],
    ["1----1----", 'cellText(row, "b") === "45"', 'cell_text(x, "b") == "45"', 'cell_text(b) = "45"'],
    ["1111111111", 'heading(row, "b") === "Limits"', 'heading(x, "b") == "Limits"', 'heading(b) = "Limits"'],
  ];
  const helpers = "caption cellText columnHeader heading rowText sameCell sameColumn samePage sameRow sameTable".split(
    " ",
  );
  const inPython = helpers.map((name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`));
  const lines = (write) => cases.map(write).join("\n");
  const snapshot = await snapshotOf(
    project(BY_MENTION, {
      "lfs/a.ts": `import { lf, ${helpers} } from "lflens";\n${lines((each, at) => `export const ts${at} = lf((row) => (${each[1]} ? 1 : null));`)}`,
      "lfs/b.py": `from lflens import LabelingFunction, ${inPython}\n${lines((each, at) => `py${at} = LabelingFunction("py${at}", lambda x: 1 if ${each[2]} else -1)`)}`,
      "lfs/c.lfr": lines((each, at) => `rule lfr${at}: YES if ${each[3]}`),
    }),
  );
  const expected = ["ts", "py", "lfr"].flatMap((language) => cases.map(([votes], at) => [language + at, votes]));
  expect(votesOf(snapshot)).toEqual(Object.fromEntries(expected));
});

test("the three languages agree on a PDF's pages and on what lines up there", async () => {
  // The rows are X1 with 45 beside it, 30 below it, 100 across from it, and 200 on the next page.
  const first = table([50, 200], 100, [
    ["X1", "45"],
    ["30", "100"],
  ]);
  const cases = [
    ["1---", "sdk.alignedHorizontally(row)", "lflens.aligned_horizontally(x)", "aligned horizontally"],
    ["-1--", "sdk.alignedVertically(row)", "lflens.aligned_vertically(x)", "aligned vertically"],
    ["111-", "sdk.samePage(row)", "lflens.same_page(x)", "same page"],
    ["---1", 'sdk.page(row, "b") === 2', 'lflens.page(x, "b") == 2', "page(b) = 2"],
  ];
  const lines = (write) => cases.map(write).join("\n");
  const files = {
    "sheet.pdf": pdf([[first], [text(50, 100, "200")]]),
    "lfs/a.ts": `import * as sdk from "lflens";\n${lines((each, at) => `export const ts${at} = sdk.lf((row) => (${each[1]} ? 1 : null));`)}`,
    "lfs/b.py": `import lflens\n${lines((each, at) => `py${at} = lflens.LabelingFunction("py${at}", lambda x: 1 if ${each[2]} else -1)`)}`,
    "lfs/c.lfr": lines((each, at) => `rule lfr${at}: YES if ${each[3]}`),
  };
  const expected = ["ts", "py", "lfr"].flatMap((language) => cases.map(([votes], at) => [language + at, votes]));
  expect(votesOf(await snapshotOf(project(BY_MENTION, files, { corpus: "*.pdf" })))).toEqual(
    Object.fromEntries(expected),
  );
  const onPage = await rowsOf({ pair: ["Part", "Number"], within: "page", entities: ENTITIES }, files, {
    corpus: "*.pdf",
  });
  expect(namesOf(onPage)).toBe("X1:45 X1:30 X1:100");
});

test("a cell's row has the cells that a grid of the table has in its rows", async () => {
  const cell = fc.record({ rows: fc.integer({ min: 1, max: 3 }), columns: fc.integer({ min: 1, max: 2 }) });
  const tables = fc.sample(fc.array(fc.array(cell, { minLength: 2, maxLength: 4 }), { minLength: 2, maxLength: 5 }), {
    seed: 1,
    numRuns: 40,
  });
  let count = 0;
  const spell = (cells) =>
    cells.map(({ rows, columns }) => `<td rowspan=${rows} colspan=${columns}>${++count}`).join("");
  const sheet = tables
    .map((table) => `<table>${table.map((cells) => `<tr>${spell(cells)}`).join("")}</table>`)
    .join("");
  const rows = await rowsOf(single("\\d+"), { "sheet.html": sheet });
  expect(rows).toHaveLength(count);
  const covered = ({ table, row, rows }) => Array.from({ length: rows }, (_, at) => `${table}:${row + at}`);
  for (const row of rows) {
    const own = covered(sdk.placeOf(row).cell);
    const beside = rows.filter((other) => covered(sdk.placeOf(other).cell).some((key) => own.includes(key)));
    expect(sdk.rowText(row).split("\t").sort()).toEqual(beside.map(({ a }) => a.text).sort());
  }
});

describe("a filter", () => {
  const filtered = (file, code, files) => project({ ...BY_MENTION, filter: file }, { [file]: code, ...files });
  const TYPESCRIPT = `import { sameColumn, sameTable, slice } from "lflens";
    export const near = slice(sameTable);
    export const below = slice(sameColumn);`;

  test.each([
    ["filter.lfr", "slice near: same table\nslice below: same column"],
    ["filter.ts", TYPESCRIPT],
    [
      "filter.py",
      "from lflens import same_column, slicing_function\n@slicing_function()\ndef below(x):\n  return same_column(x)",
    ],
  ])("in %s keeps the candidates that are in all its slices", async (file, code) => {
    expect(namesOf([...(await snapshotOf(filtered(file, code))).dataset.rows])).toBe("X1:45 X2:30");
  });

  test.each([
    ["filter.lfr", "slice near: same tabel", /filter\.lfr:1.*The filter is broken/],
    [
      "filter.ts",
      'import { slice } from "lflens";\nexport const a = slice((row) => row.c.d);',
      /The filter is broken.*threw/,
    ],
    ["filter.lfr", "rule near: YES if same table", /The filter has no slice/],
    ["filter.lfr", "slice none: same cell", /the filter has dropped all 10/],
    ["filter.lfr", 'slice like: text is like "volts"', /can't compare by meaning/],
    ["filter.txt", "same table", /A filter is a file of TypeScript, Python or rules/],
  ])("in %s that says %s stops the project", async (file, code, message) => {
    await expect(snapshotOf(filtered(file, code))).rejects.toThrow(message);
  });

  test("of code doesn't run in an untrusted workspace", async () => {
    const { project } = openProject(filtered("filter.ts", TYPESCRIPT), { trusted: false });
    await expect(project.refresh()).rejects.toThrow(/only once you trust this workspace/);
  });

  test("runs again when a module that it imports changes", async () => {
    const code =
      'import { slice } from "lflens";\nimport { least } from "./least.ts";\nexport const a = slice((row) => +row.b.text >= least);';
    const { project, root } = openProject(filtered("filter.ts", code, { "least.ts": "export const least = 200;" }));
    expect((await project.refresh()).dataset.rows.length).toBe(2);
    writeFiles(root, { "least.ts": "export const least = 45;" });
    expect(project.checkDisk()).toBe(true);
    expect((await project.refresh()).dataset.rows.length).toBe(6);
  });

  test("that drops true facts says how many", async () => {
    const files = { "filter.lfr": "slice near: same row", "gold.csv": "document,a,b\nsheet,X1,45\nsheet,X1,100\n" };
    const snapshot = await snapshotOf(project({ ...BY_MENTION, filter: "filter.lfr", gold: "gold.csv" }, files));
    expect(problemsOf(snapshot, "unmatched-gold")).toMatchObject([
      { message: expect.stringContaining('1 of the 2 true facts, such as "X1 with 45" in "sheet.html". The filter') },
    ]);
  });
});

describe("a table of true facts", () => {
  const goldOf = async (gold, files = {}, corpus = "*.html") => {
    const { dataset } = await snapshotOf(
      project({ ...BY_MENTION, gold: "gold.csv" }, { "gold.csv": gold, ...files }, { corpus }),
    );
    return [...dataset.gold].map((label) => (label < 0 ? "-" : label)).join("");
  };

  test.each([
    "document,a,b\nsheet.html,X1,45\nsheet.html,X2,30\n",
    "Checked in May\n\nNumber;Part;File\r\n45;x1;SHEET\r\n\r\n30;X2;sheet\r\n",
  ])("gives the gold of the documents that it names: %j", async (gold) => {
    expect(await goldOf(gold, { "z.html": "<p>X1 has 5</p>" })).toBe("1000001000-");
  });

  test.each(["1234.5", '"1,234.50"', '"1234,5"', "1.2345E3", "$1234.50"])(
    "finds a number spelled as %s",
    async (total) => {
      const candidates = { ...single("\\d[\\d,.]*"), gold: "gold.csv" };
      const files = { "sheet.html": "<p>1,234.50<p>234.50<p>1", "gold.csv": `document,Number\nsheet,${total}\n` };
      expect([...(await snapshotOf(project(candidates, files))).dataset.gold]).toEqual([1, 0, 0]);
    },
  );

  test.each([
    ["sheet,X1,100\nsheet,X1,45", /1 of the 2 true facts.*No row has it/],
    ["sheet,X1,100\nsheet,X1,99", /1 of the 2 true facts.*No mention has its concept/],
    ["sheet,X1,100\nshet,X1,45", /no document for 1 name.*"shet"/],
  ])("names the line of a fact that it can't use: %j", async (lines, message) => {
    const candidates = { pair: ["Part", "Number"], within: "row", entities: ENTITIES, gold: "gold.csv" };
    const snapshot = await snapshotOf(project(candidates, { "gold.csv": `document,a,b\n${lines}` }));
    expect(problemsOf(snapshot, "unmatched-gold")).toMatchObject([
      { message: expect.stringMatching(message), location: { file: "gold.csv", line: 3 } },
    ]);
  });

  test("may say that a document has none", async () => {
    expect(await goldOf("document,a,b\nsheet,,\n")).toBe("0000000000");
  });

  test("is refused where a name fits two documents, or the columns are unclear", async () => {
    const twin = { "old/sheet.html": SHEET };
    await expect(goldOf("document,a,b\nsheet,X1,45\n", twin, "**/*.html")).rejects.toThrow(/gold\.csv:2.*whole path/);
    await expect(goldOf("sheet,X1,45\n")).rejects.toThrow(/needs a header/);
    await expect(goldOf("document,a,b\nsheet,X1,4,5\n")).rejects.toThrow(/comma in quotes/);
  });
});
