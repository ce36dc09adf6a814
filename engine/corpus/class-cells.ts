import { NONE } from "../analysis/votes.ts";
import { didYouMean, foldName, quoted, quotedList } from "../wording.ts";
import { cellText, isEmpty, plainNumber } from "./cells.ts";
import { type Cell, findColumn, recordError, type Table } from "./table.ts";

/** Reads gold cells and vote cells: a class name in any letter case, or a class index. */
export class ClassCells {
  private readonly byName: Map<string, number>;
  private readonly known = new Map<Cell, number | undefined>();

  constructor(readonly classes: string[]) {
    this.byName = new Map(classes.map((name, index) => [foldName(name), index]));
    for (const [index, name] of classes.entries()) {
      const number = plainNumber(name);
      if (number !== undefined && !this.byName.has(String(number))) this.byName.set(String(number), index);
    }
  }

  /** The class index, NONE, or undefined for a cell that is neither. */
  read(cell: Cell | undefined): number | undefined {
    if (isEmpty(cell)) return NONE;
    if (typeof cell === "object") return undefined;
    if (!this.known.has(cell)) this.known.set(cell, this.interpret(String(cell)));
    return this.known.get(cell);
  }

  private interpret(text: string): number | undefined {
    const number = plainNumber(text);
    const named =
      this.byName.get(foldName(text)) ?? (number === undefined ? undefined : this.byName.get(String(number)));
    if (named !== undefined || number === undefined) return named;
    return Number.isInteger(number) && number >= NONE && number < this.classes.length ? number : undefined;
  }

  describeUnknown(cell: Cell | undefined): string {
    const text = cellText(cell);
    return (
      `${quoted(text)} is neither a class (${quotedList(this.classes)}) ` +
      `nor a class index (0 to ${this.classes.length - 1}).${didYouMean(text, this.classes)}`
    );
  }

  require(cell: Cell | undefined, table: Table, record: number, column: string): number {
    const index = this.read(cell);
    if (index !== undefined) return index;
    throw recordError(table, record, `In column ${quoted(column)}, ${this.describeUnknown(cell)}`);
  }
}

/** The gold class of each record of the tables, in order. */
export function readGoldColumn(tables: Table[], column: string, cells: ClassCells): Int16Array {
  rejectSigns(tables, column, cells);
  return Int16Array.from(
    tables.flatMap((table) => {
      const at = findColumn(table.columns, column);
      return table.records.map((record, index) => cells.require(record[at], table, index, column));
    }),
  );
}

/** -1 and 1 may be "no gold" and the second class, or the negative and the positive class. */
function rejectSigns(tables: Table[], column: string, cells: ClassCells): void {
  if (cells.read(-1) !== NONE) return;
  let firstMinus: [Table, number] | undefined;
  let hasPlus = false;
  for (const table of tables) {
    const at = findColumn(table.columns, column);
    for (const [index, record] of table.records.entries()) {
      if (isEmpty(record[at])) continue;
      const number = Number(cellText(record[at]));
      if (number === -1) firstMinus ??= [table, index];
      else if (number === 1) hasPlus = true;
      else return;
    }
  }
  if (!firstMinus || !hasPlus) return;
  throw recordError(
    ...firstMinus,
    `Column ${quoted(column)} holds only -1 and 1, so -1 could be a class or mean "no gold". ` +
      'If it is a class, set "classes": ["-1", "1"] in lflens.json. If not, leave those cells empty.',
  );
}
