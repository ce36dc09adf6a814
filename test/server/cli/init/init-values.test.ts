// `init --find`, which starts a project that finds values in documents.
import { expect, test } from "vitest";
import { lflens, lflensJson } from "../../../support/cli.ts";
import { snapshotOf } from "../../../support/engine.ts";
import { makeFolder, readJsonLines, readText, writeFiles } from "../../../support/folders.ts";

const page = (cells) => `<table>${cells.map((cell) => `<tr><td>x<td>${cell}`).join("")}</table>`;

test.each([
  [
    "amounts",
    ["$1,234.50", "1.234,50 €", "1 234,50", "CHF 1'234.50", "-12.00", "3 120.00", "12.03.2026", "45", "0.125"],
    ["1,234.50", "1.234,50", "1 234,50", "1'234.50", "-12.00", "120.00"],
  ],
  ["numbers", ["45V", "-0.7", "BC546", "1,200.", "3-5"], ["45", "-0.7", "1,200", "3", "5"]],
  [
    "dates",
    ["2026-03-31T10", "31/03/2026", "1.4.26", "31 March 2026", "Mar. 3rd, 2026", "3. März 2026", "1,234.50", "12-7"],
    ["2026-03-31", "31/03/2026", "1.4.26", "31 March 2026", "Mar. 3rd, 2026", "3. März 2026"],
  ],
  ["codes", ["No. INV-2291.", "2N3904", "2026/A7", "TOTAL", "2026-03-31"], ["INV-2291", "2N3904", "2026/A7"]],
])("%s are found as documents spell them", async (kind, cells, found) => {
  const root = makeFolder({ "in/a.html": page(cells), "in/b.html": "<p>nothing" });
  expect((await lflens(root, "init", "--find", kind)).stdout).toContain(`Values:   ${found.length}, by a pattern`);
  const files = { "lflens.json": readText(root, "lflens.json"), "in/a.html": page(cells) };
  expect([...(await snapshotOf(files)).dataset.rows].map(({ a }) => a.text)).toEqual(found);
});

const bill = (at) => `<table><tr><td>Net<td>${at}0.00<tr><td>Tax<td>${at}.00<tr><td>Total<td>${at}1.00</table>`;
const BILLS = Object.fromEntries([1, 2, 3, 4].map((at) => [`in/${at}.html`, bill(at)]));

test("the starter's examples look at the table, and lead to facts", async () => {
  const root = makeFolder(BILLS);
  await lflens(root, "init", "--find", "amounts", "--classes", "TOTAL", "--language", "rules");
  expect(JSON.parse(readText(root, "lflens.json"))).toMatchObject({ classes: ["OTHER", "TOTAL"], positive: "TOTAL" });
  const [example] = /rule \w+:.*/.exec(readText(root, "lfs/starter.lfr"));
  writeFiles(root, { "lfs/starter.lfr": example.replace("your words", "total") });
  await lflensJson(root, "facts", "--out", "facts.jsonl");
  expect(readJsonLines(root, "facts.jsonl").map(({ a }) => a)).toEqual(["11.00", "21.00", "31.00", "41.00"]);
});

test("true facts may have a column for each class, and must then have them all", async () => {
  const root = makeFolder(BILLS);
  await lflens(root, "init", "--find", "amounts", "--classes", "TOTAL,TAX", "--language", "rules");
  const config = JSON.parse(readText(root, "lflens.json"));
  writeFiles(root, {
    "lflens.json": { ...config, candidates: { ...config.candidates, gold: "true.csv" } },
    "true.csv": "File;Tax;Total\n1;1;11\n2;;21\n",
    "lfs/starter.lfr": 'rule tax: TAX if row_text(a) has "tax"\nrule total: TOTAL if row_text(a) has "total"',
  });
  const { lfs } = await lflensJson(root, "stats");
  expect(lfs.map(({ goldAccuracy }) => goldAccuracy)).toEqual([
    { value: 0.5, rows: 2 },
    { value: 1, rows: 2 },
  ]);
  writeFiles(root, { "true.csv": "File;Total\n1;11\n" });
  expect((await lflens(root, "stats")).stderr).toContain('the columns "document", "TOTAL", "TAX"');
});

test("a name that starts with NO is wanted like any other", async () => {
  const root = makeFolder(BILLS);
  await lflens(root, "init", "--find", "numbers", "--classes", "NO_OF_PINS,VCEO", "--language", "rules");
  const classes = ["OTHER", "NO_OF_PINS", "VCEO"];
  expect(JSON.parse(readText(root, "lflens.json"))).toMatchObject({ classes, unrelated: "OTHER" });
  expect(readText(root, "lfs/starter.lfr")).toContain(": NO_OF_PINS if row_text(a)");
});

test("values can't be tags", async () => {
  const { stderr } = await lflens(makeFolder(BILLS), "init", "--find", "amounts", "--task", "multi-label");
  expect(stderr).toContain("each gets one class");
});
