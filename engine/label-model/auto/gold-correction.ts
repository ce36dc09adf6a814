// Corrects a label model by logistic regression on the gold rows. The parameters have normal priors around no change,
// which widen as gold grows.
import { sum } from "../../analysis/math/arithmetic.ts";
import { minimise } from "../../analysis/math/lbfgs.ts";
import type { LogLinearModel } from "../log-linear.ts";
import type { VoteIndex } from "../vote-index.ts";
import { Correction, type Spreads } from "./correction.ts";

const MOST_STEPS = 60;
/** The standard deviation of each parameter's prior, given much gold. */
const SPREADS: Spreads = { logScale: 1.4, offset: 1.4, classWeight: 2.8, lfWeight: 0, lfClassWeight: 1.9 };
/** Biased gold says nothing about other rows, so it moves only the weights of the votes that it has. */
const BIASED_SPREADS: Spreads = { logScale: 0, offset: 0, classWeight: 0, lfWeight: 0, lfClassWeight: 2.5 };
/** With this many gold rows the priors are half as wide, so that one odd row can't overturn an LF. */
const HALF_FREE_AT = 45;
const WIDENING = 1.5;

/** `freedom` scales the priors' widths. */
export function correctByGold(
  votes: VoteIndex,
  model: LogLinearModel,
  freedom: number,
  isFair: boolean,
): LogLinearModel {
  const correction = new Correction(votes, model);
  const examples = votes.groups
    .filter(({ gold, lfs }) => gold >= 0 && lfs.length > 0)
    .map((group) => ({ gold: group.gold, features: correction.featuresOf(group) }));
  if (examples.length === 0) return model;
  const spreads = correction
    .spreadsOf(isFair ? SPREADS : BIASED_SPREADS)
    .map((spread) => (spread * freedom) / (1 + (HALF_FREE_AT / votes.goldRows) ** WIDENING));
  const valuesAt = (point: Float64Array): Float64Array => point.map((value, index) => value * spreads[index]);

  const objective = (point: Float64Array, gradient: Float64Array): number => {
    const crossEntropy = correction.crossEntropy(valuesAt(point), gradient.fill(0));
    let loss = sum(point.map((value) => value ** 2)) / 2;
    for (const { gold, features } of examples) {
      crossEntropy.predict(features);
      loss += crossEntropy.add(gold, features.count);
    }
    crossEntropy.finish();
    for (const [index, spread] of spreads.entries()) gradient[index] = gradient[index] * spread + point[index];
    return loss;
  };
  const steps = votes.rounds(MOST_STEPS, votes.goldRows / votes.rows);
  return correction.corrected(valuesAt(minimise(objective, correction.size, steps)));
}
