import { mostProbable } from "../../analysis/math/probability.ts";
import { stratifiedFolds } from "../folds.ts";
import type { Input } from "../learner.ts";
import type { WeightedTarget } from "../loss.ts";

export interface LabelledBag {
  rows: number[];
  /** The bag's soft label. */
  probabilities: ArrayLike<number>;
}

interface BagFold {
  training: LabelledBag[];
  heldOut: LabelledBag[];
}

const FOLDS = 5;

/** A bag counts as labelled if its first row has a target. */
export function labelledBags(bags: number[][], targets: WeightedTarget[]): LabelledBag[] {
  const byRow = new Map(targets.map(({ row, probabilities }) => [row, probabilities]));
  return bags.flatMap((rows) => {
    const probabilities = byRow.get(rows[0]);
    return probabilities ? { rows, probabilities } : [];
  });
}

/** Holds out each bag once, and whole. */
export function bagFolds(bags: LabelledBag[], inputs: readonly Input[]): BagFold[] {
  const folds = stratifiedFolds(
    bags,
    FOLDS,
    ({ probabilities }) => mostProbable(probabilities),
    ({ rows }) => rows.map((row) => inputs[row]),
  );
  return folds
    .filter(({ length }) => length > 0)
    .map((heldOut) => {
      const out = new Set(heldOut);
      return { training: bags.filter((bag) => !out.has(bag)), heldOut };
    });
}
