import { describe, expect, test } from "vitest";
import { Lists } from "../../../engine/analysis/lists/lists.ts";
import { mean, sigmoid, sum } from "../../../engine/analysis/math/arithmetic.ts";
import { labelModels } from "../../../engine/label-model/index.ts";
import { fitTo, microF1, rule, SIMULATIONS, simulate, trueAccuracies, worker } from "../../support/models/tag-votes.ts";
import { times } from "../../support/models/votes.ts";

/** Each LF is a string with a character for each row: "a" and "b" vote for a tag, and "A" and "B" against it. */
const byHand = (...lfs) => ({
  tagCount: 2,
  votes: lfs.map((votes) => Array.from(votes, (vote) => (vote === "-" ? [] : ["abAB".indexOf(vote)]))),
});
const shown = ({ labels }) => labels.map((tags) => tags.map((tag) => "ab"[tag]).join("") || "-").join(" ");

describe.each(Object.keys(labelModels))("%s", (name) => {
  test("votes for alone give their tags, and a vote against takes one away", () => {
    const fitted = fitTo(byHand("aa-a--", "-bb---", "---AA-"), { name });
    expect(shown(fitted)).toBe("a ab b - - -");
    expect([...fitted.probabilities[5]]).toEqual(fitted.model.prior);
    expect(Math.max(...fitted.model.prior)).toBeLessThan(0.2);
    expect(fitted.probabilities[4][0]).toBeLessThanOrEqual(fitted.model.prior[0]);
  });

  const against = (tags, random) => (!tags.includes(1) && random() < 0.2 ? [4] : []);
  const lfs = [rule(0, 0.5, 0.02), rule(0, 0.6, 0.1), rule(1, 0.5, 0.05), against, worker(3, 0.8, 0.05, 0.5)];
  const mixed = simulate([0.3, 0.2, 0.1], lfs, 400);
  mixed.votes.push(mixed.votes[0]);
  const options = {
    name,
    classBalance: [Number.NaN, 0.2, Number.NaN],
    dependencies: [{ kind: "fixing", from: 3, to: 2 }],
  };
  const gold = (row) => (row < 40 ? mixed.truth[row] : undefined);

  test("an explanation adds up to each tag's log-odds", () => {
    const { model, patterns, probabilities } = fitTo(mixed, { ...options, gold });
    for (const [row, pattern] of patterns.slice(0, 100).entries()) {
      const { prior, contributions, other } = model.explain(pattern);
      for (const [tag, probability] of probabilities[row].entries())
        expect(sigmoid(sum([prior, other, ...contributions].map((part) => part[tag])))).toBeCloseTo(probability, 9);
    }
  });

  test("neither the order of the rows nor the numbers of the lists change anything", () => {
    const lists = new Lists();
    for (const list of [[2], [0, 2], [4], [1, 2], [0]]) lists.numberOf(list);
    const first = fitTo(mixed, { ...options, gold });
    const reversed = { ...mixed, votes: mixed.votes.map((own) => own.toReversed()) };
    const second = fitTo(reversed, { ...options, lists, gold: (row) => gold(399 - row) });
    expect(second.probabilities.toReversed()).toEqual(first.probabilities);
    expect(second.model.byClass).toEqual(first.model.byClass);
  });
});

test("majority vote is the share of the votes that are for the tag", () => {
  const { probabilities } = fitTo(byHand("aa-", "a-A", "A--"), { name: "majority" });
  expect(probabilities.map(([first]) => first)).toEqual([expect.closeTo(2 / 3, 9), 1, 0]);
});

test("a copy of an LF adds nothing, and is no check on it", () => {
  const alone = simulate([0.3, 0.1], [rule(0, 0.6, 0.1), rule(1, 0.6, 0.05)], 200);
  const copied = fitTo({ ...alone, votes: [...alone.votes, alone.votes[0], alone.votes[0]] });
  expect(copied.probabilities).toEqual(fitTo(alone).probabilities);
  expect(copied.model.accuracies).toEqual([null, null, null, null]);
  expect(copied.model.summary).toContain("2 repeated LFs");
});

test("similar LFs count once, and an LF overrules one that it fixes", () => {
  const votes = byHand("aaA---", "a-a---", "--a---");
  const similar = fitTo(votes, { dependencies: [{ kind: "similar", from: 0, to: 1 }] }).probabilities;
  expect(similar[0]).toEqual(similar[1]);
  expect(shown(fitTo(votes))).toBe("a a a - - -");
  expect(shown(fitTo(votes, { dependencies: [{ kind: "fixing", from: 0, to: 1 }] }))).toBe("a a - - - -");
});

test("a declared share sets a tag's mean probability, and leaves the other tags alone", () => {
  const votes = simulate([0.4, 0.1], [rule(0, 0.3, 0.01), rule(1, 0.6, 0.05)], 300);
  const { probabilities, model } = fitTo(votes, { classBalance: [0.4, Number.NaN] });
  expect(mean(probabilities.map(([first]) => first))).toBeCloseTo(0.4, 4);
  expect(model.prior[1]).toBe(fitTo(votes).model.prior[1]);
});

test("gold takes the say from a rule that is mostly wrong, even where it was picked for that rule's votes", () => {
  const votes = simulate([0.1, 0.2], [rule(0, 0.7, 0.01), rule(0, 0.3, 0.3), rule(1, 0.6, 0.02)], 1000);
  const picked = (row) => (row < 300 && votes.votes.some((own) => own[row].length > 0) ? votes.truth[row] : undefined);
  const [without, withGold] = [fitTo(votes), fitTo(votes, { gold: picked })];
  expect(microF1(withGold.labels, votes.truth)).toBeGreaterThan(microF1(without.labels, votes.truth) + 0.15);
  expect(withGold.model.byClass[0].accuracies[1].high).toBeLessThan(0.25);
  expect(withGold.model.byClass[1].accuracies[1]).toBeNull();
});

test("a few corrections don't turn the model against good rules", () => {
  const votes = simulate([0.3, 0.3], [rule(0, 0.7, 0.03), rule(1, 0.7, 0.03)], 1000);
  const isWrong = (row) => votes.votes.some((own) => own[row].some((tag) => !votes.truth[row].includes(tag)));
  const isRight = (row) => votes.votes.some((own) => own[row].some((tag) => votes.truth[row].includes(tag)));
  const corrected = fitTo(votes, { gold: (row) => (isWrong(row) && !isRight(row) ? votes.truth[row] : undefined) });
  expect(corrected.labels).toEqual(fitTo(votes).labels);
});

test.each([
  ["one rule for each tag", 0],
  ["narrow rules", -0.01],
  ["good and bad rules", 0.15],
  ["rules for different kinds of row", -0.01],
  ["a sparse crowd", 0.15],
  ["a crowd", 0.2],
])("%s: it is ahead of majority vote by %d, and its intervals hold", (name, lead) => {
  const votes = SIMULATIONS[name]("test");
  const { model, labels } = fitTo(votes);
  const majority = fitTo(votes, { name: "majority" });
  expect(microF1(labels, votes.truth) - microF1(majority.labels, votes.truth)).toBeGreaterThanOrEqual(lead);
  const inside = trueAccuracies(votes).map((truth, lf) => {
    const { low, high } = model.accuracies[lf] ?? { low: 0, high: 1 };
    return Number(low <= truth && truth <= high);
  });
  expect(mean(inside)).toBeGreaterThanOrEqual(0.8);
});

test("no votes at all, and a rule that votes on every row, give probabilities", () => {
  for (const votes of ["----", "aaaa"])
    for (const row of fitTo(byHand(...times(3, () => votes.repeat(10)))).probabilities)
      expect(row.every((probability) => probability > 0 && probability < 1)).toBe(true);
});
