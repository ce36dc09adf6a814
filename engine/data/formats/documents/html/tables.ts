// Gives each cell of a table its row and column, by the HTML standard's algorithm for forming a table.
import type { CellPosition } from "../../../../core/documents/structure.ts";
import { limits } from "../../../../core/limits.ts";
import { InputError } from "../../../../core/problem.ts";
import { formatCount } from "../../../../core/wording.ts";
import { attributeOf, childrenOf, type Element, isShown } from "./elements.ts";

type PlacedCell = Omit<CellPosition, "table"> & { element: Element; isHeader?: true };

/** A table is mere layout if it says so, or if it is a frame around one cell. */
export function cellsOf(table: Element): { cells: PlacedCell[]; isLayout: boolean } {
  const cells: PlacedCell[] = [];
  let rowsBefore = 0;
  // A footer is drawn last, wherever it is written.
  for (const group of [...shown(table, "thead", "tbody"), ...shown(table, "tfoot")]) {
    const rows = shown(group, "tr");
    /** For each column, the first row of the group that no cell from above covers. */
    const freeFrom: number[] = [];
    for (const [row, line] of rows.entries()) {
      let column = 0;
      for (const element of shown(line, "td", "th")) {
        while (freeFrom[column] > row) column++;
        const columns = Math.min(spanOf(element, "colspan") || 1, limits.columnSpan);
        // A span of 0 reaches to the end of the group, and none reaches further.
        const height = Math.min(spanOf(element, "rowspan") || rows.length, rows.length - row);
        if (column + columns > limits.columns)
          throw new InputError(`A table in the document has over ${formatCount(limits.columns)} columns.`);
        const isHeader = element.tagName === "th" || group.tagName === "thead";
        const position = { row: rowsBefore + row + 1, column: column + 1, rows: height, columns };
        cells.push({ element, ...position, ...(isHeader && { isHeader }) });
        for (const end = column + columns; column < end; column++)
          freeFrom[column] = Math.max(freeFrom[column] ?? 0, row + height);
      }
    }
    rowsBefore += rows.length;
  }
  return { cells, isLayout: cells.length === 1 || /^(?:presentation|none)$/i.test(attributeOf(table, "role") ?? "") };
}

function shown(parent: Element, ...names: string[]): Element[] {
  return childrenOf(parent, ...names).filter(isShown);
}

function spanOf(cell: Element, name: string): number {
  const span = Number.parseInt(attributeOf(cell, name) ?? "", 10);
  return span >= 0 ? span : 1;
}
