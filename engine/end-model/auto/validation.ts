// Cross-validation for tuning. It scores on gold where there is enough unbiased gold, and else on the weak labels.

import { mean, sum } from "../../analysis/math/arithmetic.ts";
import { mostProbable } from "../../analysis/math/probability.ts";
import { countByClass } from "../../analysis/patterns.ts";
import { counted, percent } from "../../core/wording.ts";
import { type Adjustment, adjust, calibrate } from "../adjustment.ts";
import { stratifiedFolds } from "../folds.ts";
import type { FittedLearner } from "../learner.ts";
import type { Target, TrainingSet } from "../training-set.ts";

const FOLDS = 3;
/** Once this many rows have been held out, further folds aren't worth their fits. */
const PLENTY = 500;
const ENOUGH_GOLD = 50;
const FEWEST_ROWS = 15;
/** The floor on the standard error, so that a tiny gain doesn't count however consistent it is. */
const LEAST_ERROR = 0.001;

export interface HeldOutScore {
  /** A score for each held-out row. Higher is better. */
  byRow: number[];
  /** The mean, as the report shows it. */
  display: string;
  /** What calibrates the fits' probabilities on the held-out rows. */
  adjustment: Adjustment;
}

interface Validation {
  isGold: boolean;
  /** The name of the score and of the rows that it is measured on, for the report. */
  measure: string;
  /** The training rows of each fold. */
  trainingRows: number[][];
  /** Scores one fit for each fold. */
  score(fits: FittedLearner[]): HeldOutScore;
}

/** Returns undefined where there are too few labels to hold some out. */
export function validationFor(
  trainingSet: TrainingSet,
  labelled: number[],
  lfFeatures: ReadonlySet<number>,
): Validation | undefined {
  const targetOf = (row: number): Target => trainingSet.targets[row] as Target;
  const gold = labelled.filter((row) => targetOf(row).source === "gold");
  const isGold = gold.length >= ENOUGH_GOLD || (gold.length >= FEWEST_ROWS && 2 * gold.length > labelled.length);
  const folds = foldsOf(trainingSet, isGold ? gold : labelled);
  const held = folds.flat();
  if (held.length < FEWEST_ROWS || folds.some((fold) => fold.length === 0)) return undefined;

  const trainingRows = folds.map((fold) => {
    const out = new Set(fold);
    return labelled.filter((row) => !out.has(row));
  });
  const predict = (fits: FittedLearner[], hidden?: ReadonlySet<number>): Float64Array[] =>
    fits.flatMap((fit, fold) => fit.probabilities(folds[fold], hidden));
  const softLabels = held.map((row) => targetOf(row).probabilities);
  if (isGold)
    return {
      isGold,
      trainingRows,
      measure: `Brier score (lower is better) on ${counted(held.length, "held-out gold row")}`,
      score: (fits) => brierScore(predict(fits), softLabels),
    };

  const isForF1 = trainingSet.positive !== undefined;
  const coverage = labelled.length / trainingSet.inputs.length;
  return {
    isGold,
    trainingRows,
    measure: `agreement with ${counted(held.length, "held-out weak label")}`,
    score(fits) {
      const unmasked = predict(fits);
      // A model that copies the LFs would score best on these rows. With the LFs' features masked, they stand in for
      // the rows without votes, so the two scores are mixed by coverage.
      const masked = lfFeatures.size > 0 ? predict(fits, lfFeatures) : unmasked;
      const [ofUnmasked, ofMasked] = [unmasked, masked].map((predicted) => agreements(predicted, softLabels, isForF1));
      const byRow = ofUnmasked.map((value, at) => coverage * value + (1 - coverage) * ofMasked[at]);
      const mixed = unmasked.map((probabilities, at) => (at < coverage * held.length ? probabilities : masked[at]));
      const adjustment = calibrate(mixed, softLabels, { hasOffsets: false });
      return { byRow, display: percent(mean(byRow)), adjustment };
    },
  };
}

/** The rows that each fold holds out. */
function foldsOf({ inputs, targets }: TrainingSet, rows: number[]): number[][] {
  const labelOf = (row: number): number | null => (targets[row] as Target).label;
  return untilPlenty(stratifiedFolds(rows, FOLDS, labelOf, (row) => inputs[row]));
}

/** Leaves out the folds that aren't worth their fits. */
export function untilPlenty<Unit>(folds: Unit[][]): Unit[][] {
  return folds.slice(0, Math.ceil((PLENTY * folds.length) / sum(folds.map(({ length }) => length))));
}

/** The score is taken after calibration, so that a fit gains nothing by merely being more confident. */
export function brierScore(predicted: Float64Array[], gold: ArrayLike<number>[]): HeldOutScore {
  const adjustment = calibrate(predicted, gold, { hasOffsets: true });
  const byRow = predicted.map(
    (probabilities, at) =>
      -sum(adjust(probabilities, adjustment).map((value, index) => (value - gold[at][index]) ** 2)),
  );
  return { byRow, display: (-mean(byRow)).toFixed(3), adjustment };
}

/** 1 or 0 for each row. For F1 the rows are weighted, so that a rare class counts as much as a common one. */
function agreements(predicted: Float64Array[], softLabels: ArrayLike<number>[], isForF1: boolean): number[] {
  const labels = softLabels.map(mostProbable);
  const counts = countByClass(labels);
  counts.delete(null);
  return labels.map((label, at) => {
    if (label === null || mostProbable(predicted[at]) !== label) return 0;
    return isForF1 ? labels.length / counts.size / (counts.get(label) as number) : 1;
  });
}

/** The paired z-score by which `score` beats `baseline`, after `handicap` is taken off the mean gain. */
export function zScoreOver(score: HeldOutScore, baseline: HeldOutScore, handicap = 0): number {
  const gains = score.byRow.map((value, at) => value - baseline.byRow[at]);
  const meanGain = mean(gains);
  const variance = sum(gains.map((gain) => (gain - meanGain) ** 2)) / (gains.length - 1);
  return (meanGain - handicap) / Math.sqrt(variance / gains.length + LEAST_ERROR ** 2);
}
