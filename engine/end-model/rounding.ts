// Numbers are rounded before they are saved, which keeps model.json small.

const WEIGHT_STEPS = 1e5;
const SIGNIFICANT_DIGITS = 6;

export const roundWeight = (weight: number): number => Math.round(weight * WEIGHT_STEPS) / WEIGHT_STEPS;

export function roundWeights(weights: Float64Array): number[] {
  // `Array.from` is several times slower, and there may be millions.
  const rounded: number[] = [];
  for (let at = 0; at < weights.length; at++) rounded.push(roundWeight(weights[at]));
  return rounded;
}

export const roundSignificant = (value: number): number => Number(value.toPrecision(SIGNIFICANT_DIGITS));
