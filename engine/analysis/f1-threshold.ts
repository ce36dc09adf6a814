import { sum } from "./math/arithmetic.ts";
import { mostProbable } from "./math/probability.ts";

/** Some rows with the same probability of being positive. */
export interface PositiveProbability {
  probability: number;
  count: number;
}

/** Models overestimate their own F1, the more so the lower it is. So the expected F1 is raised to this power. */
const OPTIMISM = 1.5;

/**
 * The threshold with the highest expected F1, which is half of that F1 (Lipton, Elkan and Narayanaswamy, 2014). It uses
 * every row's probability, so it varies far less than a threshold tuned on a few gold rows.
 */
export function thresholdForF1(rows: PositiveProbability[], optimism = OPTIMISM): number {
  const positives = sum(rows.map(({ probability, count }) => probability * count));
  let [predictedPositives, truePositives, best] = [0, 0, 0];
  for (const { probability, count } of rows.toSorted((a, b) => b.probability - a.probability)) {
    predictedPositives += count;
    truePositives += probability * count;
    best = Math.max(best, (2 * truePositives) / (predictedPositives + positives));
  }
  return best ** optimism / 2;
}

export function decideWithThreshold(probabilities: Float64Array, positive: number, threshold: number): number | null {
  return probabilities[positive] > threshold ? positive : mostProbable(probabilities.with(positive, -1));
}
