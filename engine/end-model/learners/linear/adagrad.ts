import seedrandom from "seedrandom";
import { checkpoint, type Job } from "../../../core/job.ts";
import type { SparseVector } from "../../features/sparse-vector.ts";
import type { Loss } from "../../loss.ts";
import { ACTIVITY, type LinearShape, writeLogits } from "./model.ts";

const BATCHES = { units: 32, rate: 1 };
/** With many classes, nearly all of a row's errors are below this share of its largest, and can be skipped. */
const NEGLIGIBLE = 0.005;

/** AdaGrad (Duchi et al., 2011), which touches only the weights of a row's features. */
export async function descendInBatches(
  vectors: SparseVector[],
  loss: Loss,
  { features, classCount, seed = 0 }: LinearShape,
  { l2, passes, weights }: { l2: number; passes: number; weights: Float64Array },
  job: Job,
): Promise<Float64Array> {
  const random = seedrandom(`batches ${seed}`);
  // A feature's penalty is shared out among the rows that have it.
  const rowsWith = new Float64Array(features);
  for (const row of loss.units.flat()) for (const index of vectors[row].indices) rowsWith[index]++;
  const squares = new Float32Array(weights.length).fill(0.01);
  const step = (index: number, gradient: number): void => {
    squares[index] += gradient * gradient;
    weights[index] -= (rate * gradient) / Math.sqrt(squares[index]);
  };
  let rate = BATCHES.rate;
  for (let pass = 0; pass < passes; pass++) {
    rate = BATCHES.rate * (1 - pass / passes);
    const keys = loss.units.map(random);
    const order = [...keys.keys()].sort((a, b) => keys[a] - keys[b]);
    for (let first = 0; first < order.length; first += BATCHES.units) {
      await checkpoint(job, ACTIVITY, (pass + first / order.length) / passes);
      const units = order.slice(first, first + BATCHES.units).map((unit) => loss.units[unit]);
      const rows = units.flat();
      const [logits, errors] = [0, 1].map(() => new Float64Array(rows.length * classCount));
      for (const [at, row] of rows.entries()) writeLogits(vectors[row], weights, logits, at * classCount, classCount);
      loss.evaluate(units, logits, errors);
      for (const [at, row] of rows.entries()) {
        const { indices, values } = vectors[row];
        const own = errors.subarray(at * classCount, (at + 1) * classCount);
        const least = NEGLIGIBLE * own.reduce((most, error) => Math.max(most, Math.abs(error)), 0);
        for (let classIndex = 0; classIndex < classCount; classIndex++) {
          const error = own[classIndex] * units.length;
          step(features * classCount + classIndex, error);
          if (Math.abs(own[classIndex]) < least) continue;
          for (let term = 0; term < indices.length; term++) {
            const index = indices[term] * classCount + classIndex;
            step(index, error * values[term] + (l2 * weights[index]) / rowsWith[indices[term]]);
          }
        }
      }
    }
  }
  return weights;
}
