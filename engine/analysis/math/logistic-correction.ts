// Corrects log-odds by a few labels. It is logistic regression with an offset, and a normal prior on each weight:
//
//   logit P(yes) = offset + Σ weight(feature) · value,    weight(feature) ~ Normal(0, spread(feature)²)
//
// A feature that many cases share, beside one that few have, lets those few borrow from the others' labels.
import { sigmoid } from "./arithmetic.ts";
import { minimise } from "./lbfgs.ts";

export interface BinaryCase {
  offset: number;
  /** 1 for yes, 0 for no, or a probability. */
  target: number;
  count: number;
  features: number[];
  /** One for each of `features`. */
  values: number[];
}

const MOST_STEPS = 30;

/** Gives the most probable weight of each feature. */
export function fitCorrection(cases: BinaryCase[], spreads: number[]): Float64Array {
  // The search converges in a few steps once each weight is measured in units of its likely error.
  const curvatures = Float64Array.from(spreads, (spread) => spread ** -2);
  for (const { offset, count, features, values } of cases) {
    const variance = count * sigmoid(offset) * sigmoid(-offset);
    for (let at = 0; at < features.length; at++) curvatures[features[at]] += variance * values[at] ** 2;
  }
  const units = curvatures.map((curvature) => curvature ** -0.5);
  const weightsAt = (point: Float64Array): Float64Array => point.map((value, at) => value * units[at]);

  const objective = (point: Float64Array, gradient: Float64Array): number => {
    const weights = weightsAt(point);
    let loss = 0;
    for (let at = 0; at < weights.length; at++) {
      gradient[at] = weights[at] / spreads[at] ** 2;
      loss += (gradient[at] * weights[at]) / 2;
    }
    for (const { offset, target, count, features, values } of cases) {
      let logOdds = offset;
      for (let at = 0; at < features.length; at++) logOdds += weights[features[at]] * values[at];
      const odds = Math.exp(-Math.abs(logOdds));
      loss += count * (Math.max(0, logOdds) + Math.log1p(odds) - target * logOdds);
      const error = count * ((logOdds > 0 ? 1 : odds) / (1 + odds) - target);
      for (let at = 0; at < features.length; at++) gradient[features[at]] += error * values[at];
    }
    for (let at = 0; at < gradient.length; at++) gradient[at] *= units[at];
    return loss;
  };
  return weightsAt(minimise(objective, spreads.length, MOST_STEPS));
}

const SHIFT = { rounds: 30, longestStep: 2, nearEnough: 1e-6 };

/** What to add to all these log-odds, so that their probabilities add up to `total`. It uses Newton's method. */
export function shiftToTotal(logOdds: ArrayLike<number>, total: number, counts?: ArrayLike<number>): number {
  let shift = 0;
  for (let round = 0; round < SHIFT.rounds; round++) {
    let [reached, slope] = [0, Number.MIN_VALUE];
    for (let at = 0; at < logOdds.length; at++) {
      const probability = sigmoid(logOdds[at] + shift);
      reached += (counts?.[at] ?? 1) * probability;
      slope += (counts?.[at] ?? 1) * probability * (1 - probability);
    }
    const step = (total - reached) / slope;
    // Shorter and shorter steps can't swing to and fro for ever.
    shift += Math.sign(step) * Math.min(Math.abs(step), SHIFT.longestStep * (1 - round / SHIFT.rounds));
    if (Math.abs(step) < SHIFT.nearEnough) break;
  }
  return shift;
}
