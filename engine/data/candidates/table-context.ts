import type { TableCell } from "../../core/documents/structure.ts";

const lastRowOf = ({ row, rows }: TableCell): number => row + rows - 1;
const shareColumn = (a: TableCell, b: TableCell): boolean =>
  a.column < b.column + b.columns && b.column < a.column + a.columns;

/** Finds the cells that give one table's cells their meaning. */
export class TableContext {
  /** The cells that cover each row. Rows in which no cell starts are left out, since they add none. */
  private readonly covering = new Map<number, TableCell[]>();
  /** For each cell that is merged over rows, those of them that are keys of `covering`. */
  private readonly rowsOfMerged = new Map<TableCell, number[]>();
  private readonly header: TableCell[] = [];

  /** `cells` are in the order of the text, and so row by row. */
  constructor(readonly cells: TableCell[]) {
    let open: TableCell[] = [];
    for (const cell of cells) {
      if (!this.covering.has(cell.row)) {
        open = open.filter((above) => lastRowOf(above) >= cell.row);
        for (const above of open) this.rowsOfMerged.get(above)?.push(cell.row);
        this.covering.set(cell.row, open);
      }
      open.push(cell);
      if (cell.rows > 1) this.rowsOfMerged.set(cell, [cell.row]);
    }
    this.header = this.findHeader();
  }

  /** The rows that a cell covers. */
  rowsOf(cell: TableCell): number[] {
    return this.rowsOfMerged.get(cell) ?? [cell.row];
  }

  /** The cells that cover any of these rows, from left to right. */
  cellsIn(rows: number[]): TableCell[] {
    const cells = new Set(rows.flatMap((row) => this.covering.get(row) ?? []));
    return [...cells].sort((a, b) => a.column - b.column || a.row - b.row);
  }

  /** The header's cells above a cell, from the top down. */
  headerOf(cell: TableCell): TableCell[] {
    return this.header.filter((above) => lastRowOf(above) < cell.row && shareColumn(above, cell));
  }

  /**
   * The header is the first row that has several cells, since a lone cell above that is a title. It goes on for as long
   * as the next row is marked as a header, is covered by a cell of the header, or divides one into columns.
   */
  private findHeader(): TableCell[] {
    const rows = [...this.covering].map(([row, cells]) => ({ cells, own: cells.filter((cell) => cell.row === row) }));
    const first = Math.max(
      0,
      rows.findIndex(({ cells }) => cells.length > 1),
    );
    const marked = rows.map(({ own }) => own.every(({ isHeader }) => isHeader));
    // A header cell beside a plain one labels its row, as in a form, and such a table may have no header.
    if (!marked[first] && rows[first].own.some(({ isHeader }) => isHeader)) return [];
    const header = [...rows[first].own];
    for (let at = first + 1; at < rows.length; at++) {
      const { cells, own } = rows[at];
      const divides = (above: TableCell): boolean => own.filter((cell) => shareColumn(above, cell)).length > 1;
      const goesOn = cells.some((cell) => header.includes(cell)) || rows[at - 1].own.some(divides);
      if (marked[first] ? !marked[at] : !goesOn) break;
      header.push(...own);
    }
    return header;
  }
}
