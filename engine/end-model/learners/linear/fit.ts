// Fits a linear model with a softmax to any `Loss`, by minimising
//
//   (Σ loss of each unit + l2/2 · ‖weights‖²) / units
//
// The intercepts are not penalised. Small problems are solved by L-BFGS. Large ones are solved by dual coordinate ascent
// where the loss is cross-entropy, and else by AdaGrad in mini-batches.

import { clamp } from "../../../analysis/math/arithmetic.ts";
import { minimiseInSteps, type Objective } from "../../../analysis/math/lbfgs.ts";
import type { Job } from "../../../core/job.ts";
import type { SparseVector } from "../../features/sparse-vector.ts";
import type { Loss } from "../../loss.ts";
import { descendInBatches } from "./adagrad.ts";
import { ascendDual } from "./dual-ascent.ts";
import { ACTIVITY, type LinearShape, writeLogits } from "./model.ts";

const STOPPING = { mostSteps: 200, tolerance: 1e-4, patience: 3 };
/** L-BFGS makes about a hundred passes and keeps some twenty copies of the weights. Beyond these, batches take over. */
const MOST_FOR_LBFGS = { products: 3e7, weights: 1e6 };
/** Dual ascent needs only a few passes, but L-BFGS comes closer to the minimum, so it is used while it is quick. */
const LEAST_PRODUCTS_FOR_DUAL = 1e5;
const BATCHES = { products: 3e9, fewestPasses: 3, mostPasses: 10 };

export function fitLinear(
  vectors: SparseVector[],
  loss: Loss,
  shape: LinearShape,
  l2: number,
  job: Job,
  start?: Float64Array,
): Promise<Float64Array> {
  const weights = start?.slice() ?? new Float64Array((shape.features + 1) * shape.classCount);
  if (loss.units.length === 0) return Promise.resolve(weights);
  const products = shape.classCount * loss.units.flat().reduce((total, row) => total + vectors[row].indices.length, 0);
  if (loss.targets && products + weights.length >= LEAST_PRODUCTS_FOR_DUAL)
    return ascendDual(vectors, loss.targets, shape, l2, job);
  if (products <= MOST_FOR_LBFGS.products && weights.length <= MOST_FOR_LBFGS.weights)
    return minimiseInSteps(linearObjective(vectors, loss, shape.classCount, l2), weights, STOPPING, job, ACTIVITY);
  const passes = clamp(Math.floor(BATCHES.products / products), BATCHES.fewestPasses, BATCHES.mostPasses);
  return descendInBatches(vectors, loss, shape, { l2, passes, weights }, job);
}

export function linearObjective(vectors: SparseVector[], loss: Loss, classCount: number, l2: number): Objective {
  const rows = loss.units.flat();
  const [logits, errors] = [0, 1].map(() => new Float64Array(rows.length * classCount));
  const penalty = l2 / loss.units.length;
  return (weights, gradient) => {
    for (const [at, row] of rows.entries()) writeLogits(vectors[row], weights, logits, at * classCount, classCount);
    let total = loss.evaluate(loss.units, logits, errors);
    const intercepts = weights.length - classCount;
    gradient.fill(0, intercepts);
    for (let index = 0; index < intercepts; index++) {
      total += (penalty / 2) * weights[index] * weights[index];
      gradient[index] = penalty * weights[index];
    }
    for (const [at, row] of rows.entries()) {
      const { indices, values } = vectors[row];
      for (let index = 0; index < classCount; index++) {
        const error = errors[at * classCount + index];
        gradient[intercepts + index] += error;
        for (let term = 0; term < indices.length; term++)
          gradient[indices[term] * classCount + index] += error * values[term];
      }
    }
    return total;
  };
}
