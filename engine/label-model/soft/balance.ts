// Brings soft votes in line with a declared class balance. The source is too sure of itself for Bayes' rule to do that.

import { sum } from "../../analysis/math/arithmetic.ts";
import type { SoftVotes } from "../../analysis/soft-votes.ts";
import { NONE } from "../../analysis/votes.ts";

/** It stops once no class's mean is off by more than `tolerance` of its share. */
const SCALING = { rounds: 100, tolerance: 0.01 };
/** This many more rows count as evenly split votes, so that a few rows aren't forced into the balance. */
const PRIOR_ITEMS = 10;

/** The votes change far less often than the LFs beside them. */
const known = new WeakMap<SoftVotes, { balance: string; weights: number[] }>();

/** A weight for each class, such that the weighted votes' mean is the balance. */
export function weightsForBalance(softVotes: SoftVotes, balance: number[]): number[] {
  let entry = known.get(softVotes);
  if (entry?.balance !== balance.join()) entry = { balance: balance.join(), weights: scale(softVotes, balance) };
  known.set(softVotes, entry);
  return entry.weights;
}

/** Iterative scaling. A row costs only the classes that it names. */
function scale(softVotes: SoftVotes, balance: number[]): number[] {
  const { classes, shares, width, length } = softVotes;
  let weights = balance;
  for (let round = 0; round < SCALING.rounds; round++) {
    const allWeights = sum(weights);
    const named = new Float64Array(balance.length);
    let [unnamed, items] = [PRIOR_ITEMS / allWeights, PRIOR_ITEMS];
    for (let row = 0; row < length; row++) {
      if (softVotes.voteOn(row) === NONE) continue;
      const [rest, start, end] = [softVotes.shareOfUnnamed(row), row * width, (row + 1) * width];
      let total = rest * allWeights;
      for (let at = start; at < end; at++) total += (shares[at] - rest) * weights[classes[at]];
      for (let at = start; at < end; at++) named[classes[at]] += (shares[at] - rest) / total;
      unnamed += rest / total;
      items++;
    }
    const steps = balance.map((share, index) => (share * items) / (weights[index] * (named[index] + unnamed)));
    weights = weights.map((weight, index) => weight * steps[index]);
    if (steps.every((step) => Math.abs(step - 1) < SCALING.tolerance)) break;
  }
  return weights;
}
