// Estimates a clue's precision. Each row that it matches has a probability p of being of its class. Such rows are
// alike, so their probabilities err together, by one unknown shift for the whole clue:
//
//   P(row is of the class) = sigmoid(logit(p) + spread · shift),   with a standard logistic prior on the shift.
//
// Gold rows are evidence on the shift, each against its own p. So a row that was picked for being hard, as in a
// conflict, tells little against a clue, and one gold row proves little for it.

import { clamp, logit, mean, sigmoid, sum } from "../math/arithmetic.ts";
import { betaEstimate, type Estimate } from "../math/estimate.ts";
import { softmax } from "../math/probability.ts";
import { type EvidenceRow, hasVote, probabilityOf, utilityOf } from "./evidence.ts";

export interface Precision {
  mean: number;
  deviation: number;
  /** The mean on just the rows that the clue would cover or settle. */
  whereUseful: number;
}

const SHIFTS = Array.from({ length: 25 }, (_, step) => (step - 12) * 0.6);
/** Guesses from words alone err more than probabilities from votes do. */
const SPREAD = { covered: 0.6, uncovered: 0.85 };
const LEAST_PROBABILITY = 1e-3;
/** The covered matches have half of their say about the uncovered ones once they are this many. */
const ROWS_FOR_HALF_A_SAY = 5;
const LEAST_DISAGREEMENT = 0.02;

/** `weight` is what each match counts as, which is under 1 where they come in groups. */
export function estimatePrecision(matches: EvidenceRow[], classIndex: number, weight: number): Precision {
  const pull = pullOfCovered(matches, classIndex);
  const logPosteriors = Float64Array.from(SHIFTS, (shift) => Math.log(sigmoid(shift) * sigmoid(-shift)));
  const [right, usefullyRight, noise] = [0, 1, 2].map(() => new Float64Array(SHIFTS.length));
  let [rows, utility] = [0, 0];
  for (const row of matches) {
    const logOdds = boundedLogit(row.probabilities[classIndex], LEAST_PROBABILITY) + (hasVote(row) ? 0 : pull);
    const spread = hasVote(row) ? SPREAD.covered : SPREAD.uncovered;
    const [counts, adds] = row.isSampled ? [1, utilityOf(row, classIndex)] : [0, 0];
    rows += counts;
    utility += adds;
    for (let step = 0; step < SHIFTS.length; step++) {
      let probability = sigmoid(logOdds + spread * SHIFTS[step]);
      if (row.gold >= 0) {
        logPosteriors[step] += weight * Math.log(probabilityOf(row, classIndex) ? probability : 1 - probability);
        probability = probabilityOf(row, classIndex);
      }
      right[step] += counts * probability;
      usefullyRight[step] += adds * probability;
      noise[step] += counts * probability * (1 - probability);
    }
  }
  const posteriors = softmax(logPosteriors);
  const expected = (values: Float64Array): number => sum(values.map((value, step) => value * posteriors[step]));
  const variance = expected(right.map((count) => count ** 2)) - expected(right) ** 2 + expected(noise) / weight;
  // The matches are a sample of the rows to come, so even where all have gold, some doubt is left.
  const size = weight * rows + 1;
  const share = (weight * expected(right) + 0.5) / size;
  return {
    mean: share,
    deviation: Math.sqrt(Math.max(variance / rows ** 2, (share * (1 - share)) / (size + 1))),
    whereUseful: expected(usefullyRight) / utility,
  };
}

/** The 90% interval of the Beta distribution with this mean and deviation, widened to whole numbers of the clue's rows. */
export function toEstimate({ mean: share, deviation }: Precision, rows: number): Estimate {
  const size = Math.max(1, (share * (1 - share)) / deviation ** 2 - 1);
  const { low, high } = betaEstimate(share * size, (1 - share) * size);
  return { value: share, low: Math.floor(low * rows) / rows, high: Math.ceil(high * rows) / rows };
}

/**
 * Where LFs cover most of a clue's rows, the rest are probably like those. Where they cover few, that is a sign that
 * the rest are different. This gives the change to the log-odds of the rest.
 */
function pullOfCovered(matches: EvidenceRow[], classIndex: number): number {
  const covered = matches.filter(hasVote).map((row) => probabilityOf(row, classIndex));
  const uncovered = matches.filter((row) => !hasVote(row)).map((row) => row.probabilities[classIndex]);
  if (covered.length === 0 || uncovered.length === 0) return 0;
  const say = (covered.length / matches.length) ** 2 * (covered.length / (covered.length + ROWS_FOR_HALF_A_SAY));
  return say * (boundedLogit(mean(covered), LEAST_DISAGREEMENT) - boundedLogit(mean(uncovered), LEAST_PROBABILITY));
}

function boundedLogit(probability: number, least: number): number {
  return logit(clamp(probability, least, 1 - least));
}
