import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { lflens, lflensJson } from "../../../support/cli.ts";
import { makeFolder, readText, writeFiles } from "../../../support/folders.ts";

const REVIEWS = `REVIEW_ID;Who;Says;Sentiment
r1;ann;great food and great staff;good
r2;bob;awful food, never again;bad
r3;cy;great place to sit;Good
r4;di;awful wait at the door;bad
`;

const configOf = (root) => JSON.parse(readText(root, "lflens.json"));

function typeErrors(root) {
  try {
    return execFileSync(process.execPath, [createRequire(import.meta.url).resolve("typescript/bin/tsc"), "-p", "lfs"], {
      cwd: root,
      encoding: "utf8",
    });
  } catch ({ stdout }) {
    return stdout;
  }
}

test("init proposes the columns and classes, and the project trains", async () => {
  const root = makeFolder({ "data/reviews.csv": REVIEWS });
  expect((await lflens(root, "init")).status).toBe(0);
  expect(configOf(root)).toEqual({
    version: 1,
    corpus: "data/reviews.csv",
    classes: ["bad", "good"],
    fields: { id: "REVIEW_ID", text: "Says", label: "Sentiment" },
  });
  expect((await lflensJson(root, "train")).trainedOn).toBe(4);
});

test("columns and class names type-check with nothing installed", async () => {
  const root = makeFolder({ "reviews.csv": REVIEWS });
  await lflens(root, "init");
  const head = 'import { lf } from "lflens";\n';
  writeFiles(root, {
    "lfs/mine.ts": `${head}lf(async (row) => (row.Who.length ? "good" : null));\nlf((row) => (row.Sentiment ? 0 : -1));\nlf(() => "fine");`,
  });
  expect(typeErrors(root).match(/^\S+?\(\d+/gm)).toEqual(["lfs/mine.ts(3", "lfs/mine.ts(4"]);
});

test.each([
  ["Chinese", "a.csv", "label,review\n1,味道很好吃\n0,实在难吃\n1,很好\n0,难吃死了\n"],
  ["a table without text", "a.csv", "age,height,y\n20,1.5,0\n30,1.6,0\n60,1.7,1\n70,1.8,1\n"],
  ["gold of -1 and 1", "a.csv", "text,label\nvery good,1\nvery bad,-1\nso good,1\nso bad,-1\n"],
  [
    "names that look like code",
    "a.jsonl",
    '{"text":"one two","label":"\\"); evil(`*/"}\n{"text":"six ten","label":"b\\nc"}\n'.repeat(2),
  ],
])("the starter LFs vote on %s", async (_, name, content) => {
  const root = makeFolder({ [name]: content });
  await lflens(root, "init");
  const { lfs } = await lflensJson(root, "stats");
  expect(lfs.length).toBeGreaterThan(1);
  expect(lfs.filter(({ votes }) => votes === 0)).toEqual([]);
});

test("a column that might be anything is not taken for gold", async () => {
  const root = makeFolder({
    "a.csv": "text,lang,device\none two,en,pc\nsix ten,en,pc\nzwei drei,de,tv\nvier elf,de,tv\n",
  });
  await lflens(root, "init");
  expect(configOf(root)).toMatchObject({ classes: ["NO", "YES"], fields: { text: "text" } });
  expect(configOf(root).fields.label).toBeUndefined();
});

test("options override the proposal, and describe a file without a header", async () => {
  const root = makeFolder({ "p/sms": '0\t"hello there\n1\twin cash\n' });
  await lflens(
    root,
    "init",
    "p",
    "--data",
    "p/sms",
    "--format",
    "tsv",
    "--columns",
    "y,body",
    "--no-quote",
    "--classes",
    "HAM,SPAM",
  );
  expect(JSON.parse(readText(root, "p/lflens.json"))).toMatchObject({
    corpus: "sms",
    classes: ["HAM", "SPAM"],
    quote: false,
    fields: { text: "body", label: "y" },
  });
});

test("parts of one table become a glob, but a test file is never swept in", async () => {
  const parts = makeFolder({ "data/1.csv": REVIEWS, "data/2.csv": REVIEWS });
  await lflens(parts, "init");
  expect(configOf(parts).corpus).toBe("data/*.csv");
  const splits = makeFolder({ "train.csv": REVIEWS, "test.csv": REVIEWS });
  expect(await lflens(splits, "init")).toMatchObject({ status: 2, stderr: expect.stringContaining("--data") });
});

test("nothing is written over, and bad data leaves nothing behind", async () => {
  const root = makeFolder({ "a.csv": REVIEWS, "lfs/starter.ts": "// mine", "lfs/tsconfig.json": "{}" });
  await lflens(root, "init");
  writeFiles(root, { "lflens.json": "edited" });
  expect((await lflens(root, "init")).status).toBe(2);
  expect(["lflens.json", "lfs/starter.ts", "lfs/tsconfig.json"].map((name) => readText(root, name))).toEqual([
    "edited",
    "// mine",
    "{}",
  ]);

  const bad = makeFolder({ "a.csv": REVIEWS });
  expect((await lflens(bad, "init", "--classes", "x,y")).stderr).toMatch(/a\.csv:2: .*"good"/);
  expect(fs.readdirSync(bad)).toEqual(["a.csv"]);
});

test.each([
  ["another encoding", "a.csv", Buffer.from("text\ncafé\n", "latin1"), "--encoding"],
  ["an unknown format", "a", "x\ty\n", "--format"],
  ["a text file of many lines", "a.txt", "one\ntwo\n", "--format"],
  ["a stray quote", "a.csv", 'text\n"open\n', "--no-quote"],
  ["no header", "a.csv", "ham,see you at noon\nspam,win cash now\nham,on my way\n", "--columns"],
])("for %s, init names its own option", async (_, name, content, option) => {
  expect(await lflens(makeFolder({ [name]: content }), "init", "--data", name)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(option),
  });
});
