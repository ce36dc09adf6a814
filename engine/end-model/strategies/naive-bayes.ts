// Naive Bayes on soft labels: multinomial where the features are counts or weights of words, and Gaussian where some
// are negative. Both give a linear model.
import { mean } from "../../analysis/math/arithmetic.ts";
import type { SparseVector } from "../features/sparse-vector.ts";
import { featureCount } from "../features/sparse-vector.ts";
import { classify } from "../learners/linear/model.ts";
import type { WeightedTarget } from "../loss.ts";

/** The additive smoothing, as a share of a feature's mean value. */
const SMOOTHING = 0.5;
const LEAST_VARIANCE = 1e-3;

/** Fits to the targets, and gives a function that predicts a row under equal class priors. */
type FitNaiveBayes = (targets: WeightedTarget[]) => (row: number) => Float64Array;

interface ClassSums {
  /** The sum of each feature's values in each class, at feature × classCount + class. */
  sums: Float64Array;
  /** The number of rows in each class. */
  rows: Float64Array;
}

export function naiveBayes(vectors: SparseVector[], classCount: number): FitNaiveBayes {
  const features = featureCount(vectors);
  const isSigned = vectors.some(({ values }) => values.some((value) => value < 0));
  let [total, count] = [0, 0];
  for (const { values } of vectors) {
    for (const value of values) total += value;
    count += values.length;
  }
  return (targets) => {
    const byClass = { sums: new Float64Array(features * classCount), rows: new Float64Array(classCount) };
    const squares = new Float64Array(features);
    for (const { row, probabilities } of targets) {
      const { indices, values } = vectors[row];
      for (let term = 0; term < indices.length; term++) squares[indices[term]] += values[term] ** 2;
      for (let index = 0; index < classCount; index++) {
        const share = probabilities[index];
        if (share === 0) continue;
        byClass.rows[index] += share;
        for (let term = 0; term < indices.length; term++)
          byClass.sums[indices[term] * classCount + index] += share * values[term];
      }
    }
    const weights = isSigned
      ? gaussian(byClass, squares, targets.length)
      : multinomial(byClass, (SMOOTHING * total) / count);
    return (row) => classify(vectors[row], weights, classCount);
  };
}

function multinomial({ sums, rows }: ClassSums, smoothing: number): Float64Array {
  const totals = new Float64Array(rows.length);
  for (let at = 0; at < sums.length; at++) totals[at % rows.length] += sums[at] + smoothing;
  const weights = new Float64Array(sums.length + rows.length);
  for (let at = 0; at < sums.length; at++) weights[at] = Math.log((sums[at] + smoothing) / totals[at % rows.length]);
  return weights;
}

/** The classes share each feature's variance. It is shrunk toward the mean variance, since a few rows say little. */
function gaussian({ sums, rows }: ClassSums, squares: Float64Array, rowCount: number): Float64Array {
  const classCount = rows.length;
  const means = sums.map((sum, at) => sum / (rows[at % classCount] || 1));
  const spreads = squares.slice();
  for (let at = 0; at < sums.length; at++) spreads[Math.floor(at / classCount)] -= sums[at] * means[at];
  const usual = Math.max(mean(spreads) / rowCount, LEAST_VARIANCE * (mean(squares) / rowCount), Number.EPSILON);
  const weights = new Float64Array(sums.length + classCount);
  for (let at = 0; at < sums.length; at++) {
    weights[at] = means[at] / ((spreads[Math.floor(at / classCount)] / rowCount + usual) / 2);
    weights[sums.length + (at % classCount)] -= (weights[at] * means[at]) / 2;
  }
  return weights;
}
