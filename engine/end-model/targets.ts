// Sharpens and reweights soft labels before a model is fitted to them.
import { sum } from "../analysis/math/arithmetic.ts";
import { mostProbable } from "../analysis/math/probability.ts";
import type { WeightedTarget } from "./loss.ts";

const SHARPNESS = 3;

/**
 * Cubes each probability and renormalises. A clear label becomes nearly certain, and a close call stays close. The
 * part that comes from a `guessedBalance` still counts only once, or a rare class would lose its weaker votes.
 */
export function sharpen(probabilities: ArrayLike<number>, guessedBalance?: number[]): Float32Array {
  const shares = new Float32Array(probabilities);
  return toUnitSum(shares.map((share, at) => share ** SHARPNESS / (guessedBalance?.[at] ?? 1) ** (SHARPNESS - 1)));
}

function toUnitSum(values: Float32Array): Float32Array {
  const total = sum(values);
  return values.map((value) => value / total);
}

/** The factor that gives each class the same total weight. A class that is no row's label keeps a factor of 1. */
function balancingFactors(targets: WeightedTarget[], classCount: number): Float64Array {
  const [totals, labelled] = [0, 1].map(() => new Float64Array(classCount));
  for (const { probabilities, weight = 1 } of targets) {
    for (let index = 0; index < classCount; index++) totals[index] += weight * probabilities[index];
    const label = mostProbable(probabilities);
    if (label !== null) labelled[label] += weight;
  }
  const present = totals.filter((_, index) => labelled[index] > 0);
  const usual = sum(present) / present.length;
  // Where most of a class's total comes from rows with other labels, a full raise would only amplify that noise.
  return totals.map((total, index) =>
    labelled[index] > 0 ? (usual / total) * Math.min(1, labelled[index] / total) : 1,
  );
}

/** Gives the classes equal weight, since how often rules vote for a class reflects their author's effort. */
export function balanceClasses(targets: WeightedTarget[], classCount: number): WeightedTarget[] {
  const factors = balancingFactors(targets, classCount);
  return targets.map(({ row, probabilities, weight = 1 }) => {
    const weighed = new Float32Array(probabilities).map((probability, index) => factors[index] * probability);
    return { row, probabilities: toUnitSum(weighed), weight: weight * sum(weighed) };
  });
}
