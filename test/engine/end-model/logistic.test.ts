import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { minimise } from "../../../engine/analysis/math/lbfgs.ts";
import { mostProbable, oneHot } from "../../../engine/analysis/math/probability.ts";
import { ascendDual } from "../../../engine/end-model/learners/linear/dual-ascent.ts";
import { linearObjective } from "../../../engine/end-model/learners/linear/fit.ts";
import { logistic } from "../../../engine/end-model/learners/logistic.ts";
import { crossEntropy } from "../../../engine/end-model/loss.ts";
import { settingsSchema } from "../../../engine/end-model/settings.ts";

const range = (count) => Array.from({ length: count }, (_, index) => index);
const asInput = (value) => (typeof value === "string" ? { text: value } : value);

/** `examples` has each class's rows. Each is used twice, since a word pair or n-gram seen once is no feature. */
async function train(examples, options = {}) {
  const context = { classCount: examples.length, settings: settingsSchema.parse({}) };
  const rows = examples.flatMap((own, label) => [...own, ...own].map((value) => ({ input: asInput(value), label })));
  const trainer = await logistic.prepare(
    rows.map(({ input }) => input),
    context,
    {},
  );
  const loss = crossEntropy(rows.map(({ label }, row) => ({ row, probabilities: oneHot(label, examples.length) })));
  const fit = await trainer.fit(loss, options, {});
  const predict = logistic.load(JSON.parse(JSON.stringify(fit.save())), context);
  const chances = async (values) => (await predict(values.map(asInput), {})).map(({ probabilities }) => probabilities);
  return { trainer, loss, fit, chances };
}

const ages = (from, to) => range(to - from).map((step) => ({ age: from + step + 0.5 }));

test.each([
  ["words, in any case", ["bad food"], ["good food"], "bad service", "GOOD service"],
  ["word pairs", ["dog bites man"], ["man bites dog"], "a dog bites", "a man bites"],
  ["parts of words", ["disgusting"], ["wonderful"], "disgusted", "wonderfully"],
  ["the shape of numbers", ["call at 9:30"], ["call at 08001234"], "7:15", "09995678"],
  ["Chinese", ["味道很难吃"], ["味道很好吃"], "这家难吃", "这家好吃"],
  ["Hindi", ["खाना बुरा"], ["खाना अच्छा"], "बहुत बुरा", "बहुत अच्छा"],
  ["numbers, despite an outlier", ages(0, 60), [...ages(60, 120), { age: 1e300 }], { age: -5 }, { age: 130 }],
  ["a band of numbers", [...ages(0, 20), ...ages(80, 100)], ages(20, 80), { age: 95 }, { age: 50 }],
  ["empty cells", ages(0, 5), [{ age: null }], { age: 2 }, { age: null }],
  ["booleans", [{ paid: false }], [{ paid: true }], { paid: false }, { paid: true }],
  ["categories", [{ hue: "red" }], [{ hue: "blue" }], { hue: "red" }, { hue: "blue" }],
  ["codes in arrays", [{ x: [7, 1] }, { x: [7, 3] }], [{ x: [7, 2] }], { x: [8, 3] }, { x: [8, 2] }],
  ["tags in any place", [{ tags: ["old"] }], [{ tags: ["new"] }], { tags: ["x", "old"] }, { tags: ["x", "new"] }],
  ["objects", [{ by: { bot: false } }], [{ by: { bot: true } }], { by: { bot: false } }, { by: { bot: true } }],
  [
    "a second column of text",
    [{ text: "hi", title: "minutes of our meeting" }],
    [{ text: "hi", title: "you won a prize" }],
    { text: "hi", title: "the minutes" },
    { text: "hi", title: "a big prize" },
  ],
])("logistic learns from %s", async (_, noes, yeses, no, yes) => {
  const [ofNo, ofYes] = await (await train([noes, yeses])).chances([no, yes]);
  expect(ofNo[1]).toBeLessThan(0.4);
  expect(ofYes[1]).toBeGreaterThan(0.6);
});

test("logistic is less sure under a stronger penalty", async () => {
  const chance = async (l2) => (await (await train([["bad"], ["good"]], { l2 })).chances(["good"]))[0][1];
  expect(await chance(10)).toBeLessThan((await chance(0.1)) - 0.2);
});

test("a fit that starts from a finished one takes fewer steps", async () => {
  const { trainer, loss, fit } = await train([ages(0, 30), ages(30, 60)]);
  const steps = async (start) => {
    let count = 0;
    await trainer.fit(loss, { start }, { report: () => count++ });
    return count;
  };
  expect(await steps(fit)).toBeLessThan((await steps()) / 2);
});

test("the strongest features have readable names", async () => {
  const rows = (text, hue) => [{ text: `${text} food`, hue }];
  const { fit } = await train([rows("bad", "red"), rows("good", "blue")]);
  expect(fit.strongest(3).map((features) => features.map(({ name }) => name).sort())).toEqual([
    ["bad", "bad food", "hue = red"],
    ["good", "good food", "hue = blue"],
  ]);
});

test("runs of letters are not among the strongest features", async () => {
  const rows = (word) => [{ text: word }, { text: `${word}s` }];
  const { fit } = await train([rows("wordpress"), rows("oracle")]);
  expect(
    fit
      .strongest(10)[1]
      .map(({ name }) => name)
      .sort(),
  ).toEqual(["oracle", "oracles"]);
});

test("with many classes and words, features share weights and are learned in batches", async () => {
  const random = seedrandom("classes");
  const word = () =>
    range(7)
      .map(() => String.fromCharCode(97 + random() * 26))
      .join("");
  const names = range(300).map(word);
  const { chances, fit } = await train(names.map((name) => [`${name} ${range(45).map(word).join(" ")}`]));
  expect(fit.strongest).toBeUndefined();
  const right = (await chances(names)).filter((each, label) => mostProbable(each) === label);
  expect(right.length).toBeGreaterThan(250);
});

test("the logistic gradient matches finite differences", () => {
  const random = seedrandom("gradient");
  const vectors = [
    { indices: [0, 1], values: [0.6, 0.8] },
    { indices: [1], values: [1] },
  ];
  const targets = [
    [0.2, 0.3, 0.5],
    [1, 0, 0],
  ].map((probabilities, row) => ({ row, probabilities }));
  const loss = linearObjective(vectors, crossEntropy(targets), 3, 0.7);
  const point = Float64Array.from({ length: 9 }, () => random() - 0.5);
  const gradient = new Float64Array(9);
  loss(point, gradient);
  for (const index of point.keys()) {
    const at = (shift) => loss(point.with(index, point[index] + shift), new Float64Array(9));
    expect(gradient[index]).toBeCloseTo((at(1e-6) - at(-1e-6)) / 2e-6, 6);
  }
});

test.each([
  ["a strong penalty", 5, 1],
  ["the usual penalty", 1, 1],
  ["a weak penalty", 0.02, 1],
  ["a rare class whose rows weigh much more", 1, 30],
])("dual ascent comes near the minimum under %s", async (_, l2, rareWeight) => {
  const random = seedrandom("dual");
  // The rows are sorted by class, and their labels are noisy.
  const labels = range(3000).map((row) => Number(row >= 100) + Number(row >= 700));
  const vectors = labels.map((label) => ({
    indices: Uint32Array.from(range(4), (part) => 50 * part + 10 * label + Math.floor(30 * random())),
    values: new Float32Array(4).fill(0.5),
  }));
  const targets = labels.map((label, row) => ({
    row,
    probabilities: oneHot(random() < 0.9 ? label : 2, 3).map((share) => 0.02 + 0.94 * share),
    weight: label === 0 ? rareWeight : 1,
  }));
  const objective = linearObjective(vectors, crossEntropy(targets), 3, l2);
  const lossAt = (weights) => objective(weights, new Float64Array(weights.length));
  const found = await ascendDual(vectors, targets, { features: 200, classCount: 3 }, l2, {});
  expect(lossAt(found) / lossAt(minimise(objective, found.length, 500))).toBeLessThan(1.01);
});
