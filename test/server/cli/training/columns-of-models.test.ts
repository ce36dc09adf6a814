import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { lflens, lflensJson } from "../../../support/cli.ts";
import { makeFolder, readJsonLines, toJsonLines, writeFiles } from "../../../support/folders.ts";

const random = seedrandom("columns");
/** The class is whether `x` is high. */
const ROWS = Array.from({ length: 60 }, (_, at) => ({
  x: Number(((at % 2) + random() / 2).toFixed(4)),
  flag: random() < 0.5,
  note: `n${at}`,
  label: at % 2 ? "HIGH" : "LOW",
}));
const toCsv = (rows) => [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => `${cells.join()}\n`).join("");
const project = (files, config) =>
  makeFolder({
    "lflens.json": { corpus: "rows.jsonl", classes: ["LOW", "HIGH"], ...config },
    "rows.jsonl": toJsonLines(ROWS),
    ...files,
  });
async function predicted(root, name, content) {
  writeFiles(root, { [name]: content });
  const { status, stderr } = await lflens(root, "predict", "--input", name, "--out", "out.jsonl");
  return status === 0 ? readJsonLines(root, "out.jsonl").map(({ label }) => label) : stderr;
}

test.each([
  ["spells its cells otherwise", (row) => ({ ...row, flag: String(row.flag).toUpperCase() })],
  ["lacks a column that is no input", ({ note, ...row }) => row],
  ["differs in a column that is no input", (row) => ({ ...row, note: "test" })],
])("test rows stay out of training where their file %s", async (_, change) => {
  const root = project(
    { "test.csv": toCsv(ROWS.slice(0, 10).map(change)) },
    { test: "test.csv", endModel: { inputs: ["x", "flag"] } },
  );
  expect(await lflensJson(root, "train")).toMatchObject({ trainedOn: 50, alsoInTest: 10 });
});

test("rows are not test rows for sharing an empty text, or one input of few values", async () => {
  const rows = ROWS.map((row) => ({ ...row, text: "" }));
  for (const inputs of [["text", "x"], ["flag"]]) {
    const root = project(
      { "rows.jsonl": toJsonLines(rows.slice(10)), "test.jsonl": toJsonLines(rows.slice(0, 10)) },
      { test: "test.jsonl", endModel: { inputs } },
    );
    expect(await lflensJson(root, "train")).toMatchObject({ trainedOn: 50, alsoInTest: 0 });
  }
});

test("a test file without an input is refused", async () => {
  const root = project({ "test.csv": "flag,note,label\ntrue,a,LOW\n" }, { test: "test.csv" });
  expect((await lflens(root, "train")).stderr).toMatch(/test\.csv:1: There is no column "x"/);
});

test("a column is read by what it means, and refused where that isn't what was learned", async () => {
  const root = project(
    { "rows.csv": toCsv(ROWS.map((row, at) => (at === 0 ? { ...row, x: "NA" } : row))) },
    { corpus: "rows.csv", endModel: { inputs: ["x"] } },
  );
  await lflensJson(root, "train");
  expect(await predicted(root, "a.jsonl", '{"X":"0.123"}\n{"x":1.321}\n')).toEqual(["LOW", "HIGH"]);
  expect(await predicted(root, "b.csv", "x;y\n0,12;a\n1,32;b\n")).toEqual(["LOW", "HIGH"]);
  expect(await predicted(root, "c.csv", 'x\n0.1\n""\n1.3\n')).toHaveLength(3);
  expect(await predicted(root, "d.csv", "x\n0.1 kg\n1.3 kg\n")).toMatch(/numbers in column "x".*"0\.1 kg"/);
  writeFiles(root, { "few.csv": "x\n0.1\nabout 1.3\n1.3\n" });
  expect(await lflens(root, "predict", "--input", "few.csv", "--out", "-")).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('few.csv: Some cells of column "x" are not numbers'),
  });

  // Only the second part of the file has the key.
  const sparse = `${`{"y":"${"-".repeat(2 ** 20)}"}\n`.repeat(6)}{"x":1.3}\n`;
  expect((await predicted(root, "e.jsonl", sparse)).at(-1)).toBe("HIGH");
  expect(await predicted(root, "f.jsonl", sparse.replace('"x"', '"z"'))).toMatch(/no column "x"/);
});

test("a model reads the text that it learned from, whatever the config now calls the text", async () => {
  const config = { corpus: "rows.csv", classes: ["LOW", "HIGH"], voteColumns: ["vote"] };
  const root = makeFolder({
    "lflens.json": { ...config, fields: { text: "title" } },
    "rows.csv": "title,body,vote\ndown one,up,LOW\ndown two,up,LOW\nup one,down,HIGH\nup two,down,HIGH\nup,down,\n",
  });
  await lflensJson(root, "train");
  writeFiles(root, { "lflens.json": { ...config, fields: { text: "body" } } });
  expect(await predicted(root, "new.csv", "title,body\nup,down\n")).toEqual(["HIGH"]);
  await lflens(root, "label", "--fill", "--out", "filled.jsonl");
  expect(readJsonLines(root, "filled.jsonl").at(-1)).toMatchObject({ label: "HIGH", source: "model" });
});

test("a model learns amounts by their value, and reads them in any spelling", async () => {
  const rows = ROWS.map(({ x, label }) => `${(1000 + 1000 * x).toLocaleString("de-DE")} €;${label}\n`);
  const root = project({ "rows.csv": `x;label\n${rows.join("")}` }, { corpus: "rows.csv" });
  await lflensJson(root, "train");
  for (const cells of ['"€1,120.50",a\n"€2,320.50",b', "1120.5,a\n2320.5,b"])
    expect(await predicted(root, "a.csv", `x,y\n${cells}\n`)).toEqual(["LOW", "HIGH"]);
  expect(await predicted(root, "b.csv", "x;y\n1.120;a\n2.320;b\n")).toEqual(["LOW", "HIGH"]);
});
