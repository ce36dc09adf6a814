import { expect, test } from "vitest";
import { nextRows } from "../../../engine/project/gold/queue.ts";
import { labelsFromVotes } from "../../../engine/project/labels.ts";
import { lflens, lflensJson } from "../../support/cli.ts";
import { comments } from "../../support/comments.ts";
import { snapshotOf } from "../../support/engine.ts";
import { makeFolder, toJsonLines } from "../../support/folders.ts";
import { tinyEncoder, under } from "../../support/models/encoders.ts";
import { drawRows, EVEN, mean, rule, times, trueAccuracy, voteProject, worker } from "../../support/models/votes.ts";

const idsOf = ({ rows }) => rows.map(({ id }) => id);

test("offers each row without gold once, in any row order", async () => {
  const lines = ["a,hello", "b,buy now", "c,free song", "c,free song", "d,buy it", "e,buy", "e,song", "f,buy more"];
  const project = (ordered) =>
    makeFolder(comments({ "rows.csv": `id,text\n${ordered.join("\n")}\n`, "gold.jsonl": '{"id":"d","label":"SPAM"}' }));
  const ids = idsOf(await lflensJson(project(lines), "next"));
  expect(ids.toSorted()).toEqual(["a", "b", "c", "f"]);
  const byDoubt = idsOf(await lflensJson(project(lines), "next", "--by", "uncertainty"));
  expect([byDoubt[0], byDoubt.at(-1)]).toEqual(["c", "a"]);
  expect(idsOf(await lflensJson(project(lines.toReversed()), "next"))).toEqual(ids);
});

test("each strategy starts with its own kind of row, and says why", async () => {
  const root = makeFolder(comments({ "rows.csv": "id,text\na,buy 1\nb,buy 2\nc,buy 3\nd,free song\n" }));
  const first = async (by) => (await lflensJson(root, "next", "--count", "1", "--by", by)).rows;
  expect(await first("disagreement")).toMatchObject([
    { id: "d", picked: "disagreement", reason: "Its votes split 1 to 1. No other row has its votes." },
  ]);
  expect(await first("representativeness")).toMatchObject([{ reason: "It stands for 3 rows with the same votes." }]);
  expect(await first("uncertainty")).toMatchObject([{ id: "d" }]);
});

test("gives each row's text and likeliest classes, which come from similar rows where no LF votes", async () => {
  const root = makeFolder(comments({ "rows.csv": "id,text\na,buy cheap pills\nb,lovely song\nc,cheap  pills\n" }));
  const { rows } = await lflensJson(root, "next");
  const [voted, unvoted] = ["b", "c"].map((id) => rows.find((row) => row.id === id));
  const { probabilities } = await lflensJson(root, "explain", "--id", "b");
  expect(voted.likeliest).toEqual([
    { label: "HAM", probability: probabilities[0] },
    { label: "SPAM", probability: expect.closeTo(probabilities[1]) },
  ]);
  expect(unvoted).toMatchObject({ text: "cheap  pills", likeliest: [{ label: "SPAM" }, { label: "HAM" }] });
  expect((await lflens(root, "next")).stdout).toMatch(
    /c {2}No LF votes on it.*\n {2}cheap pills\n {2}SPAM \d+% · HAM \d+%/,
  );
});

test("refuses a count that is none, and says when no row is left", async () => {
  const root = makeFolder(comments({ "gold.jsonl": '{"id":"e","label":"HAM"}' }));
  expect((await lflens(root, "next", "--count", "0")).status).toBe(2);
  expect(await lflens(root, "next")).toMatchObject({ status: 0, stdout: "", stderr: "No row is left to label.\n" });
});

async function answered(rows, lines) {
  return snapshotOf({
    ...voteProject(rows),
    "gold.jsonl": toJsonLines(lines.map((line) => ({ ...line, label: rows[line.id].truth }))),
  });
}

test("40 labels from the queue mend more than 40 at random", async () => {
  const gains = [];
  for (const seed of ["a", "b", "c", "d", "e"]) {
    // Eight pairs of rules, each with rows of its own. One of a pair errs at times, and only gold can show which.
    const member = (pair, classIndex) => (row) =>
      row.index % 8 === pair ? rule(classIndex, 1, classIndex === pair % 2 ? 0.2 : 0)(row) : -1;
    const rows = drawRows(
      3000,
      EVEN,
      times(16, (lf) => member(lf >> 1, lf % 2)),
      seed,
    );
    const scoreWith = async (lines) => {
      const answer = labelsFromVotes(await answered(rows, lines));
      return mean(rows.flatMap(({ truth }, row) => (answer(row).source ? Number(answer(row).label === truth) : [])));
    };
    const queued = nextRows(await answered(rows, []), 40).map(({ id, picked }) => ({ id, picked }));
    gains.push((await scoreWith(queued)) - (await scoreWith(rows.slice(0, 40).map((_, id) => ({ id })))));
  }
  expect(mean(gains)).toBeGreaterThan(0.01);
});

test.each([true, false])(
  "the queue's rows bias gold accuracy, but not learned accuracy (`picked` kept: %s)",
  async (isKept) => {
    const rows = drawRows(
      3000,
      EVEN,
      [0.9, 0.85, 0.8, 0.8].map((accuracy) => worker(accuracy)),
    );
    const queued = nextRows(await answered(rows, []), 100).map(({ id, picked }) => (isKept ? { id, picked } : { id }));
    const { lfs } = await answered(rows, queued);
    for (const [lf, { goldAccuracy }] of lfs.entries())
      expect(goldAccuracy.value).toBeLessThan(trueAccuracy(rows, lf) - 0.08);
    // A hundred random rows move a single LF's figure by up to 5 points too, so a bias shows only in the mean.
    const errors = lfs.map(({ learnedAccuracy }, lf) => learnedAccuracy.value - trueAccuracy(rows, lf));
    expect(Math.abs(mean(errors))).toBeLessThan(0.02);
    expect(Math.max(...errors.map(Math.abs))).toBeLessThan(0.05);
  },
);

test("passes over an id whose copy has gold, in any row order", async () => {
  const lines = ["a,hello,", "a,hello,HAM", "b,buy now,"];
  for (const ordered of [lines, lines.toReversed()]) {
    const root = makeFolder(comments({ "rows.csv": `id,text,label\n${ordered.join("\n")}\n` }));
    expect(idsOf(await lflensJson(root, "next"))).toEqual(["b"]);
  }
});

function ruleProject(texts, classes, rules = "", config = {}) {
  return {
    "lflens.json": { corpus: "rows.jsonl", classes, ...config },
    "rows.jsonl": toJsonLines(texts.map((text, id) => ({ id, text }))),
    "lfs/rules.lfr": rules,
  };
}

async function likeliestOfFirst(files) {
  const { rows } = await lflensJson(makeFolder(files), "next");
  return rows.find(({ id }) => id === "0").likeliest.map(({ probability }) => probability);
}

test("votes that are all for one class don't make it the likeliest for rows without a vote", async () => {
  const files = ruleProject(["see you now", "buy you now"], ["HAM", "SPAM"], 'rule buy: SPAM if text has "buy"');
  expect(await likeliestOfFirst(files)).toEqual([0.5, 0.5]);
});

test("a class's name makes it likelier for a row with that word, unless it is a placeholder", async () => {
  const texts = ["no refund", "hello"];
  expect(await likeliestOfFirst(ruleProject(texts, ["YES", "NO"]))).toEqual([0.5, 0.5]);
  expect((await likeliestOfFirst(ruleProject(texts, ["other", "refund"])))[0]).toBeGreaterThan(0.9);
});

test("a row on which only meaning votes is not said to stand for all that share that vote", async () => {
  const config = { meaning: true, endModel: { encoder: "./encoder" } };
  const root = makeFolder({
    ...ruleProject(["song", "tune", "pills", "tablets"], ["song", "pills"], "", config),
    ...under("encoder", tinyEncoder({ song: [4, 0], tune: [3, 1], pills: [0, 4], tablets: [1, 3] })),
  });
  const { rows } = await lflensJson(root, "next", "--by", "uncertainty");
  expect(rows).toMatchObject(
    times(4, () => ({ reason: expect.stringMatching(/^By meaning, its likeliest class leads by \d+%\.$/) })),
  );
});
