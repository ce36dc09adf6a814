import seedrandom from "seedrandom";
import { describe, expect, test } from "vitest";
import { sum, toShares } from "../../../engine/analysis/math/arithmetic.ts";
import { oneHot } from "../../../engine/analysis/math/probability.ts";
import { attentionLoss, fitAttention } from "../../../engine/end-model/bags/attention.ts";
import { betterPooling } from "../../../engine/end-model/bags/choose-pooling.ts";
import { bagFolds } from "../../../engine/end-model/bags/labelled-bags.ts";
import { bagPrediction } from "../../../engine/end-model/bags/pooling.ts";
import { inferRowLabels, posterior, strayObjective } from "../../../engine/end-model/bags/row-labels.ts";
import { fitEndModel } from "../../../engine/end-model/fit.ts";
import { logistic } from "../../../engine/end-model/learners/logistic.ts";
import { trainingSetFrom, words } from "../../support/models/training-sets.ts";
import { times } from "../../support/models/votes.ts";

const closeTo = (...values) => values.map((value) => expect.closeTo(value, 6));

/** `truthOf` gives a row's topic from its bag's label and its place. Topics from `classCount` on belong to no class. */
function bagsOf({ count, size, classCount = 2, truthOf }, settings = {}) {
  const random = seedrandom("bags");
  const rows = times(count * size, (at) => {
    const label = Math.floor(at / size) % classCount;
    const truth = truthOf(label, at % size);
    return { input: { text: `${words(random, truth, 2, 6)} ${words(random, 9, 2, 40)}` }, label, truth };
  });
  const bags = times(count, (bag) => times(size, (at) => size * bag + at));
  return { rows, trainingSet: trainingSetFrom(rows, settings, { bags, classCount }) };
}

async function trained(shape, settings) {
  const { rows, trainingSet } = bagsOf(shape, settings);
  const { saved, tried, fromShare } = await fitEndModel(trainingSet, {});
  const predictions = await (await fromShare(1, {}))(trainingSet.inputs, {});
  const accuracy = rows.filter(({ truth }, at) => predictions[at].label === truth).length / rows.length;
  return { pooling: saved.pooling, tried, accuracy };
}

const ONE_ROW = { count: 40, size: 4, truthOf: (label, at) => (at === 0 ? label : 0) };
const MOST_ROWS = { count: 120, size: 4, truthOf: (label, at) => (at === 0 ? 1 - label : label) };

describe("the pooling", () => {
  test.for([
    ["any-row", ONE_ROW],
    ["weighted-mean", MOST_ROWS],
  ])("%s is chosen where it made the bags, and finds the rows' classes", async ([pooling, shape]) => {
    const result = await trained(shape);
    expect(result.pooling).toBe(pooling);
    expect(result.tried.filter(({ isKept }) => isKept)).toMatchObject([{ finding: expect.stringContaining(pooling) }]);
    // Copying each bag's label to its rows would get at most 75% right.
    expect(result.accuracy).toBeGreaterThan(0.9);
  });

  test("is the weighted mean with three classes", async () => {
    const truthOf = (label, at) => (at < 2 ? (label + at + 1) % 3 : label);
    const result = await trained({ count: 45, size: 6, classCount: 3, truthOf });
    expect(result.pooling).toBe("weighted-mean");
    expect(result.accuracy).toBeGreaterThan(0.9);
  });

  test.for([
    [MOST_ROWS, { pooling: "any-row" }, "any-row", "as lflens.json asks"],
    [{ ...ONE_ROW, count: 1 }, { pooling: "weighted-mean" }, "weighted-mean", "as lflens.json asks"],
    [{ ...MOST_ROWS, count: 8 }, {}, "any-row", "too few labelled bags"],
  ])("is not compared for %j with %j", async ([shape, settings, pooling, reason]) => {
    expect(await trained(shape, settings)).toMatchObject({
      pooling,
      tried: [{ finding: expect.stringContaining(reason), isKept: true }],
    });
  });

  test.for([
    [0.3, 0.4, "any-row"],
    [0.05, 0.01, "weighted-mean"],
    [0.4, 0.4, "weighted-mean"],
    [0.01, 0.01, "any-row"],
  ])("with Brier scores of %f for any row and %f for the mean is %s", ([anyRow, mean, pooling]) => {
    const scoreOf = (brier) => ({ byRow: times(10, () => -brier) });
    expect(betterPooling({ "any-row": scoreOf(anyRow), "weighted-mean": scoreOf(mean) }).pooling).toBe(pooling);
  });
});

test("each bag is held out once, together with its copy", () => {
  const inputs = times(24, (row) => ({ text: row % 2 ? "thanks" : `${Math.floor(row / 4)}` }));
  const bags = times(12, (bag) => ({ rows: [2 * bag + 1, 2 * bag], probabilities: [1, 0] }));
  const folds = bagFolds(bags, inputs);
  expect(folds.map(({ heldOut }) => heldOut.map((bag) => bags.indexOf(bag)))).toEqual([
    [0, 1, 10, 11],
    [2, 3],
    [4, 5],
    [6, 7],
    [8, 9],
  ]);
  for (const { training, heldOut } of folds) expect(training).toEqual(bags.filter((bag) => !heldOut.includes(bag)));
});

describe("attention", () => {
  test("weights the rows' probabilities", () => {
    // The rows give the second class 1/2 and 9/10, and the attention is 0 and ln 3, so the weights are 1/4 and 3/4.
    const logits = Float64Array.of(0, 0, 0, -Math.log(3), Math.log(3), Math.log(3) / 0.3);
    const loss = attentionLoss([{ rows: [0, 1], probabilities: [0, 1] }], 2);
    expect(loss.evaluate(loss.units, logits, logits.slice())).toBeCloseTo(-Math.log(0.5 / 4 + (3 * 0.9) / 4));
  });

  test("learns to pass over rows that say nothing", async () => {
    const { trainingSet } = bagsOf({ count: 60, size: 4, truthOf: (label, at) => (at === 0 ? label : 2) });
    const bags = trainingSet.bags.map((rows, at) => ({ rows, probabilities: oneHot(at % 2, 2) }));
    const trainer = await logistic.prepare(trainingSet.inputs, trainingSet, {});
    const attend = await fitAttention(bags.slice(10), 2, trainer, {});
    for (const { rows } of bags.slice(0, 10)) {
      const [telling, ...others] = attend(rows).weights;
      expect(telling).toBeGreaterThan(1.5 * Math.max(...others));
    }
  });
});

describe("the rows' labels", () => {
  const random = seedrandom("rows");
  const shares = () => Float64Array.from(toShares(times(3, random)));
  const randomBags = () =>
    times(6, (bag) => ({
      rows: times(1 + (bag % 3), (at) => 3 * bag + at),
      probabilities: shares(),
      predicted: times(1 + (bag % 3), shares),
    }));

  test("follow Bayes' rule", () => {
    // 0.8 · (0.2 · 0.5) against 0.2 · (0.8 + 0.2 · 0.5)
    expect([...posterior(Float64Array.of(0.8, 0.2), [0, 1], [0.5, 0.5], 0.2)]).toEqual(closeTo(8 / 26, 18 / 26));
  });

  test("add up to 1, and a row on its own has its bag's label", async () => {
    for (const bags of times(20, randomBags)) {
      const labels = await inferRowLabels(bags, {});
      for (const { probabilities } of labels) expect(sum(probabilities)).toBeCloseTo(1, 9);
      expect([...labels[0].probabilities]).toEqual(closeTo(...bags[0].probabilities));
    }
  });

  test("stay those of the bags where the predictions are unsure", async () => {
    const bags = times(90, (bag) => ({
      rows: times(5, (at) => 5 * bag + at),
      probabilities: oneHot(bag % 3, 3),
      predicted: times(5, () => Float64Array.from(toShares(shares(), 1))),
    }));
    for (const { row, probabilities } of await inferRowLabels(bags, {}))
      expect(probabilities[Math.floor(row / 5) % 3]).toBeGreaterThan(0.5);
  });

  test("are fitted with a gradient that matches finite differences", () => {
    const objective = strayObjective(randomBags());
    const point = Float64Array.from(times(5, () => 2 * random() - 1));
    const gradient = point.map(() => Number.NaN);
    objective(point, gradient);
    for (const index of point.keys()) {
      const at = (shift) => objective(point.with(index, point[index] + shift), gradient.slice());
      expect(gradient[index]).toBeCloseTo((at(1e-6) - at(-1e-6)) / 2e-6, 6);
    }
  });
});

describe("a bag's prediction", () => {
  const row = (chance, hasEvidence = true) => ({ probabilities: [1 - chance, chance], hasEvidence });
  const rows = [row(0.9, false), row(0.1), row(0.6), row(0.2)];

  test.for(["any-row", undefined])("with the pooling %s is that of its highest row with evidence", (pooling) => {
    expect(bagPrediction(rows, pooling, 1)).toBe(rows[2]);
    expect(bagPrediction(rows, pooling, 0)).toBe(rows[1]);
  });

  test("with the weighted mean is the mean of its rows with evidence", () => {
    const { label, probabilities } = bagPrediction(rows, "weighted-mean");
    expect([label, ...probabilities]).toEqual([0, ...closeTo(0.7, 0.3)]);
    expect(bagPrediction([rows[0], rows[0]], "weighted-mean").hasEvidence).toBe(false);
  });
});
