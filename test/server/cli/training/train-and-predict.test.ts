import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { lflens, lflensJson } from "../../../support/cli.ts";
import { comments } from "../../../support/comments.ts";
import { exists, makeFolder, readJsonLines, readText, writeFiles } from "../../../support/folders.ts";

// No LF knows "pills" or "melody": only the end model can carry the votes over to them.
const CORPUS = "id,text\n1,buy pills\n2,free pills\n3,song melody\n4,that song has melody\n5,more pills\n";
const TEST = "text,label\ncheap pills,SPAM\nwhat a melody,HAM\nmelody for sale,SPAM\n";
const MODEL = ".lflens/runs/0001/model.json";

const project = (files, config) =>
  makeFolder(comments({ "rows.csv": CORPUS, "test.csv": TEST, ...files }, { test: "test.csv", ...config }));

test("the end model classifies rows on which no LF votes", async () => {
  const root = project(
    { "new.jsonl": '{"id":7,"TEXT":"pills!"}\n{"id":8,"text":"a melody"}\n{"id":9,"text":"zzz"}\n' },
    { positive: "SPAM" },
  );
  expect(await lflensJson(root, "train")).toMatchObject({
    model: "logistic",
    trainedOn: 4,
    test: { rows: 3, accuracy: 2 / 3, f1: 2 / 3 },
  });
  expect(readText(root, ".lflens/.gitignore")).toBe("*\n");

  await lflens(root, "label", "--fill", "--out", "labels.jsonl");
  expect(readJsonLines(root, "labels.jsonl").slice(3)).toMatchObject([
    { source: "votes" },
    { id: "5", label: "SPAM", source: "model" },
  ]);

  for (const name of ["rows.csv", "lfs"]) fs.rmSync(path.join(root, name), { recursive: true });
  await lflens(root, "predict", "--input", "new.jsonl", "--out", "out.jsonl");
  expect(readJsonLines(root, "out.jsonl")).toMatchObject([
    { id: "7", label: "SPAM", source: "model" },
    { id: "8", label: "HAM", source: "model" },
    { id: "9", label: null, source: null },
  ]);
});

test("without a test set there is no score, and the summary says how to get one", async () => {
  const root = project({}, { test: undefined });
  expect((await lflensJson(root, "train")).test).toBeNull();
  expect((await lflens(root, "train")).stdout).toMatch(/on 4 labelled rows.*\n.*"test" in lflens\.json/);
  expect(exists(root, ".lflens/runs/0002/run.json")).toBe(true);
});

test("neither test labels, nor corpus rows with a test row's content, reach a model", async () => {
  const saved = async (label) => {
    const rows = `${CORPUS.replace(/\n/g, ",\n").replace("text,", "text,label")}6,buy secret,${label}\n`;
    const root = project({ "rows.csv": rows, "test.csv": `text,label\nbuy secret,${label}\n` });
    expect(await lflensJson(root, "train")).toMatchObject({ trainedOn: 4, alsoInTest: 1 });
    return readText(root, MODEL);
  };
  const model = await saved("HAM");
  expect(await saved("SPAM")).toBe(model);
  expect(model).not.toContain("secret");
});

test("dev gold is trained on, unless useGold is false", async () => {
  const trainedOn = async (useGold) =>
    (await lflensJson(project({ "dev.csv": "text,label\nhi,HAM\n" }, { dev: "dev.csv", useGold }), "train")).trainedOn;
  expect([await trainedOn(true), await trainedOn(false)]).toEqual([5, 4]);
});

test.each([
  ["no votes", { "rows.csv": "text\nhello\n" }, /nothing to train on/],
  ["rows without content", { "rows.csv": "id\n1\n", "test.csv": "id,label\n2,HAM\n" }, /only ids, votes and gold/],
  ["a test set without gold", { "test.csv": "text\nhello\n" }, /test\.csv:1: There is no column "label"/],
])("train explains %s", async (_, files, message) => {
  expect(await lflens(project(files), "train")).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});

test("predict explains what it can't do, and writes nothing", async () => {
  const root = project({
    "new.csv": "text\npills\n",
    "other.csv": "id,body\n1,pills\n",
    "words.csv": "buy",
    "lfs/reads.js": 'require("fs").readFileSync("words.csv");',
  });
  const refuses = async (input, out, message) =>
    expect(await lflens(root, "predict", "--input", input, "--out", out)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
  await refuses("new.csv", "out.csv", /no trained end model/);
  await lflens(root, "train");
  await refuses("gone.csv", "out.csv", /gone\.csv: .*no such file/);
  await refuses("other.csv", "out.csv", /other\.csv:1: There is no column "text"/);
  await refuses("new.csv", "new.csv", /It is an input/);
  await refuses("new.csv", "words.csv", /It is an input/);
  const model = readText(root, MODEL);
  writeFiles(root, { [MODEL]: model.replace('"version":2', '"version":3') });
  await refuses("new.csv", "out.csv", /A newer LF Lens/);
  writeFiles(root, { [MODEL]: model.slice(0, 100) });
  await refuses("new.csv", "out.csv", /damaged/);
  expect(exists(root, "out.csv")).toBe(false);
});

test("a run that never finished leaves the last good model in use", async () => {
  const root = project();
  await lflens(root, "train");
  writeFiles(root, { ".lflens/runs/0002/model.json": "{" });
  expect((await lflens(root, "predict", "--input", "test.csv", "--out", "out.csv")).status).toBe(0);
  expect((await lflensJson(root, "train")).run).toBe(".lflens/runs/0003");
});

test("new rows need not be saved the way the corpus is", async () => {
  const files = { "rows.tsv": Buffer.from("buy café\nsong\n", "latin1"), "new.csv": 'id,text,n\n1,"café, please",2\n' };
  const root = project(files, {
    corpus: "rows.tsv",
    test: undefined,
    columns: ["text"],
    quote: false,
    encoding: "windows-1252",
  });
  await lflens(root, "train");
  await lflens(root, "predict", "--input", "new.csv", "--out", "out.jsonl", "--with-columns");
  expect(readJsonLines(root, "out.jsonl")).toMatchObject([{ id: "1", label: "SPAM", text: "café, please", n: 2 }]);
});

test("the order of the rows changes no digit of the model", async () => {
  const [header, ...lines] = `${CORPUS}6,buy pills\n7,buy song`.split("\n");
  const saved = async (ordered) => {
    const root = project({ "rows.csv": [header, ...ordered].join("\n") });
    await lflens(root, "train");
    return readText(root, MODEL);
  };
  expect(await saved(lines.toReversed())).toBe(await saved(lines));
});

test("gold alone is enough to train on", async () => {
  const root = project({ "lfs/rules.ts": "", "rows.csv": "text,label\nbuy pills,SPAM\nsong melody,HAM\nmore,\n" });
  expect(await lflensJson(root, "train")).toMatchObject({ trainedOn: 2, test: { accuracy: 2 / 3 } });
});
