import type { Box, CellPosition } from "../../../../../core/documents/structure.ts";
import type { Interval } from "../geometry.ts";
import { linesOf } from "../layout/paragraphs.ts";
import { joinPhrases, type Phrase } from "../layout/phrases.ts";
import { spanOf } from "./boundaries.ts";

export type Cell = Omit<CellPosition, "table"> & { lines: Phrase[] };

/** A cell in the making, with its first and last column and row. */
export interface Draft extends Box {
  lines: Phrase[];
  columns: Interval;
  rows: Interval;
  /** Whether it heads the lines under it, and so has a column of its own before the first. */
  isGroupLabel?: boolean;
}

const AXES = ["rows", "columns"] as const;
const keyOf = (row: number, column: number): number => row * 2 ** 20 + column;

/** Gives each place in a table to one cell at most. */
export class Grid {
  readonly drafts: Draft[] = [];
  private readonly owners = new Map<number, Draft>();

  /** Each cell first gets its top left corner, and then as much of the rest as no other has. */
  constructor(drafts: Draft[]) {
    const wanted = new Map(drafts.map((draft) => [draft, { rows: draft.rows[1], columns: draft.columns[1] }]));
    for (const draft of drafts) {
      const [[row], [column]] = [draft.rows, draft.columns];
      const owner = this.owners.get(keyOf(row, column));
      if (owner) owner.lines.push(...draft.lines);
      else if (this.resize(draft, [row, row], [column, column])) this.drafts.push(draft);
    }
    for (const axis of AXES)
      for (const draft of this.drafts)
        while (draft[axis][1] < (wanted.get(draft)?.[axis] as number) && this.grow(draft, axis, "end"));
  }

  /** Adds a row or a column to a cell if it is free, and says whether it was. */
  grow(draft: Draft, axis: (typeof AXES)[number], side: "start" | "end"): boolean {
    const [first, last] = draft[axis];
    const grown: Interval = side === "start" ? [first - 1, last] : [first, last + 1];
    return axis === "rows" ? this.resize(draft, grown, draft.columns) : this.resize(draft, draft.rows, grown);
  }

  /** Enlarges a cell if all the new places are free, and says whether they were. */
  resize(draft: Draft, rows: Interval, columns: Interval): boolean {
    const keys: number[] = [];
    for (let row = rows[0]; row <= rows[1]; row++)
      for (let column = columns[0]; column <= columns[1]; column++) {
        if ((this.owners.get(keyOf(row, column)) ?? draft) !== draft) return false;
        keys.push(keyOf(row, column));
      }
    for (const key of keys) this.owners.set(key, draft);
    Object.assign(draft, { rows, columns });
    return true;
  }

  /** Rows and columns in which no cell starts are left out. */
  cells(): Cell[] {
    const [rowsOf, columnsOf] = AXES.map((axis) => {
      const starts = [...new Set(this.drafts.map((draft) => draft[axis][0]))].sort((a, b) => a - b);
      return (draft: Draft): Interval => spanOf([draft[axis][0], draft[axis][1] + 1], starts);
    });
    return this.drafts
      .map((draft) => {
        const [[row, endRow], [column, endColumn]] = [rowsOf(draft), columnsOf(draft)];
        const lines = linesOf(draft.lines).map(joinPhrases);
        return { row: row + 1, column: column + 1, rows: endRow - row, columns: endColumn - column, lines };
      })
      .sort((a, b) => a.row - b.row || a.column - b.column);
  }
}
