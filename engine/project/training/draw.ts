import { increment } from "../../core/grouping.ts";
import { KEYS } from "../../data/store/id-keys.ts";
import type { TrainingSet } from "../../end-model/training-set.ts";
import type { Dataset } from "../dataset/dataset.ts";

/** Limits on what is read for training. The end model may then learn from fewer rows still. */
const MOST = { rows: 250_000, fair: 100_000, byLabel: 100_000, bytes: 200 * 2 ** 20 };

interface Drawn {
  /** Ascending. */
  rows: number[];
  /** Whether the row was drawn regardless of its label. */
  isFair(row: number): boolean;
  from: NonNullable<TrainingSet["drawnFrom"]>;
}

/**
 * Draws the training rows of a corpus that is too large to read whole: a fair sample, and more rows of each label.
 * `labelOf` gives the votes' label, or `classCount` plus the gold class, or undefined for a row with neither.
 * Rows are drawn by the hashes of their ids, so their order changes nothing. Gives nothing where all rows fit.
 */
export function drawForTraining(
  { idKeys, alsoInTest, rows: store }: Dataset,
  labelOf: (row: number) => number | null | undefined,
  classCount: number,
): Drawn | undefined {
  const bytes = store.parts.reduce((total, part) => total + part.bytes, 0);
  const room = Math.min(1, (MOST.bytes * idKeys.length) / bytes / MOST.rows);
  if (idKeys.length <= room * MOST.rows) return undefined;
  const counts = new Map<number | null | undefined, number>();
  const from = { rows: 0, labelled: 0, gold: 0 };
  for (let row = 0; row < idKeys.length; row++) {
    if (alsoInTest.has(row)) continue;
    const label = labelOf(row);
    increment(counts, label);
    from.rows++;
    if (label !== undefined) from.labelled++;
    if ((label ?? 0) >= classCount) from.gold++;
  }
  const isFair = (row: number): boolean => idKeys[row] / KEYS < (room * MOST.fair) / from.rows;
  const quota = (room * MOST.byLabel) / counts.size;
  const rows: number[] = [];
  for (let row = 0; row < idKeys.length; row++) {
    const label = labelOf(row);
    if (isFair(row) || (label !== undefined && idKeys[row] / KEYS < quota / (counts.get(label) as number)))
      rows.push(row);
  }
  return { rows, isFair, from };
}
