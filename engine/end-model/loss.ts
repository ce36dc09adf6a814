import { softmax } from "../analysis/math/probability.ts";

/** What a learner minimises. Each strategy is a loss or a series of them, so it doesn't depend on the learner. */
export interface Loss {
  /** The rows that must be scored together: one row, or a bag. Rows in no unit play no part. */
  units: number[][];
  /** Set where the loss is the cross-entropy with these targets, for which a learner may have a quicker method. */
  targets?: WeightedTarget[];
  /**
   * Set where the loss reads more logits for each row than there are classes. Such a fit has as many `probabilities`,
   * and can't be saved. Only learners with `vectors` take it.
   */
  outputs?: number;
  /**
   * The mean loss of some of the units, such as a batch. `logits` has one number for each class for each of their rows,
   * in order. The gradient is written to `gradient` in the same shape.
   */
  evaluate(units: readonly number[][], logits: Float64Array, gradient: Float64Array): number;
}

/** The soft label of one row. */
export interface WeightedTarget {
  row: number;
  probabilities: ArrayLike<number>;
  /** The row's weight in the loss, by default 1. */
  weight?: number;
}

/** The noise-aware loss of Data Programming (Ratner et al., 2016): −Σ classes target · ln predicted. */
export function crossEntropy(targets: WeightedTarget[]): Loss {
  const byRow = new Map(targets.map((target) => [target.row, target]));
  return {
    units: targets.map(({ row }) => [row]),
    targets,
    evaluate(units, logits, gradient) {
      const classCount = logits.length / units.length;
      const predicted = new Float64Array(classCount);
      let loss = 0;
      for (let at = 0; at < units.length; at++) {
        const { probabilities, weight = 1 } = byRow.get(units[at][0]) as WeightedTarget;
        for (let index = 0; index < classCount; index++) predicted[index] = logits[at * classCount + index];
        softmax(predicted);
        for (let index = 0; index < classCount; index++) {
          loss -= weight * probabilities[index] * Math.log(Math.max(predicted[index], Number.MIN_VALUE));
          gradient[at * classCount + index] = (weight * (predicted[index] - probabilities[index])) / units.length;
        }
      }
      return loss / units.length;
    },
  };
}
