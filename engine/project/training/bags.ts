import { mostProbable } from "../../analysis/math/probability.ts";
import type { Pattern } from "../../analysis/patterns.ts";
import { NONE } from "../../analysis/votes.ts";
import { addToGroup } from "../../core/grouping.ts";
import type { BagLabeller } from "../../data/bags.ts";
import { bagClass, bagPrediction, likeliestRow, meanOf } from "../../end-model/bags/pooling.ts";
import type { Pooling } from "../../end-model/settings.ts";
import type { Target } from "../../end-model/training-set.ts";
import { bagLabeller, poolingOfLabels } from "../dataset/grouping.ts";
import { labelFromGold } from "../labels.ts";
import type { Snapshot } from "../snapshot.ts";
import type { Case } from "./evaluate.ts";

/** A bag's target comes from the gold of its rows, or else from their votes. */
export function bagTarget(snapshot: Snapshot, bag: number[]): Target | null {
  const { config, task, usableGold, gold, table, labelModel } = snapshot;
  const pooling = poolingOfLabels(config);
  const labelOf = bagLabeller(pooling, task.positive);
  const label = labelOf(bag.map((row) => usableGold[row]));
  if (label >= 0)
    return {
      ...labelFromGold(label, task),
      source: bag.some((row) => gold.picked.has(row)) ? "picked-gold" : "gold",
    };

  const patterns = bag.map((row) => table.patterns[table.ofRow[row]]).filter(({ lfs }) => lfs.length > 0);
  if (patterns.length === 0) return null;
  if (pooling === "weighted-mean") {
    // Sorted, so that the order of the rows can't change the sum's last digits.
    const rows = patterns.map((pattern) => labelModel.probabilities(pattern)).sort(compareProbabilities);
    const probabilities = meanOf(rows);
    return { probabilities, label: mostProbable(probabilities), source: "votes" };
  }
  const pattern = asOneRow(patterns, labelOf);
  const probabilities = labelModel.probabilities(pattern);
  return { probabilities, label: labelModel.decide(probabilities, pattern), source: "votes" };
}

function compareProbabilities(a: Float64Array, b: Float64Array): number {
  const at = a.findIndex((share, index) => share !== b[index]);
  return at < 0 ? 0 : a[at] - b[at];
}

function asOneRow(patterns: Pattern[], labelOf: BagLabeller): Pattern {
  const all = [...new Set(patterns)].flatMap(({ lfs, classes }) => lfs.map((lf, at) => ({ lf, vote: classes[at] })));
  const votes = oneVoteEach(all, labelOf).sort((a, b) => a.lf - b.lf);
  return { lfs: votes.map(({ lf }) => lf), classes: votes.map(({ vote }) => vote), count: 1 };
}

/** Each LF's vote on a bag, from its votes on the bag's rows. */
function oneVoteEach<Lf>(votes: { lf: Lf; vote: number }[], labelOf: BagLabeller): { lf: Lf; vote: number }[] {
  const byLf = new Map<Lf, number[]>();
  for (const { lf, vote } of votes) addToGroup(byLf, lf, vote);
  return [...byLf].map(([lf, own]) => ({ lf, vote: labelOf(own) })).filter(({ vote }) => vote !== NONE);
}

/**
 * A test bag's votes and weak labels are pooled as the model's predictions are, so that the two can be compared. The
 * bag is shown by the row that speaks most for its prediction.
 */
export function caseOfBag(rows: Case[], pooling: Pooling, positive: number | undefined): Case {
  const labelOf = bagLabeller(pooling, positive);
  const predictions = rows.map((each) => each.prediction);
  const prediction = bagPrediction(predictions, pooling, positive);
  const shown = likeliestRow(predictions, pooling === "any-row" ? bagClass(positive) : (prediction.label ?? 0));
  const label = labelOf(rows.map((each) => each.label ?? NONE));
  return {
    ...rows[predictions.indexOf(shown)],
    prediction,
    items: rows.flatMap(({ items }) => items),
    label: label === NONE ? null : label,
    votes: oneVoteEach(
      rows.flatMap((each) => each.votes),
      labelOf,
    ),
  };
}
