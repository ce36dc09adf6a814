// Puts the predictions for a bag's rows together.
import { mostProbable } from "../../analysis/math/probability.ts";
import type { Prediction } from "../saved.ts";
import type { Pooling } from "../settings.ts";

/** The class that a bag has, under any-row pooling, if any of its rows has it: `positive`, or else the second. */
export function bagClass(positive: number | undefined): number {
  return positive ?? 1;
}

/** A model that names no pooling never saw bags, or learned from them by any-row pooling. */
export function bagPrediction(rows: Prediction[], pooling: Pooling | undefined, positive?: number): Prediction {
  // A row without evidence only repeats the prior.
  const known = rows.filter(({ hasEvidence }) => hasEvidence);
  if (known.length <= 1) return known[0] ?? rows[0];
  const byAnyRow = pooling === "any-row" || (pooling === undefined && rows[0].probabilities.length === 2);
  if (byAnyRow) return likeliestRow(known, bagClass(positive));
  const probabilities = meanOf(known.map((row) => row.probabilities));
  return { label: mostProbable(probabilities), probabilities, hasEvidence: true };
}

/** The row with the highest probability of a class. Rows with evidence come first. */
export function likeliestRow(rows: Prediction[], label: number): Prediction {
  return rows.reduce((best, row) =>
    (Number(row.hasEvidence) - Number(best.hasEvidence) || row.probabilities[label] - best.probabilities[label]) > 0
      ? row
      : best,
  );
}

/** The mean of some probabilities. `weights` must add up to 1, and are equal by default. */
export function meanOf(rows: ArrayLike<number>[], weights?: ArrayLike<number>): Float64Array {
  const mean = new Float64Array(rows[0].length);
  for (const [at, row] of rows.entries())
    for (let index = 0; index < mean.length; index++) mean[index] += (weights?.[at] ?? 1 / rows.length) * row[index];
  return mean;
}
