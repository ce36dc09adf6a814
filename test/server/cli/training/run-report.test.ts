import { expect, test } from "vitest";
import { lflens, lflensJson } from "../../../support/cli.ts";
import { comments } from "../../../support/comments.ts";
import { makeFolder, readJsonLines, readText, toJsonLines, writeFiles } from "../../../support/folders.ts";

// No LF knows "pills" or "melody". The last test row has the wrong gold.
const lines = (count, text) => Array.from({ length: count }, (_, row) => `${text} ${row}\n`).join("");
const CORPUS = `text\n${lines(20, "buy pills")}${lines(30, "song melody")}`;
const TEST = "text,label\nbuy pills,SPAM\na song,HAM\ncheap pills,SPAM\nwhat a melody,HAM\nbuy <b>pills</b>,HAM\n";
const REPORT = ".lflens/runs/0001/report.md";
const project = (files, config) =>
  makeFolder(comments({ "rows.csv": CORPUS, "test.csv": TEST, ...files }, { test: "test.csv", ...config }));

test("the end model is scored beside the votes, on covered and uncovered rows", async () => {
  const { test: scores, report } = await lflensJson(project({}, { classBalance: { SPAM: 0.4 } }), "train");
  const { groups, confusion, mistakes, curve } = report.test;
  expect(
    groups.map(({ name, rows, endModel, labelModel, majority }) => [
      name,
      rows,
      endModel.value,
      labelModel.value,
      majority.value,
    ]),
  ).toEqual([
    ["all", 5, 4 / 5, 3 / 5, 3 / 5],
    ["covered", 3, 2 / 3, 2 / 3, 2 / 3],
    ["uncovered", 2, 1, 1 / 2, 1 / 2],
  ]);
  expect(groups[0].endModel).toEqual({
    value: scores.accuracy,
    low: expect.closeTo(0.44, 1),
    high: expect.closeTo(0.96, 1),
  });
  expect(confusion).toEqual({
    classes: ["HAM", "SPAM"],
    rows: [
      [2, 1, 0],
      [0, 2, 0],
    ],
  });
  expect(mistakes).toMatchObject([
    { content: "buy <b>pills</b>", gold: "HAM", label: "SPAM", votes: [{ lf: "buy", vote: "SPAM" }] },
  ]);
  expect(curve.map(({ trainedOn }) => trainedOn)).toEqual([13, 25, 50]);
});

test("with many classes, the confusions among the pooled ones are kept", async () => {
  const classes = [..."abcdefghijklmn"].map((letter) => letter.repeat(4));
  const right = classes.slice(0, 11).map((name) => `${name},${name}\n`.repeat(3));
  const root = makeFolder({
    "lflens.json": { corpus: "rows.csv", test: "test.csv", classes },
    "rows.csv": `text\n${classes.map((name) => lines(10, name)).join("")}`,
    "test.csv": `text,label\n${right.join("")}mmmm,nnnn\nmmmm too,nnnn\n`,
    "lfs/rules.lfr": classes.map((name) => `rule has_${name}: ${name} if text has "${name}"\n`).join(""),
  });
  const { confusion, wholeConfusion } = (await lflensJson(root, "train")).report.test;
  expect(confusion.classes).toEqual([...classes.slice(0, 11), "(others)"]);
  expect(wholeConfusion).toEqual({
    classes,
    cells: [...right.map((_, gold) => ({ gold, label: gold, rows: 3 })), { gold: 13, label: 12, rows: 2 }],
  });
  expect(readText(root, REPORT).replace(/ +/g, " ")).toMatch(
    /## Commonest confusions.*- \|\n\| nnnn \| mmmm \| 2 \|\n\n/s,
  );
});

test("the terminal shows the scores and what to do next, and report.md has the rest", async () => {
  const root = project({}, { positive: "SPAM" });
  const { stdout, stderr } = await lflens(root, "train");
  expect(stdout).toMatch(/F1 of SPAM.*: end model 80\.0% \(\d+–\d+\), label model 50\.0% .*, majority vote 50\.0% /);
  expect(stdout).not.toContain("pills");
  expect(stderr).toMatch(/report is \.lflens.runs.0001.report\.md\.\nNext, run "lflens predict"/);

  const report = readText(root, REPORT).replace(/ +/g, " ");
  expect(report.match(/(?<=^## ).*/gm)).toEqual([
    "Test scores",
    "Confusion matrix",
    "Learning curve",
    "Strongest features",
    "What was tried",
    "Mistakes",
  ]);
  expect(report).toMatch(/\| without a vote \| 2 \| 100\.0% \(\d+–100\) \| 0\.0% .* \| 0\.0% /);
  expect(report).toContain("| HAM | 2 | 1 | 0 |\n| SPAM | 0 | 2 | 0 |");
});

test("users' text in report.md stays text", async () => {
  const text = String.raw`buy pills <img> [a](http://b.c) \| *d* &amp; www.e.com`;
  const rows = "id,text\na,buy pills\nb,a song\n";
  const root = project({ "rows.csv": rows, "test.csv": `id,text,label\n"one\ntwo\u001b",${text},HAM\n` });
  await lflens(root, "train");
  const line = readText(root, REPORT).trimEnd().split("\n").at(-1);
  expect(line).toMatch(/^\| one two +\| HAM +\| SPAM \d+% +\| buy: SPAM \| /);
  expect(line).toContain(String.raw`| buy pills \<img\> \[a\](http\://b.c) \\\| \*d\* \&amp; www\.e.com |`);
});

test.each([
  [true, "covered"],
  [false, undefined],
])("vote columns are compared with where the test file has them (%s)", async (hasVotes, second) => {
  const rows = (...texts) => texts.map((text, at) => ({ text, crowd: at % 2 }));
  const test = rows("nice", "bad").map(({ text, crowd }) => ({ text, label: crowd, ...(hasVotes && { crowd }) }));
  const files = {
    "lfs/rules.ts": "",
    "rows.jsonl": toJsonLines(rows("nice a", "bad a", "nice b", "bad b")),
    "test.jsonl": toJsonLines(test),
  };
  const { report } = await lflensJson(
    project(files, { corpus: "rows.jsonl", test: "test.jsonl", voteColumns: ["crowd"] }),
    "train",
  );
  expect([report.test.groups[1]?.name, report.test.groups[0].majority?.value]).toEqual([
    second,
    hasVotes ? 1 : undefined,
  ]);
});

test("predict takes a file of many parts, with columns that appear late", async () => {
  const root = project();
  await lflens(root, "train");
  const rows = Array.from({ length: 5000 }, (_, id) => ({
    id,
    text: id % 2 ? "pills" : "melody",
    padding: "x".repeat(2000),
  }));
  writeFiles(root, { "new.jsonl": toJsonLines([...rows, { id: "last", text: "pills", late: 7 }]) });
  await lflens(root, "predict", "--input", "new.jsonl", "--out", "out.jsonl", "--with-columns");
  const written = readJsonLines(root, "out.jsonl");
  expect(written.map(({ label }) => label)).toEqual([...rows.map(({ id }) => (id % 2 ? "SPAM" : "HAM")), "SPAM"]);
  expect([written[0].late, written.at(-1).late]).toEqual([null, 7]);
});

test("a bag of test rows is scored once, by its highest row", async () => {
  const bags = (count, ...texts) =>
    Array.from({ length: count }, (_, at) => texts.map((text) => `${texts[0]}${at},${text} ${at}\n`).join("")).join("");
  const files = {
    "rows.csv": `group,text\n${bags(20, "buy pills", "melody")}${bags(20, "song melody", "melody")}`,
    "test.csv": "group,text,label\na,melody,SPAM\na,buy pills,\nb,song,HAM\nb,a melody,HAM\n",
  };
  const { test: scores, report } = await lflensJson(project(files, { fields: { bag: "group" } }), "train");
  expect([scores, report.test.groups[0].majority.value]).toMatchObject([{ rows: 2, accuracy: 1 }, 1]);
});
