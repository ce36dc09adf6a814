// A linear model with a softmax.
import { softmax } from "../../../analysis/math/probability.ts";
import { addProducts, type SparseVector } from "../../features/sparse-vector.ts";

export const ACTIVITY = "Fitting the end model";

/** The weight of a feature for a class is at feature × classCount + class. The intercepts come last. */
export interface LinearShape {
  features: number;
  classCount: number;
  /** The seed for the order of the rows. */
  seed?: number;
}

export function classify(vector: SparseVector, weights: Float64Array, classCount: number): Float64Array {
  return softmax(writeLogits(vector, weights, new Float64Array(classCount), 0, classCount));
}

export function writeLogits(
  vector: SparseVector,
  weights: Float64Array,
  logits: Float64Array,
  at: number,
  classCount: number,
): Float64Array {
  const intercepts = weights.length - classCount;
  for (let index = 0; index < classCount; index++) logits[at + index] = weights[intercepts + index];
  addProducts(vector, weights, logits, at, classCount);
  return logits;
}
