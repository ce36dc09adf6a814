import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { mostProbable, oneHot } from "../../../engine/analysis/math/probability.ts";
import { fitEndModel } from "../../../engine/end-model/fit.ts";
import { loadClassifier } from "../../../engine/end-model/saved.ts";
import { settingsSchema } from "../../../engine/end-model/settings.ts";
import { subsample } from "../../../engine/end-model/subsample.ts";
import { times } from "../../support/models/votes.ts";

const shareOf = (items, holds) => items.filter(holds).length / items.length;
const gold = (label) => ({ probabilities: oneHot(label, 2), label, source: "gold" });
const votes = (chance) => ({ probabilities: [1 - chance, chance], label: Number(chance > 0.5), source: "votes" });

function trainingSetOf(rows, { settings = {}, ...rest } = {}) {
  return {
    classCount: 2,
    prior: [0.5, 0.5],
    settings: settingsSchema.parse(settings),
    inputs: rows.map(({ input }) => input),
    targets: rows.map(({ target }) => target ?? null),
    ...rest,
  };
}

async function trained(rows, options) {
  const trainingSet = trainingSetOf(rows, options);
  const result = await fitEndModel(trainingSet, {});
  const loaded = loadClassifier(JSON.parse(JSON.stringify(result.saved)), trainingSet);
  const classify = (others, classifier = loaded) =>
    classifier(
      others.map(({ input }) => input),
      {},
    );
  const accuracy = async (others, classifier) =>
    shareOf(await classify(others, classifier), ({ label }, row) => label === others[row].label);
  return { ...result, classify, accuracy, trial: (name) => result.tried.find(({ finding }) => name.test(finding)) };
}

/** Texts of `length` words. Each is one of its class's `words` with the chance `purity`, and else one of the other's. */
function writer(seed, { words, length, purity = 1 }) {
  const random = seedrandom(seed);
  const word = (label) => String.fromCodePoint(0x4e00 + 1000 * label + Math.floor(random() * words));
  const row = (label) => ({
    label,
    input: { text: times(length, () => word(random() < purity ? label : 1 - label)).join("") },
  });
  return { random, row };
}

test("the noise-aware loss beats training on rounded majority votes", async () => {
  const { random, row } = writer("noise", { words: 60, length: 3 });
  // Every row has one vote. A quarter have it from an LF that is right 95% of the time, the rest from one at 55%.
  const rows = times(400, (index) => {
    const [each, accuracy] = [row(index % 2), random() < 0.25 ? 0.95 : 0.55];
    const vote = random() < accuracy ? each.label : 1 - each.label;
    return { ...each, vote, target: votes(vote ? accuracy : 1 - accuracy) };
  });
  const rounded = rows.map((each) => ({ ...each, target: votes(each.vote) }));
  const unseen = times(500, (index) => row(index % 2));
  expect(await (await trained(rows)).accuracy(unseen)).toBeGreaterThan(
    (await (await trained(rounded)).accuracy(unseen)) + 0.05,
  );
});

test("a class isn't favoured for having more votes", async () => {
  const { row } = writer("effort", { words: 30, length: 5, purity: 0.75 });
  const rows = times(300, (index) => row(Number(index % 10 > 0))).map((each) => ({
    ...each,
    target: votes(each.label ? 0.9 : 0.1),
  }));
  const predictions = await (await trained(rows)).classify(times(400, (index) => row(index % 2)));
  expect(shareOf(predictions, ({ label }) => label === 0)).toBeGreaterThan(0.3);
});

test("a class that no LF votes for isn't made up from uncertain labels", async () => {
  const rows = ["buy pills", "free pills", "buy now"].map((text) => ({ input: { text }, target: votes(0.67) }));
  expect(await (await trained(rows)).classify(rows)).toMatchObject(rows.map(() => ({ label: 1 })));
});

test("auto keeps a step on unlabelled rows that gains on held-out gold", async () => {
  const { row } = writer("topics", { words: 400, length: 6 });
  const rows = times(600, (index) => ({ ...row(index % 2), target: index < 40 ? gold(index % 2) : null }));
  const unseen = times(300, (index) => row(index % 2));
  const [auto, plain] = [await trained(rows), await trained(rows, { settings: { unlabelled: "none" } })];
  expect(
    auto.tried.filter(({ finding, isKept }) => isKept && /560 unlabelled rows.*40 held-out gold/.test(finding)),
  ).not.toEqual([]);
  expect(plain.trial(/unlabelled/)).toBeUndefined();
  expect(await auto.accuracy(unseen)).toBeGreaterThan((await plain.accuracy(unseen)) + 0.03);
});

test("auto declines a step on unlabelled rows that would hurt", async () => {
  // The rows cluster by topic, but one word that has nothing to do with the topic gives the class.
  const { random, row } = writer("misleading", { words: 10, length: 12 });
  const misleading = (index) => {
    const label = index % 2;
    const topic = random() < 0.75 ? label : 1 - label;
    return { label, input: { text: `${row(topic).input.text} ${label ? "y" : "n"}` } };
  };
  const rows = times(360, (index) => ({ ...misleading(index), target: index < 60 ? gold(index % 2) : null }));
  const unseen = times(300, misleading);
  const [auto, forced] = [await trained(rows), await trained(rows, { settings: { unlabelled: "em" } })];
  expect(auto.trial(/by EM/)).toEqual({
    isKept: false,
    finding: expect.stringMatching(/from 0\.\d+ to 0\.\d+\. Not kept/),
  });
  expect(await auto.accuracy(unseen)).toBeGreaterThan((await forced.accuracy(unseen)) + 0.1);
});

test("auto hides the LFs' keywords where the rows without votes need other words", async () => {
  const { random, row } = writer("keywords", { words: 150, length: 3, purity: 0.9 });
  const rows = times(900, (index) => {
    const { label, input } = row(index % 2);
    if (random() < 0.6) return { label, input };
    return { label, input: { text: `${label ? "buy" : "song"} ${input.text}` }, target: votes(label ? 0.9 : 0.1) };
  });
  const unseen = times(1000, (index) => row(index % 2));
  const [auto, plain] = [await trained(rows), await trained(rows, { settings: { unlabelled: "none", l2: 1 } })];
  expect(auto.trial(/hiding.*held-out weak labels/).isKept).toBe(true);
  expect(plain.tried).toEqual([]);
  expect(await auto.accuracy(unseen)).toBeGreaterThan(await plain.accuracy(unseen));
});

test("with gold, probabilities are calibrated, and F1 has a threshold of its own", async () => {
  const { random, row } = writer("rare", { words: 10, length: 3, purity: 0.7 });
  const draw = () => row(Number(random() < 0.15));
  const rows = times(600, draw).map((each) => ({ ...each, target: gold(each.label) }));
  const predictions = await (await trained(rows, { positive: 1 })).classify(times(1000, draw));
  expect(predictions.reduce((total, { probabilities }) => total + probabilities[1], 0) / 1000).toBeCloseTo(0.15, 1);
  expect(
    shareOf(predictions, ({ label, probabilities }) => label === 1 && mostProbable(probabilities) === 0),
  ).toBeGreaterThan(0.05);
});

test("a declared balance sets how many rows each class gets", async () => {
  const { row } = writer("declared", { words: 10, length: 3, purity: 0.7 });
  const rows = times(500, (index) => row(Number(index % 5 === 0))).map((each) => ({
    ...each,
    target: votes(each.label ? 0.9 : 0.1),
  }));
  const called = async (classBalance) =>
    shareOf(await (await trained(rows, { classBalance })).classify(rows), ({ label }) => label === 1);
  expect(await called([0.8, 0.2])).toBeCloseTo(0.2, 1);
  expect(await called()).toBeGreaterThan(0.27);
});

test("a share of the labels gives a weaker model", async () => {
  const { row } = writer("curve", { words: 100, length: 3 });
  const model = await trained(times(300, (index) => ({ ...row(index % 2), target: votes(index % 2) })));
  const unseen = times(200, (index) => row(index % 2));
  expect(await model.accuracy(unseen, await model.fromShare(0.05, {}))).toBeLessThan(
    (await model.accuracy(unseen)) - 0.2,
  );
});

test("the sample of a large corpus keeps its gold and its rare classes", () => {
  const [input, common, rare] = [{ text: "a" }, votes(0.1), votes(0.9)];
  const rows = [...times(150_000, () => common), rare, gold(0)].map((target) => ({ input, target }));
  const { targets } = subsample(trainingSetOf(rows)).trainingSet;
  expect(targets).toHaveLength(100_000);
  expect(targets.slice(-2)).toEqual([rare, gold(0)]);
});

test("one picked gold row outweighs three weak labels in large classes, but not in small ones", async () => {
  const labelOfDisputed = async (rowsPerClass) => {
    const disputed = { input: { text: "disputed" } };
    const rows = [
      ...times(2 * rowsPerClass, (row) => ({ input: { text: row % 2 ? "yes" : "no" }, target: votes(row % 2) })),
      ...times(3, () => ({ ...disputed, target: votes(0) })),
      { ...disputed, target: { ...gold(1), source: "picked-gold" } },
    ];
    const [{ label }] = await (await trained(rows)).classify([disputed]);
    return label;
  };
  expect([await labelOfDisputed(100), await labelOfDisputed(10)]).toEqual([1, 0]);
});
