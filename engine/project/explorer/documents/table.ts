// Lays a table out as HTML wants it: row by row, with a cell for each empty place.
import type { TableCell } from "../../../core/documents/structure.ts";
import { TableContext } from "../../../data/candidates/table-context.ts";
import type { Excerpt, Excerpts } from "./excerpt.ts";

export interface ShownCell {
  /** An empty cell has none. */
  content?: Excerpt;
  rows: number;
  columns: number;
  isHeader?: boolean;
}

export interface ShownTable {
  kind: "table";
  columns: number;
  /** Runs of rows, and between them the numbers of rows that are left out. */
  runs: (ShownCell[][] | number)[];
}

/** A table with more rows is cut to its header and the rows near the mentions. */
const MOST_ROWS = 10;
const ROWS_AROUND = 2;

/** `cells` are all of one table's. It is shown whole if none of them is `mentioned`. */
export function showTable(cells: TableCell[], excerpts: Excerpts, mentioned: TableCell[] = []): ShownTable {
  const context = new TableContext(cells);
  const rows = [...new Set(cells.map(({ row }) => row))];
  const header = new Set(mentioned.flatMap((cell) => context.headerOf(cell).flatMap((above) => context.rowsOf(above))));
  const near = mentioned.map(({ row }) => rows.indexOf(row));
  const isWhole = mentioned.length === 0 || rows.length <= MOST_ROWS;
  const isWanted = (at: number): boolean =>
    isWhole || at === 0 || header.has(rows[at]) || near.some((other) => Math.abs(at - other) <= ROWS_AROUND);

  const runs: { isShown: boolean; rows: number[] }[] = [];
  for (const [at, row] of rows.entries()) {
    // A note that one row is left out would take as much room as the row.
    const isShown = isWanted(at) || (isWanted(at - 1) && (at === rows.length - 1 || isWanted(at + 1)));
    if (runs.at(-1)?.isShown === isShown) runs[runs.length - 1].rows.push(row);
    else runs.push({ isShown, rows: [row] });
  }
  const shown = context.cellsIn(runs.flatMap((run) => (run.isShown ? run.rows : [])));
  const columns = [...new Set(shown.map(({ column }) => column))];

  const showRow = (row: number, run: number[], at: number): ShownCell[] => {
    const line: ShownCell[] = [];
    let next = 0;
    for (const cell of context.cellsIn([row])) {
      const first = columns.indexOf(cell.column);
      if (first > next) line.push({ rows: 1, columns: first - next });
      next = Math.max(next, endOf(columns, first, cell.column + cell.columns));
      if (cell.row < row && at > 0) continue;
      line.push({
        content: excerpts.ofBlock(cell),
        rows: endOf(run, at, cell.row + cell.rows) - at,
        columns: Math.max(1, next - first),
        ...((cell.isHeader || header.has(cell.row)) && { isHeader: true }),
      });
    }
    return next < columns.length ? [...line, { rows: 1, columns: columns.length - next }] : line;
  };
  return {
    kind: "table",
    columns: columns.length,
    runs: runs.map(({ isShown, rows: run }) => (isShown ? run.map((row, at) => showRow(row, run, at)) : run.length)),
  };
}

/** The index of the first of the rising numbers, from `from` on, that reaches `limit`. */
function endOf(rising: number[], from: number, limit: number): number {
  let at = from;
  while (rising[at] < limit) at++;
  return at;
}
