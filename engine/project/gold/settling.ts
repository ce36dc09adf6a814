// The rows to label in order to learn how accurate one LF is.
import type { LfFigures, Snapshot } from "../snapshot.ts";
import { rowOrdersOf } from "./row-orders.ts";

/** With gold on this many of an LF's rows, its accuracy is known to within about 20 points either way. */
const ROWS_TO_SETTLE = 20;

/** How many more of the LF's rows need gold. It is never more than the corpus has of them. */
export function labelsToSettle({ gold, dataset }: Snapshot, { column }: LfFigures): number {
  let [wanted, open] = [ROWS_TO_SETTLE, 0];
  for (const row of column.rows)
    if (gold.classes[row] >= 0) wanted--;
    else if (row < dataset.corpusSize && !dataset.alsoInTest.has(row)) open++;
  return Math.max(0, Math.min(wanted, open));
}

/** That many of its rows, at random, since the first rows of a file are often alike. */
export function rowsToSettle(snapshot: Snapshot, lf: LfFigures): Uint32Array {
  const { dataset, gold } = snapshot;
  const isVotedOn = new Uint8Array(dataset.rows.length);
  for (const row of lf.column.rows) isVotedOn[row] = 1;
  return rowOrdersOf(dataset)
    .forPicking.filter((row) => isVotedOn[row] && gold.classes[row] < 0)
    .slice(0, labelsToSettle(snapshot, lf));
}
