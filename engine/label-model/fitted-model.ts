import { decideWithThreshold, type PositiveProbability, thresholdForF1 } from "../analysis/f1-threshold.ts";
import { mostProbable } from "../analysis/math/probability.ts";
import { percent } from "../core/wording.ts";
import { learnAccuracies, pseudoVotesUpTo } from "./accuracy.ts";
import { respectGoldCounts } from "./class-balance.ts";
import { explainLogits, type LogLinearModel, probabilitiesOf } from "./log-linear.ts";
import type { Evidence, FittedLabelModel } from "./model.ts";
import { SparseSoftmax } from "./sparse-softmax.ts";

/** This many positive gold rows, or this many gold rows, move the threshold all the way from ½ to the best for F1. */
const ENOUGH_GOLD = { positives: 2, rows: 20 };

/** The pseudo-votes of a model that assumes independent LFs without having tested that. */
export const UNTESTED_PSEUDO_VOTES = pseudoVotesUpTo(15);

/**
 * Adds the learned accuracies and the decision rule to a fitted log-linear model. `isCalibrated` says that the votes
 * alone were enough to calibrate its probabilities.
 */
export function toFittedModel(
  evidence: Evidence,
  fit: LogLinearModel,
  summary: string,
  { pseudoVotes = UNTESTED_PSEUDO_VOTES, isCalibrated = false } = {},
): FittedLabelModel {
  const { votes, positive } = evidence;
  const model = { ...fit, balance: respectGoldCounts(fit.balance, votes) };
  const expectedRight = new Float64Array(votes.lfs.length);
  const positiveProbabilities: PositiveProbability[] = [];
  const posterior = new SparseSoftmax(model.offsets);
  for (const group of votes.groups) {
    const { lfs, classes, count, gold } = group;
    if (lfs.length === 0 || gold >= 0) continue;
    posterior.infer(model, group);
    for (let vote = 0; vote < lfs.length; vote++) expectedRight[lfs[vote]] += count * posterior.of(classes[vote]);
    if (positive !== undefined) positiveProbabilities.push({ probability: posterior.of(positive), count });
  }

  const fitted: FittedLabelModel = {
    ...learnAccuracies(evidence, expectedRight, pseudoVotes),
    summary,
    prior: model.balance,
    probabilities: (pattern) =>
      pattern.lfs.length === 0 ? Float64Array.from(model.balance) : probabilitiesOf(model, pattern),
    explain: (pattern) => explainLogits(model, pattern),
    decide: mostProbable,
  };
  const trust = isCalibrated ? 1 : trustInThreshold(evidence);
  if (positive === undefined || trust === 0 || positiveProbabilities.length === 0) return fitted;
  const threshold = 0.5 + trust * (thresholdForF1(positiveProbabilities) - 0.5);
  return {
    ...fitted,
    summary: `${summary} To aim at F1, a vote for the positive class wins above a probability of ${percent(threshold, 0)}.`,
    decide: (probabilities, { classes }) =>
      classes.includes(positive)
        ? decideWithThreshold(probabilities, positive, threshold)
        : mostProbable(probabilities),
  };
}

/** A threshold is only as good as the probabilities, which need unbiased gold or a known balance to be calibrated. */
function trustInThreshold({ votes, classBalance, goldSample, positive }: Evidence): number {
  if (classBalance) return 1;
  if (goldSample !== "fair" && goldSample !== "by-votes") return 0;
  const positives = positive === undefined ? 0 : votes.goldByClass[positive];
  return Math.min(1, positives / ENOUGH_GOLD.positives + votes.goldRows / ENOUGH_GOLD.rows);
}
