// One logistic regression for each tag, on the same features. Each minimises
//
//   Σ rows  weight · cross-entropy(target, sigmoid(offset + features · weights)) + l2/2 · ‖weights‖²
//
// by stochastic dual coordinate ascent, as learners/linear/dual-ascent.ts does for a softmax. All heads move in the
// same pass over a row, and a head that is nearly right about the row costs no update.
import seedrandom from "seedrandom";
import { clamp, sigmoid } from "../../analysis/math/arithmetic.ts";
import { shuffle } from "../../analysis/math/shuffle.ts";
import { checkpoint, type Job } from "../../core/job.ts";
import type { SparseVector } from "../features/sparse-vector.ts";
import { addToWeights } from "../learners/linear/dual-ascent.ts";
import { ACTIVITY, type LinearShape, writeLogits } from "../learners/linear/model.ts";

export interface TaggedVector {
  vector: SparseVector;
  /** Each tag's probability. */
  targets: ArrayLike<number>;
  /** Each tag's log-odds before the heads add to them. */
  offsets: ArrayLike<number>;
  weight: number;
}

/** It makes as many passes as this many multiplications allow. */
const PASSES = { fewest: 3, most: 12, products: 2e8 };
/** The intercepts are fitted as the weights of a constant feature, whose value is the root of this. */
const INTERCEPT_SQUARE = 0.1;
const NEGLIGIBLE = 1e-3;
const PRODUCTS_PER_CHECKPOINT = 4e6;

/** Gives weights as `LinearShape` lays them out. The result depends on the rows' order, so give a canonical one. */
export async function fitHeads(
  rows: TaggedVector[],
  { features, classCount, seed = 0 }: LinearShape,
  l2: number,
  job: Job,
): Promise<Float64Array> {
  const weights = new Float64Array((features + 1) * classCount);
  // At the optimum, a row's dual variables are the model's probabilities for it. They start at its targets.
  const guesses = rows.map(({ targets }) => Float32Array.from(targets));
  const squares = rows.map(({ vector }) =>
    vector.values.reduce((total, value) => total + value * value, INTERCEPT_SQUARE),
  );
  const changes = new Float64Array(classCount);
  const changed = new Int32Array(classCount);

  const improve = (row: number): void => {
    const { vector, offsets, weight } = rows[row];
    const own = guesses[row];
    writeLogits(vector, weights, changes, 0, classCount);
    let count = 0;
    for (let tag = 0; tag < classCount; tag++) {
      const [predicted, guess] = [sigmoid(offsets[tag] + changes[tag]), own[tag]];
      if (Math.abs(predicted - guess) * weight < NEGLIGIBLE * Math.min(1, l2)) continue;
      // On the way the entropy curves by at least this, so the step can't pass the dual's maximum.
      const curvature = 1 / Math.max(predicted, guess) + 1 / (1 - Math.min(predicted, guess));
      const moved = ((predicted - guess) * curvature) / (curvature + (squares[row] * weight) / l2);
      own[tag] += moved;
      changes[tag] = (-moved * weight) / l2;
      weights[features * classCount + tag] += INTERCEPT_SQUARE * changes[tag];
      changed[count++] = tag;
    }
    addToWeights(vector, weights, changes, changed, count);
  };

  const products = classCount * rows.reduce((total, { vector }) => total + vector.indices.length, 1);
  const passes = clamp(Math.floor(PASSES.products / products), PASSES.fewest, PASSES.most);
  const step = Math.ceil((PRODUCTS_PER_CHECKPOINT * rows.length) / products);
  const [order, random] = [[...rows.keys()], seedrandom(`heads ${seed}`)];
  for (let pass = 0; pass < passes; pass++) {
    shuffle(order, random);
    for (const [at, row] of order.entries()) {
      if (at % step === 0) await checkpoint(job, ACTIVITY, (pass + at / order.length) / passes);
      improve(row);
    }
  }
  return weights;
}
