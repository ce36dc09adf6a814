import { type Cell, fieldsOf, findColumn, type ReadOptions, type Table } from "../table.ts";

/**
 * Adds the gold that a reader has worked out, under the project's name for it. The column stays hidden even where the
 * project reads no gold.
 */
export function withGold(table: Table, gold: Cell[], options: ReadOptions): Table {
  const { label } = fieldsOf(options);
  const found = findColumn(table.columns, label);
  const at = found < 0 ? table.columns.length : found;
  for (const [row, record] of table.records.entries()) record[at] = gold[row];
  return hiding({ ...table, columns: table.columns.toSpliced(at, 1, label) }, [label]);
}

export function hiding(table: Table, columns: string[]): Table {
  return columns.length === 0 ? table : { ...table, hidden: [...new Set([...(table.hidden ?? []), ...columns])] };
}
