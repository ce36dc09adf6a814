import { expect, test } from "vitest";
import { lflens, lflensJson } from "../../support/cli.ts";
import { makeFolder } from "../../support/folders.ts";
import { coarse, spanned, tagged } from "../../support/lists.ts";

/** The cells of each line of the tables in a command's output. */
const cellsOf = ({ stdout }) =>
  stdout
    .split("\n")
    .filter((line) => line.startsWith("│"))
    .map((line) =>
      line
        .split("│")
        .slice(1, -1)
        .map((cell) => cell.trim()),
    );

test("stats counts each tag's votes, and each LF's on it", async () => {
  const root = makeFolder(tagged({ labelModel: "majority" }));
  const { lfs, classes } = await lflensJson(root, "stats");
  expect(lfs[0]).toMatchObject({ votes: 3, claims: 5, goldAccuracy: { value: 0.5, rows: 4 } });
  expect(classes).toMatchObject([
    { name: "bread", votes: 2, claims: 3, coverage: 0.5, conflict: 0, labelled: 2 },
    {
      ...{ name: "cake", votes: 2, claims: 4, conflict: 0.25, labelled: 1 },
      lfs: [
        { name: "words", votes: 2, against: 0, goldAccuracy: { value: 0, rows: 1 } },
        { name: "title", votes: 2, against: 1, goldAccuracy: { value: 1, rows: 1 } },
      ],
    },
    { name: "eggs", claims: 1, lfs: [{ name: "words" }] },
  ]);
  const lines = cellsOf(await lflens(root, "stats")).map((cells) => cells.slice(0, 5).join("|"));
  expect(lines).toContain("words|bread, cake, eggs|3|5|75.0%");
  expect(lines).toContain("cake|4|50.0%|25.0%|1");
});

test("stats and conflicts count spans, and tell a conflict on type from one on boundary", async () => {
  const root = makeFolder(spanned());
  expect((await lflensJson(root, "stats")).classes).toMatchObject([
    {
      name: "Drug",
      votes: 2,
      claims: 3,
      conflict: 1 / 3,
      lfs: [{ goldAccuracy: { value: 1 } }, { goldAccuracy: null }],
    },
    { name: "Disease", votes: 2, claims: 3, conflict: 2 / 3 },
  ]);
  expect(cellsOf(await lflens(root, "conflicts"))).toEqual([
    ["first LF", "second LF", "rows", "on type", "on boundary", "with gold", "first is right", "second is right"],
    ["drugs", "tagger", "2", "1", "1", "1", "1", "0"],
  ]);
});

test("explain and next give tags as data", async () => {
  const root = makeFolder(tagged());
  expect(await lflensJson(root, "explain", "--id", "b")).toMatchObject({
    labels: ["bread"],
    goldLabels: ["bread"],
    votes: [{ labels: ["bread", "cake"] }, { vote: "not cake", labels: ["not cake"] }],
  });
  const terms = cellsOf(await lflens(root, "explain", "--id", "b")).map((cells) => cells.slice(0, 2));
  expect(terms).toContainEqual(["title", "not cake"]);
  const { rows } = await lflensJson(root, "next");
  expect(Object.fromEntries(rows.map(({ id, labels }) => [id, labels]))).toEqual({ c: ["cake"], d: [] });
});

test("explain and next give spans as data, in code points", async () => {
  const root = makeFolder(spanned());
  const aspirin = { start: 2, end: 9, label: "Drug", text: "aspirin" };
  const { spans, goldSpans, candidates, probabilities, votes } = await lflensJson(root, "explain", "--id", "a");
  expect([spans[0], candidates[0], votes[0].spans[0], goldSpans]).toEqual([aspirin, aspirin, aspirin, null]);
  expect(probabilities).toHaveLength(candidates.length);
  const titles = cellsOf(await lflens(root, "explain", "--id", "a")).map(([title]) => title);
  expect(titles).toContain('Disease "bad headache" 16–28');
  expect((await lflensJson(root, "next")).rows.find(({ id }) => id === "a").spans[0]).toEqual(aspirin);
});

test("train prints the scores of each tag", async () => {
  const files = tagged({ test: "test.jsonl" });
  const root = makeFolder({ ...files, "test.jsonl": '{"text": "more bread", "label": ["bread"]}' });
  const trained = await lflens(root, "train");
  expect(trained.stdout).toContain("On 1 test row: micro F1");
  expect(cellsOf(trained).map((cells) => cells.slice(0, 2))).toEqual([
    ["class", "in the gold"],
    ["bread", "1"],
    ["cake", "0"],
    ["eggs", "0"],
  ]);
});

test("a vote against a class takes from that class alone, and a coarse vote names what it leaves", async () => {
  const { votes } = await lflensJson(makeFolder(coarse()), "explain", "--id", "c");
  expect(votes).toMatchObject([
    { vote: "furry", classes: ["cat", "dog"] },
    { vote: "not fish", classes: ["cat", "dog"] },
  ]);
  expect(Math.max(...votes[1].contribution)).toBe(0);
});
