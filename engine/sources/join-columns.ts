import type { VoteColumn } from "../analysis/votes.ts";
import { joinArrays } from "../core/arrays.ts";

/** Joins one LF's votes on consecutive runs of rows, each of which is numbered from 0 and begins at `start`. */
export function joinColumns(parts: { column: VoteColumn; start: number }[]): VoteColumn {
  const rows = parts.map(({ column, start }) => column.rows.map((row) => start + row));
  const classes = parts.map(({ column }) => column.classes);
  const Kind = classes.some((each) => each instanceof Int32Array) ? Int32Array : Int16Array;
  return { rows: joinArrays(Uint32Array, rows), classes: joinArrays<VoteColumn["classes"]>(Kind, classes) };
}
