// Reads columns of gold and of votes by the rules of a task.

import { NONE } from "../analysis/votes.ts";
import { InputError } from "../core/problem.ts";
import type { Row } from "../core/row.ts";
import { quoted } from "../core/wording.ts";
import type { Table } from "../data/table.ts";
import { findColumn, goldColumnOf, recordError } from "../data/table.ts";
import type { Task } from "./task.ts";

/** Reads a cell of a table, and says where it is if it is wrong. */
export function readingAt(table: Table, record: number, column: string, read: () => number): number {
  try {
    return read();
  } catch (error) {
    throw error instanceof InputError
      ? recordError(table, record, `In column ${quoted(column)}, ${error.reason}`)
      : error;
  }
}

/** The label in a column for each of the tables' `rows`. It is `NONE` where a table lacks the column. */
export function readLabels(
  task: Task,
  tables: Table[],
  rows: readonly Row[],
  columnOf: (table: Table) => string,
): Int32Array {
  const labels = new Int32Array(rows.length).fill(NONE);
  let first = 0;
  for (const table of tables) {
    const [column, { records }] = [goldColumnOf(table, columnOf(table)), table];
    const at = findColumn(table.columns, column);
    for (let record = 0; at >= 0 && record < records.length; record++)
      labels[first + record] = readingAt(table, record, column, () =>
        task.readLabel(records[record][at], rows[first + record]),
      );
    first += records.length;
  }
  return labels;
}
