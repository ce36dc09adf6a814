import seedrandom from "seedrandom";
import { describe, expect, test } from "vitest";
import { sum, toShares } from "../../../engine/analysis/math/arithmetic.ts";
import { oneHot } from "../../../engine/analysis/math/probability.ts";
import { InputError } from "../../../engine/core/problem.ts";
import { blend, smoothMaximumLoss } from "../../../engine/end-model/bags/any-row.ts";
import { attentionLoss } from "../../../engine/end-model/bags/attention.ts";
import { crossEntropy } from "../../../engine/end-model/loss.ts";
import { entropyLoss } from "../../../engine/end-model/strategies/entropy.ts";
import { semiSupervised, strategyFor } from "../../../engine/end-model/strategies/index.ts";
import { nearestNeighbours } from "../../../engine/end-model/strategies/neighbours.ts";
import { normalisedLoss } from "../../../engine/end-model/strategies/normalised.ts";
import { positiveUnlabelledLoss } from "../../../engine/end-model/strategies/positive-unlabelled.ts";
import { compareWithPlain, normal, targetsOf, trainingSetFrom, words } from "../../support/models/training-sets.ts";
import { times } from "../../support/models/votes.ts";

function expectGain({ strategy, plain }, least, gain) {
  expect(strategy).toBeGreaterThan(least);
  expect(strategy).toBeGreaterThan(plain + gain);
}

/** Only the first rows keep their labels. */
const withFew = (count, rows) => rows.map((row, at) => (at < count ? { ...row, label: row.truth } : row));

describe("each strategy beats plain cross-entropy:", () => {
  test("a normalised loss, with 40% of labels flipped", async () => {
    const random = seedrandom("flipped");
    const make = (at) => {
      const truth = at % 2;
      const input = {
        clues: times(4, () => words(random, truth, 1, 2)),
        others: times(8, () => words(random, 2, 1, 12)),
      };
      return { input, truth, label: random() < 0.4 ? 1 - truth : truth };
    };
    const trainingSet = trainingSetFrom(times(1500, make), { loss: "normalised", l2: 1 });
    expectGain(await compareWithPlain(trainingSet, times(400, make)), 0.85, 0.08);
  });

  test("positive-unlabelled risk, with a fifth of one class labelled", async () => {
    const random = seedrandom("positive");
    const make = () => {
      const truth = Number(random() >= 0.3);
      const input = { text: `${words(random, truth, 4, 15)} ${words(random, 2, 4, 30)}` };
      return { input, truth, label: truth === 0 && random() < 0.2 ? 0 : undefined };
    };
    const rows = times(600, make);
    const trainingSet = trainingSetFrom(rows, { loss: "positive-unlabelled" }, { classBalance: [0.3, 0.7] });
    const restAsNegative = rows.map(({ label = 1 }, row) => ({ row, probabilities: oneHot(label, 2) }));
    expectGain(await compareWithPlain(trainingSet, times(400, make), restAsNegative), 0.93, 0.15);
  });

  test("multiple-instance learning, on rows, where one row in five makes a bag positive", async () => {
    const random = seedrandom("bags");
    const make = (truth) => ({ input: { text: `${words(random, truth, 2, 6)} ${words(random, 2, 4, 40)}` }, truth });
    const bags = times(120, (bag) => times(5, (at) => 5 * bag + at));
    const rows = bags.flatMap((_, bag) => times(5, (at) => ({ ...make(at === 3 ? bag % 2 : 0), label: bag % 2 })));
    const newRows = times(400, (at) => make(at % 2));
    expectGain(await compareWithPlain(trainingSetFrom(rows, {}, { bags }), newRows), 0.95, 0.08);
  });

  test("EM, where each class draws its words from a topic", async () => {
    const random = seedrandom("topics");
    const make = (at) => ({
      input: { text: `${words(random, at % 3, 5, 40)} ${words(random, 3, 4, 40)}` },
      truth: at % 3,
    });
    const trainingSet = trainingSetFrom(withFew(12, times(450, make)), { unlabelled: "em" }, { classCount: 3 });
    expectGain(await compareWithPlain(trainingSet, times(300, make)), 0.95, 0.1);
  });

  test("EM, where each class is a cloud of numbers", async () => {
    const random = seedrandom("clouds");
    const make = (at) => ({ input: { x: times(40, () => 0.7 * (at % 2) + normal(random)) }, truth: at % 2 });
    const trainingSet = trainingSetFrom(withFew(4, times(400, make)), { unlabelled: "em" });
    expectGain(await compareWithPlain(trainingSet, times(300, make)), 0.95, 0.05);
  });

  test("propagation, where each class is a chain of rows that share words with their neighbours", async () => {
    const random = seedrandom("chains");
    const make = (at) => {
      const start = at < 2 ? 0 : Math.floor(random() * 25);
      const text = times(6, (step) => words(random, 100 * (at % 2) + start + step, 1, 1)).join(" ");
      return { input: { text: `${text} ${words(random, 500, 2, 50)}` }, truth: at % 2 };
    };
    const trainingSet = trainingSetFrom(withFew(2, times(200, make)), { unlabelled: "propagation" });
    expectGain(await compareWithPlain(trainingSet, times(300, make).slice(2)), 0.9, 0.15);
  });

  test("an entropy penalty, where a gap parts the classes", async () => {
    const random = seedrandom("gap");
    const make = (at) => ({ input: { x: times(40, () => 0.7 * (at % 2) + normal(random)) }, truth: at % 2 });
    const trainingSet = trainingSetFrom(withFew(4, times(400, make)), { unlabelled: "entropy" });
    expectGain(await compareWithPlain(trainingSet, times(300, make)), 0.93, 0.05);
  });

  test.for([
    ["two columns", [["title"], ["body"]]],
    ["random halves", undefined],
  ])("co-training on %s, each enough to tell the class", async ([, views]) => {
    const random = seedrandom("views");
    const make = (at) => ({
      input: { title: words(random, at % 2, 3, 50), body: words(random, 2 + (at % 2), 3, 50) },
      truth: at % 2,
    });
    const trainingSet = trainingSetFrom(withFew(6, times(500, make)), { unlabelled: "co-training" }, { views });
    expectGain(await compareWithPlain(trainingSet, times(300, make)), 0.95, 0.1);
  });
});

test("a normalised loss doesn't give up a rare class under a strong penalty", async () => {
  const random = seedrandom("rare");
  const make = (at) => {
    const truth = Number(at % 6 === 0);
    return { input: { text: `${words(random, truth, 3, 8)} ${words(random, 2, 4, 30)}` }, truth, label: truth };
  };
  const trainingSet = trainingSetFrom(times(300, make), { loss: "normalised", l2: 6 });
  const rare = times(100, () => make(0));
  expect((await compareWithPlain(trainingSet, rare)).strategy).toBeGreaterThan(0.5);
});

test("landmarks let bags be told by a row in the middle of the others", async () => {
  const random = seedrandom("middle");
  const make = (truth) => {
    const [angle, radius] = [2 * Math.PI * random(), truth ? 0.5 * random() : 1 + random()];
    return { input: { x: radius * Math.cos(angle), y: radius * Math.sin(angle) }, truth };
  };
  const bags = times(60, (bag) => times(3, (at) => 3 * bag + at));
  const rows = bags.flatMap((_, bag) => times(3, (at) => ({ ...make(at === 1 ? bag % 2 : 0), label: bag % 2 })));
  const newRows = times(300, (at) => make(at % 2));
  const [near, flat] = [100, 0].map((landmarks) =>
    compareWithPlain(trainingSetFrom(rows, { landmarks }, { bags }), newRows),
  );
  expectGain({ strategy: (await near).strategy, plain: (await flat).strategy }, 0.95, 0.02);
});

describe("losses", () => {
  const random = seedrandom("losses");
  const soft = (classCount) => (row) => ({
    row,
    probabilities: toShares(times(classCount, random)),
    weight: 2 * random(),
  });
  const known = { rowCount: 6, positive: 0, positives: new Set([1, 4]), negatives: new Set([2]) };
  const twoBags = [
    [4, 0, 2],
    [1, 3],
  ];

  const ofBags = (sharpness) => smoothMaximumLoss(twoBags, crossEntropy([4, 1].map(soft(2))), 0, sharpness);

  test.for([
    ["normalised", normalisedLoss(times(4, soft(3))), 3],
    ["positive-unlabelled", positiveUnlabelledLoss({ ...known, share: 0.4 }), 2],
    ["positive-unlabelled, near zero", positiveUnlabelledLoss({ ...known, share: 0.8 }), 2],
    ["bag", blend(ofBags(0.25), 0.2, ofBags(3)), 2],
    [
      "attention",
      attentionLoss(
        twoBags.map((rows) => ({ rows, probabilities: toShares(times(3, random)) })),
        3,
      ),
      4,
    ],
    ["entropy", entropyLoss(crossEntropy([3, 1].map(soft(3))), [0, 2, 4], [0.2, 0.3, 0.5], 0.7), 3],
  ])("the %s gradient matches finite differences", ([, loss, classCount]) => {
    const units = loss.units.toReversed();
    const logits = Float64Array.from(times(units.flat().length * classCount, () => 2 * random() - 1));
    const gradient = logits.map(() => Number.NaN);
    loss.evaluate(units, logits, gradient);
    for (const index of logits.keys()) {
      const at = (shift) => loss.evaluate(units, logits.with(index, logits[index] + shift), gradient.slice());
      expect(gradient[index]).toBeCloseTo((at(1e-6) - at(-1e-6)) / 2e-6, 6);
    }
    const far = logits.map((logit) => 1e4 * logit);
    expect([loss.evaluate(units, far, gradient), ...gradient].every(Number.isFinite)).toBe(true);
  });

  test("the normalised loss has the same sum over classes for any prediction", () => {
    const sums = times(5, () => {
      const logits = Float64Array.from(times(3, () => 5 * normal(random)));
      const lossIf = (label) =>
        normalisedLoss([{ row: 0, probabilities: oneHot(label, 3) }]).evaluate([[0]], logits, logits.slice());
      return sum(times(3, lossIf));
    });
    for (const total of sums) expect(total).toBeCloseTo(1.5 * Math.log(3) + 3);
  });

  test("the positive-unlabelled risk stays above zero where the labelled rows are learned by heart", () => {
    const loss = positiveUnlabelledLoss({ ...known, share: 0.8 });
    const logits = Float64Array.from(loss.units.flatMap(([row]) => [known.positives.has(row) ? 30 : -30, 0]));
    const risk = loss.evaluate(loss.units, logits, logits.slice());
    expect(risk).toBeGreaterThanOrEqual(0);
    expect(risk).toBeLessThan(1e-6);
  });
});

test("nearly all true neighbours are found, without comparing every pair", async () => {
  const random = seedrandom("neighbours");
  const points = times(6000, () => times(4, random));
  let looks = 0;
  const vectors = points.map((values) => ({
    indices: [0, 1, 2, 3],
    get values() {
      looks++;
      return values;
    },
  }));
  const found = await nearestNeighbours(vectors, 5, 0, {});
  const right = times(40, (point) => {
    const distances = points.map((other) => Math.hypot(...other.map((value, at) => value - points[point][at])));
    const nearest = [...points.keys()].sort((a, b) => distances[a] - distances[b]).slice(1, 6);
    return nearest.filter((other) => found[point].includes(other)).length;
  });
  expect(sum(right) / 200).toBeGreaterThan(0.95);
  expect(looks).toBeLessThan(points.length ** 2 / 10);
});

describe("settings", () => {
  const rows = ["good", "bad", ""].map((text, at) => ({ input: { text }, truth: at % 2, label: at % 2 }));
  const PU = { loss: "positive-unlabelled" };

  test("that ask for nothing give no strategy", () => {
    expect(strategyFor(trainingSetFrom(rows, {}))).toBeUndefined();
    expect(strategyFor(trainingSetFrom(rows, { unlabelled: "none" }))).toBeUndefined();
  });

  test.for([
    [PU, {}, 'Add "classBalance"'],
    [PU, { classCount: 3, classBalance: [0.2, 0.3, 0.5] }, "needs two classes"],
    [{ ...PU, unlabelled: "em" }, {}, "can't go together"],
    [{ loss: "normalised" }, { bags: [[0, 1, 2]] }, "can't go together"],
    [{ pooling: "any-row" }, { bags: [[0, 1, 2]], classCount: 3 }, "needs two classes"],
    [{ pooling: "weighted-mean" }, {}, "Only bags"],
    [{ unlabelled: "em", views: [["a"], ["b"]] }, {}, "Only co-training"],
  ])("%j with %j are refused", ([settings, more, message]) => {
    const choose = () => strategyFor(trainingSetFrom(rows, settings, more));
    expect(choose).toThrow(InputError);
    expect(choose).toThrow(message);
  });

  test.for(["em", "propagation", "co-training"])("%s says that it needs fixed features", async (unlabelled) => {
    const trainingSet = trainingSetFrom(rows, { unlabelled });
    await expect(strategyFor(trainingSet).fit(trainingSet, targetsOf(trainingSet), {}, {}, {})).rejects.toThrow(
      "needs features",
    );
  });

  test.for(Object.keys(semiSupervised))("%s equals plain training where every row has a label", async (unlabelled) => {
    const { strategy, plain } = await compareWithPlain(trainingSetFrom(rows, { unlabelled }), rows);
    expect([strategy, plain]).toEqual([1, 1]);
  });
});
