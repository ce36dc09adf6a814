// Finds the rows that asking an on-demand LF can be limited to.

import type { AskRequest } from "../sources/source.ts";
import { labelsFromVotes } from "./labels.ts";
import { fitFigures, isCovered, type Snapshot } from "./snapshot.ts";

/** A label is uncertain if its probability is below this. */
const CERTAIN = 0.8;

/** The LF's own votes are left out, so that asking it doesn't change which rows it is to be asked about. */
export function rowChooser(snapshot: Snapshot | undefined): AskRequest["rowsOf"] {
  const known = new Map<string, Record<"uncovered" | "uncertain", Set<number>>>();
  return (lf, only) => {
    if (!snapshot) return new Set();
    // Without votes, all LFs have the same rows.
    const key = snapshot.lfs.some(({ name, column }) => name === lf && column.rows.length > 0) ? lf : "";
    const rows = known.get(key) ?? rowsWithout(snapshot, lf);
    known.set(key, rows);
    return rows[only];
  };
}

function rowsWithout(snapshot: Snapshot, lf: string): Record<"uncovered" | "uncertain", Set<number>> {
  const { run, codeFiles, task } = snapshot;
  const silent = run.lfs.flatMap(({ name, column }) => (column.rows.length === 0 ? name : []));
  const { figures } = fitFigures(snapshot, run, codeFiles, new Set([lf, ...silent]));
  const labelOf = labelsFromVotes(figures);
  const rows = { uncovered: new Set<number>(), uncertain: new Set<number>() };
  for (const [row, pattern] of figures.table.ofRow.entries()) {
    if (!isCovered(figures, figures.table.patterns[pattern])) rows.uncovered.add(row);
    if (task.confidenceOf(labelOf(row)) < CERTAIN) rows.uncertain.add(row);
  }
  return rows;
}
