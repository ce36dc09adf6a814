import { describe, expect, test } from "vitest";
import {
  drawRows,
  EVEN,
  evenly,
  fitted,
  keeping,
  mean,
  RULES,
  rule,
  times,
  trueAccuracy,
  withGold,
  worker,
} from "../../support/models/votes.ts";

/** One rule for each class, which finds 40% of its class and is right on `precision` of its votes. */
const rulesFor = (classCount, precision) =>
  times(classCount, (lf) => rule(lf, 0.4, (0.4 * (1 - precision)) / precision / (classCount - 1)));

/** An LF that repeats an earlier one on half of the rows, so that the two err together. */
const halfLike = (earlier, lf) => (row) => (row.random() < 0.5 ? row.votes[earlier] : lf(row));

const shareRight = (rows, labels, isCounted = (_) => true) =>
  mean(rows.flatMap((row, index) => (isCounted(row) ? [Number(labels[index] === row.truth)] : [])));

describe("a specific rule inside a general one", () => {
  test.each([2, 5, 40])("wins there among %i classes, and is not called wrong", async (classCount) => {
    const isException = ({ truth, index }) => truth === 1 && index % 8 === 0;
    const rows = drawRows(100 * classCount + 1000, evenly(classCount), [
      (row) => (isException(row) ? 1 : -1),
      (row) => (isException(row) ? 0 : rule(0, 0.5, 0.01 / classCount)(row)),
      ...rulesFor(classCount, 0.9).slice(2),
    ]);
    const { labels, accuracies, reported, summary } = await fitted(rows, { classCount });
    expect(shareRight(rows, labels, ({ votes }) => votes[0] >= 0)).toBeGreaterThan(0.9);
    expect(accuracies[0].value).toBeGreaterThan(0.65);
    expect(reported("worse-than-chance")).toEqual([]);
    expect(summary).toContain("some rules are exceptions to others");
  });

  test("is no exception where two rules for the other class take in its rows", async () => {
    const rows = drawRows(2000, EVEN, [
      rule(0, 0.9, 0.05),
      rule(0, 0.9, 0.05),
      rule(1, 0.6, 0.05),
      rule(1, 0.1, 0),
      (row) => (rule(0, 0.2, 0)(row) < 0 ? -1 : 1),
    ]);
    const { labels, reported } = await fitted(rows);
    expect(shareRight(rows, labels, ({ votes }) => votes[4] >= 0)).toBeGreaterThan(0.9);
    expect(reported("worse-than-chance")).toMatchObject([{ lfs: ["votes[4]"] }]);
    // Without gold, the votes can't show which side is wrong.
    expect(reported("worse-than-chance")[0].message).toMatch(
      /goes against other LFs, above all "votes\[[01]\]", so either it or they are wrong.*Label some of its rows/,
    );
  });
});

describe("a rare class", () => {
  /** The F1 of class 1 over the rows with a vote. A tie counts as half a label. */
  async function f1(rows, config) {
    const { labels } = await fitted(rows, config);
    let [found, total] = [0, 0];
    for (const [index, { votes, truth }] of rows.entries()) {
      if (votes.every((vote) => vote < 0)) continue;
      const called = labels[index] === null ? 0.5 * Number(votes.includes(1)) : Number(labels[index] === 1);
      found += truth === 1 ? 2 * called : 0;
      total += called + Number(truth === 1);
    }
    return found / total;
  }

  const [common, rare] = [rule(0, 0.5, 0.1), rule(1, 0.5, 0.05)];
  const related = [common, halfLike(0, common), halfLike(0, common), rare, halfLike(3, rare), halfLike(3, rare)];
  test.each([
    ["rules that err together", [0.95, 0.05], related, {}],
    ["rules that err together, and `positive`", [0.95, 0.05], related, { positive: "c1" }],
    ["one rule", [0.95, 0.05], [common, common, rare], {}],
    ["three classes", [0.5, 0.04, 0.46], times(3, (lf) => rule(lf, 0.5, 0.03)), { classCount: 3 }],
    [
      "independent, weak rules",
      [0.95, 0.05],
      [...times(4, () => common), ...times(2, () => rule(1, 0.4, 0.08))],
      { positive: "c1" },
    ],
  ])("stays within 5 points of majority vote in F1, with %s", async (_, balance, lfs, config) => {
    const rows = drawRows(4000, balance, lfs);
    expect(await f1(rows, config)).toBeGreaterThan((await f1(rows, { ...config, labelModel: "majority" })) - 0.05);
  });
});

describe.each([2, 6, 20, 77])("a classifier among rules for %i classes", (classCount) => {
  const config = { classCount };
  const withClassifier = (classifier, precision) => {
    const rules = [...rulesFor(classCount, precision), ...rulesFor(classCount, precision).slice(0, 4)];
    return drawRows(2000, evenly(classCount), [classifier, ...rules]);
  };
  const hasRuleVote = ({ votes }) => votes.slice(1).some((vote) => vote >= 0);

  test("outweighs weak rules if it is perfect", async () => {
    const rows = withClassifier(worker(1), 0.7);
    const { score, accuracies } = await fitted(rows, config);
    expect(score).toBeGreaterThan(0.99);
    expect(accuracies[0].value).toBeGreaterThan(0.9);
    expect(mean(accuracies.slice(1).map(({ value }, lf) => Math.abs(value - trueAccuracy(rows, lf + 1))))).toBeLessThan(
      0.07,
    );
  });

  test("costs good rules nothing if it answers at random", async () => {
    const rows = withClassifier(worker(1 / classCount), 0.9);
    const rulesAlone = await fitted(keeping(rows, [...rows[0].votes.keys()].slice(1)), config);
    const { labels, accuracies } = await fitted(rows, config);
    expect(shareRight(rows, labels, hasRuleVote)).toBeGreaterThan(
      shareRight(rows, rulesAlone.labels, hasRuleVote) - 0.02,
    );
    expect(accuracies[0].low).toBeLessThan(1 / classCount + 0.01);
  });
});

describe("a classifier", () => {
  test("outweighs rules that err together", async () => {
    const [first, second] = [rule(0, 0.4, 0.15), rule(1, 0.4, 0.15)];
    const lfs = [first, halfLike(0, first), halfLike(0, first), second, halfLike(3, second), halfLike(3, second)];
    expect((await fitted(drawRows(3000, EVEN, [...lfs, worker(1)]))).score).toBeGreaterThan(0.99);
  });

  test("is shown to be strong by a little gold, where the rules are too poor to show it", async () => {
    const rows = drawRows(2000, evenly(6), [worker(1), ...rulesFor(6, 0.4).slice(0, 3)]);
    expect((await fitted(withGold(rows, 30), { classCount: 6 })).score).toBeGreaterThan(0.99);
  });

  test("that has answered a sample shows which rule is poor on the other rows too", async () => {
    const rows = drawRows(4000, EVEN, [rule(0, 0.5, 0.03), rule(1, 0.5, 0.3), rule(1, 0.2, 0.01), worker(1, 0.1)]);
    const { labels, accuracies } = await fitted(rows);
    expect(shareRight(rows, labels, ({ votes }) => votes[3] >= 0)).toBeGreaterThan(0.98);
    expect(Math.abs(accuracies[1].value - trueAccuracy(rows, 1))).toBeLessThan(0.05);
  });

  test("that votes only on uncovered rows labels those, and changes no other", async () => {
    const whereUncovered = (row) => (row.votes.some((vote) => vote >= 0) ? -1 : worker(0.6)(row));
    const rows = drawRows(2000, EVEN, [...RULES, whereUncovered]);
    const [{ labels, accuracies }, rulesAlone] = [await fitted(rows), await fitted(keeping(rows, [...RULES.keys()]))];
    expect(labels).toEqual(rows.map(({ votes }, row) => (votes[6] >= 0 ? votes[6] : rulesAlone.labels[row])));
    expect(accuracies[6]).toBeNull();
  });
});
