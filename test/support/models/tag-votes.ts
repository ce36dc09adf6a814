// Simulated projects with several labels for a row, whose true tags are known.
import seedrandom from "seedrandom";
import { Lists } from "../../../engine/analysis/lists/lists.ts";
import { countPatterns } from "../../../engine/analysis/pattern-counts.ts";
import { groupIntoPatterns } from "../../../engine/analysis/patterns.ts";
import { VoteColumnBuilder } from "../../../engine/analysis/votes.ts";
import { fitTags } from "../../../engine/label-model/tags/model.ts";
import { createTask } from "../../../engine/tasks/index.ts";
import { times } from "./votes.ts";

/** A rule for one tag. It fires on `recall` of the rows that have the tag, and on `noise` of the rest. */
export const rule = (tag, recall, noise) => (tags, random) =>
  random() < (tags.includes(tag) ? recall : noise) ? [tag] : [];

/** A crowd worker, who sees `seen` of the rows and answers for every tag there. */
export const worker =
  (tagCount, recall, noise, seen = 1) =>
  (tags, random) =>
    random() < seen ? times(tagCount, (tag) => rule(tag, recall, noise)(tags, random)).flat() : [];

/** `votes` has a list of codes for each LF and row. */
export function simulate(shares, lfs, rows, seed = "tags") {
  const random = seedrandom(seed);
  const truth = times(rows, () => [...shares.keys()].filter((tag) => random() < shares[tag]));
  return { tagCount: shares.length, truth, votes: lfs.map((lf) => truth.map((tags) => lf(tags, random))) };
}

/** Fits the label model. `gold` gives a row's tags, or nothing. `lists` may have numbered other lists already. */
export function fitTo({ tagCount, votes }, { gold = (_row) => undefined, lists = new Lists(), ...declared } = {}) {
  const { answers, logic } = createTask({ task: "multi-label", classes: times(tagCount, (tag) => `t${tag}`) }, lists);
  const columns = votes.map((own) => {
    const column = new VoteColumnBuilder();
    for (const [row, codes] of own.entries()) if (codes.length > 0) column.add(row, lists.numberOf(codes));
    return column.build();
  });
  const usableGold = Int32Array.from(votes[0], (_, row) => (gold(row) ? lists.numberOf(gold(row)) : -1));
  const facts = { corpusSize: usableGold.length, gold: usableGold, usableGold, picked: new Set() };
  const { patternCounts, ofRow } = countPatterns(columns, facts);
  const table = groupIntoPatterns(patternCounts, logic);
  const evidence = { name: "auto", dependencies: [], partlyAsked: [], ...declared, answers, lists, logic, table };
  const model = fitTags({ ...evidence, strata: patternCounts.strata, lfCount: votes.length });
  const patterns = Array.from(ofRow, (stratum) => table.patterns[table.ofRow[stratum]]);
  const probabilities = patterns.map((pattern) => model.probabilities(pattern));
  const labels = patterns.map((pattern, row) => lists.at(model.decide(probabilities[row], pattern)));
  return { model, patterns, probabilities, labels };
}

export function microF1(labels, truth) {
  const right = labels.flatMap((tags, row) => tags.filter((tag) => truth[row].includes(tag))).length;
  return (2 * right) / (labels.flat().length + truth.flat().length);
}

/** The share of each LF's votes for a tag that are right. */
export const trueAccuracies = ({ votes, truth }) =>
  votes.map(
    (own) => own.flatMap((tags, row) => tags.filter((tag) => truth[row].includes(tag))).length / own.flat().length,
  );

const SHARES = [0.3, 0.2, 0.1, 0.05];
const forEachTag = (rulesOf) => SHARES.flatMap((share, tag) => rulesOf(tag, share));

/** The simulations behind the figures in docs/label-models/tags.md. */
export const SIMULATIONS = {
  "one rule for each tag": (seed) =>
    simulate(
      SHARES,
      forEachTag((tag, share) => [rule(tag, 0.6, 0.2 * share)]),
      2000,
      seed,
    ),
  "narrow rules": (seed) =>
    simulate(
      SHARES,
      forEachTag((tag, share) => times(5, () => rule(tag, 0.15, 0.02 * share))),
      2000,
      seed,
    ),
  "good and bad rules": (seed) =>
    simulate(
      SHARES,
      forEachTag((tag, share) => [
        ...times(3, () => rule(tag, 0.5, 0.05 * share)),
        ...times(2, () => rule(tag, 0.3, 0.2)),
      ]),
      2000,
      seed,
    ),
  // The first three rules of a tag find the same kind of row, and the last two each another.
  "rules for different kinds of row": (seed) => {
    const kinds = new WeakMap();
    const kindOf = (tags, random) => kinds.get(tags) ?? kinds.set(tags, Math.floor(3 * random())).get(tags);
    const ofKind = (tag, share, kind) => (tags, random) =>
      rule(tag, kindOf(tags, random) === kind ? 0.6 : 0, 0.03 * share)(tags, random);
    return simulate(
      SHARES,
      forEachTag((tag, share) => [0, 0, 0, 1, 2].map((kind) => ofKind(tag, share, kind))),
      2000,
      seed,
    );
  },
  "a sparse crowd": (seed) =>
    simulate(
      SHARES,
      times(40, (at) => worker(4, 0.8, [0.02, 0.03, 0.05, 0.15, 0.3][at % 5], 0.1)),
      2000,
      seed,
    ),
  "a crowd": (seed) =>
    simulate(
      SHARES,
      [0.02, 0.03, 0.05, 0.15, 0.3].map((noise) => worker(4, 0.8, noise, 0.8)),
      2000,
      seed,
    ),
};
