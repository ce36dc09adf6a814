import seedrandom from "seedrandom";
import { describe, expect, test } from "vitest";
import { labelModels } from "../../engine/label-model/index.ts";
import { voteAnswers } from "../../engine/project/answers.ts";
import { snapshotOf } from "../support/engine.ts";
import { toJsonLines } from "../support/folders.ts";

/** Two classes, and sources that each vote on 70% of the rows with the given accuracy. */
function drawRows(accuracies, count) {
  const random = seedrandom("rows");
  return Array.from({ length: count }, (_, row) => ({
    truth: row % 2,
    ...Object.fromEntries(
      accuracies.map((accuracy, lf) => [`s${lf}`, random() > 0.7 ? -1 : random() < accuracy ? row % 2 : 1 - (row % 2)]),
    ),
  }));
}

async function fitted(labelModel, rows, voteColumns = Object.keys(rows[0]).filter((key) => /^s\d/.test(key))) {
  const snapshot = await snapshotOf({
    "lflens.json": { corpus: "a.jsonl", classes: ["A", "B"], voteColumns, labelModel },
    "a.jsonl": toJsonLines(rows),
  });
  const answers = rows.map((_, row) => voteAnswers(snapshot)(row));
  return {
    answers,
    accuracies: Object.fromEntries(snapshot.lfs.map(({ name, learnedAccuracy }) => [name, learnedAccuracy])),
    score:
      answers.reduce((sum, { label }, row) => sum + (label === null ? 0.5 : Number(label === rows[row].truth)), 0) /
      rows.length,
  };
}

describe.each(Object.keys(labelModels))("the %s label model", (name) => {
  test("follows agreeing votes, and gives no label without votes or on a tie", async () => {
    const { answers } = await fitted(
      name,
      [
        [0, 0],
        [1, 1],
        [0, 1],
        [1, 0],
        [-1, -1],
      ].map(([s0, s1]) => ({ s0, s1 })),
    );
    expect(answers.map(({ label, source }) => [label, source])).toEqual([
      [0, "votes"],
      [1, "votes"],
      [null, "votes"],
      [null, "votes"],
      [null, null],
    ]);
    expect([...answers[4].probabilities]).toEqual([0.5, 0.5]);
  });

  test("ranks sources by their accuracy, without gold", async () => {
    const { s0, s1, s2 } = (await fitted(name, drawRows([0.95, 0.75, 0.55, 0.8], 2000))).accuracies;
    expect(s0.value).toBeGreaterThan(s1.value);
    expect(s1.value).toBeGreaterThan(s2.value);
    expect([s0.low < s0.value, s0.value < s0.high]).toEqual([true, true]);
  });

  test("says nothing of a source that meets no other, until there is gold", async () => {
    const rows = [
      { s0: 0, s1: -1 },
      { s0: -1, s1: 1, label: "B" },
    ];
    const { s0, s1 } = (await fitted(name, rows)).accuracies;
    expect(s0).toBeNull();
    expect(s1.value).toBeCloseTo(3.25 / 4);
  });

  test("gives the same for rows and sources in another order", async () => {
    const rows = drawRows([0.9, 0.7, 0.6], 300);
    const [forward, backward] = [await fitted(name, rows), await fitted(name, rows.toReversed(), ["s2", "s0", "s1"])];
    expect(backward.accuracies).toEqual(forward.accuracies);
    expect(backward.answers.toReversed()).toEqual(forward.answers);
  });

  test("stays finite and right with a thousand sources", async () => {
    const { answers, score } = await fitted(name, drawRows(new Array(1000).fill(0.8), 20));
    expect(score).toBe(1);
    for (const { probabilities } of answers) expect(probabilities[0] + probabilities[1]).toBeCloseTo(1);
  });
});

test("auto recovers accuracies from votes alone, and beats majority vote by it", async () => {
  const truths = [0.95, 0.6, 0.6, 0.6, 0.8];
  const rows = drawRows(truths, 4000);
  const [auto, majority] = [await fitted("auto", rows), await fitted("majority", rows)];
  for (const [lf, truth] of truths.entries())
    expect(Math.abs(auto.accuracies[`s${lf}`].value - truth)).toBeLessThan(0.06);
  expect(auto.score).toBeGreaterThan(majority.score + 0.04);
});

test("auto doesn't let a class with many broad one-class LFs swallow the other", async () => {
  const random = seedrandom("broad");
  const rows = Array.from({ length: 2000 }, (_, row) => {
    const truth = row % 2;
    const flag = (vote, whenRight, whenWrong) => (random() < (truth === vote ? whenRight : whenWrong) ? vote : -1);
    return { truth, s0: flag(0, 0.6, 0.3), s1: flag(0, 0.6, 0.3), s2: flag(0, 0.6, 0.3), s3: flag(1, 0.7, 0.03) };
  });
  expect((await fitted("auto", rows)).score).toBeGreaterThan((await fitted("majority", rows)).score);
});
