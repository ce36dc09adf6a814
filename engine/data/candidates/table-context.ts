import { partitionPoint } from "../../core/arrays.ts";
import type { TableCell } from "../../core/documents/structure.ts";

interface TableRow {
  row: number;
  /** The cells that start in it, from left to right. */
  own: TableCell[];
  /** Those, and the merged cells that reach down into it. */
  cells: TableCell[];
  /** The rows of the header that it stands under or is part of. */
  header: TableRow[];
}

/** Only so many rows above a cell are its header, since a table may mark all of its cells as headers. */
const MOST_HEADER_ROWS = 10;

const byColumn = (a: TableCell, b: TableCell): number => a.column - b.column || a.row - b.row;

/** Finds the cells that give one table's cells their meaning. */
export class TableContext {
  /** Rows in which no cell starts are left out, since they add none. */
  private readonly rows = new Map<number, TableRow>();
  /** For each cell that is merged over rows, those of them that are keys of `rows`. */
  private readonly rowsOfMerged = new Map<TableCell, number[]>();

  /** `cells` are in the order of the text, and so row by row. */
  constructor(readonly cells: TableCell[]) {
    let last: TableRow | undefined;
    for (const cell of cells) {
      const { row } = cell;
      if (last?.row !== row) {
        const reaching: TableCell[] = last?.cells.filter((above) => above.row + above.rows > row) ?? [];
        for (const above of reaching) this.rowsOfMerged.get(above)?.push(row);
        last = { row, own: [], cells: reaching, header: [] };
        this.rows.set(row, last);
      }
      last.own.push(cell);
      last.cells.push(cell);
      if (cell.rows > 1) this.rowsOfMerged.set(cell, [row]);
    }
    for (const row of this.rows.values()) row.cells.sort(byColumn);
    findHeaders([...this.rows.values()]);
  }

  /** The rows that a cell covers. */
  rowsOf(cell: TableCell): number[] {
    return this.rowsOfMerged.get(cell) ?? [cell.row];
  }

  /** The cells that cover any of these rows, from left to right. */
  cellsIn(rows: number[]): readonly TableCell[] {
    if (rows.length === 1) return this.rows.get(rows[0])?.cells ?? [];
    return [...new Set(rows.flatMap((row) => this.cellsIn([row])))].sort(byColumn);
  }

  /** The header's cells above a cell, from the top down. */
  headerOf(cell: TableCell): TableCell[] {
    const { header } = this.rows.get(cell.row) as TableRow;
    return header.flatMap((row) => cellsOver(cell, row)).filter((above) => above.row + above.rows <= cell.row);
  }
}

/** The cells that start in a row and share a column with this one. */
function cellsOver({ column, columns }: TableCell, { own }: TableRow): TableCell[] {
  return own.slice(
    partitionPoint(own, (each) => each.column + each.columns <= column),
    partitionPoint(own, (each) => each.column < column + columns),
  );
}

/** Each run of header rows is the header of the rows down to the next. */
function findHeaders(rows: TableRow[]): void {
  // A lone cell in a table of several columns is a title.
  const width = rows.some(({ cells }) => cells.length > 1) ? 2 : 1;
  // The corner of a header is often a plain cell.
  const isMarked = ({ own, cells }: TableRow): boolean =>
    cells.length >= width && own.slice(own.length > 1 ? 1 : 0).every(({ isHeader }) => isHeader);
  const isInHeader = rows.some(isMarked) ? rows.map(isMarked) : guessHeader(rows, width);
  let header: TableRow[] = [];
  for (const [at, row] of rows.entries()) {
    if (isInHeader[at] && !isInHeader[at - 1]) header = [];
    if (isInHeader[at] && header.length < MOST_HEADER_ROWS) header.push(row);
    row.header = header;
  }
}

/** The first row is the header, and so is each next one that does nothing but divide wider cells into columns. */
function guessHeader(rows: TableRow[], width: number): boolean[] {
  const first = rows.findIndex(({ cells }) => cells.length >= width);
  // A header cell beside a plain one labels its row, as in a form.
  if (rows[first].own.some(({ isHeader }) => isHeader)) return [];
  const divides = (row: TableRow, above: TableRow): boolean =>
    row.own.every((cell) => cellsOver(cell, above).some(({ columns }) => columns > cell.columns));
  let last = first;
  while (last + 1 < rows.length && divides(rows[last + 1], rows[last])) last++;
  return rows.map((_, at) => at >= first && at <= last);
}
