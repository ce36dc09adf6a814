import { expect, test } from "vitest";
import { compareRuns } from "../../../../engine/project/runs/compare-runs.ts";
import { readReport } from "../../../../engine/project/runs/runs.ts";
import { lflens, lflensJson } from "../../../support/cli.ts";
import { makeFolder, readText, writeFiles } from "../../../support/folders.ts";

const repeated = (count, line) => Array.from({ length: count }, (_, at) => line.replaceAll("N", at)).join("");
const LFS = 'rule buy: SPAM if text has "buy"\nrule song: HAM if text has "song"\n';
const SLICES = `slice web: site = "web"
slice app: site = "app"
slice fax: site = "fax"
slice broken: stie = "web"
`;
/** The model goes by "buy" and "song", so it misses one of the three SPAM rows from the web. */
const TEST = `text,site,label
buy one,web,SPAM
buy two,web,SPAM
song three,web,SPAM
song four,web,HAM
song five,app,HAM
buy six,app,HAM
`;
const FILES = {
  "lflens.json": {
    corpus: "rows.csv",
    test: "test.csv",
    classes: ["HAM", "SPAM"],
    positive: "SPAM",
    endModel: { inputs: ["text"] },
  },
  "rows.csv": `text,site\n${repeated(20, "buy N,web\nsong N,web\n")}${repeated(10, "hello N,app\n")}`,
  "test.csv": TEST,
  "lfs/a.lfr": LFS + SLICES,
};

test("stats lists the slices apart from the LFs", async () => {
  const root = makeFolder(FILES);
  const { lfs, slices } = await lflensJson(root, "stats");
  expect(lfs.map(({ name }) => name)).toEqual(["buy", "song"]);
  expect(slices).toMatchObject([
    { name: "web", file: "lfs/a.lfr", line: 3, rows: 40, share: 0.8, coverage: 1, gold: null, errors: 0 },
    { name: "app", rows: 10, coverage: 0 },
    { name: "fax", rows: 0, coverage: null },
    { name: "broken", rows: null, share: null, coverage: null },
  ]);
  const { status, stdout, stderr } = await lflens(root, "stats");
  expect(status).toBe(0);
  expect(stdout).toContain("Slice web: 40 rows (80.0%) · LF coverage 100.0%\n");
  expect(stderr).toMatch(/a\.lfr:6.*warning: There is no column "stie".*\[broken-slice\]/);
});

test("a run scores each slice, and two runs are compared only on the same rows", async () => {
  const root = makeFolder(FILES);
  const { stdout } = await lflens(root, "train");
  expect(stdout.replace(/ \(\d+–\d+\)/g, "").match(/^Slice.*/gm)).toEqual([
    'Slice web: F1 of SPAM 80.0% on 4 test rows; its F1 says little, with only 3 "SPAM" among its rows.',
    'Slice app: accuracy 50.0% on 2 test rows; none of its rows is "SPAM", so it has no F1.',
    "Slice fax: no score; no test row is in it.",
    "Slice broken: no score; it is broken.",
  ]);
  expect(readText(root, ".lflens/runs/0001/report.md")).toMatch(/## Slices\n[^#]*\| web +\| 4 +\| 80\.0% /);

  // Slices are no part of what a model was trained on, and the order of test rows is no part of a test.
  const [head, ...rows] = TEST.trimEnd().split("\n");
  writeFiles(root, {
    "lfs/a.lfr": `${LFS}slice web: site = "web"\nslice app: text has "buy"\nslice all: words(text) > 0\n`,
    "test.csv": [head, ...rows.reverse()].join("\n"),
  });
  expect((await lflens(root, "label", "--fill", "--out", "labels.csv")).status).toBe(0);
  await lflens(root, "train");
  const compare = (a, b) => compareRuns(root, [a, b]);
  const { slices, caveats } = await compare(1, 2);
  expect(slices.map(({ name, change }) => `${name}: ${change}`)).toEqual([
    "web: ",
    "app: not comparable: its test rows differ",
    "all: added",
    "fax: removed",
    "broken: removed",
  ]);
  expect(slices[0].second).toMatch(/^F1 80\.0% \(\d+–\d+\) · 4$/);
  expect(caveats[0]).toMatch(/^On 6 test rows/);

  writeFiles(root, { "test.csv": TEST.replace("buy six,app,HAM", "buy six,app,SPAM") });
  await lflens(root, "train");
  expect((await compare(2, 3)).caveats).toEqual([expect.stringContaining("different test sets")]);
  // Stored runs are compared by this digest, so it must stay the same in every release.
  expect((await readReport(root, 1)).test.digest).toMatchInlineSnapshot(`"QvC2FLXEUQaiRNXWjUqzpp3OzB4="`);
});
