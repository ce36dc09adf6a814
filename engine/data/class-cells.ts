import { NONE } from "../analysis/votes.ts";
import type { Location } from "../core/location.ts";
import { InputError } from "../core/problem.ts";
import { didYouMean, foldName, quoted, quotedList } from "../core/wording.ts";
import { cellText, isEmpty, isMissing, plainNumber } from "./cells.ts";
import { type Cell, findColumn, locateRecord, type Table } from "./table.ts";

/** Reads gold cells and vote cells: a class name in any letter case, or a class index. */
export class ClassCells {
  private readonly byName: Map<string, number>;
  private readonly known = new Map<Cell, number | undefined>();

  /** `values` is the config's `classValues`, which maps a file's own codes to classes. It replaces indexes. */
  constructor(
    readonly classes: string[],
    private readonly values?: Record<string, string>,
  ) {
    this.byName = new Map(classes.map((name, index) => [foldName(name), index]));
    for (const [index, name] of classes.entries()) {
      const number = plainNumber(name);
      if (number !== undefined && !this.byName.has(String(number))) this.byName.set(String(number), index);
    }
    const names = new Map(this.byName);
    for (const [value, name] of Object.entries(values ?? {}))
      for (const key of [foldName(value), String(plainNumber(value) ?? foldName(value))])
        this.byName.set(key, names.get(foldName(name)) as number);
  }

  /** The class index, NONE for a cell without a label, or undefined for a cell that can't be read. */
  read(cell: Cell | undefined): number | undefined {
    if (isEmpty(cell)) return NONE;
    if (typeof cell === "object") return undefined;
    if (!this.known.has(cell)) this.known.set(cell, this.interpret(String(cell)));
    return this.known.get(cell);
  }

  /** Whether the cell is empty, or a word for that such as `NA` which is no class. */
  isUnlabelled(cell: Cell | undefined): boolean {
    return isMissing(cell) && this.read(cell) === NONE;
  }

  /** Whether the cell gives a class by its index and not by its name. */
  isIndex(cell: Cell | undefined): boolean {
    return (this.read(cell) ?? NONE) !== NONE && this.named(String(cell)) === undefined;
  }

  private named(text: string): number | undefined {
    const number = plainNumber(text);
    return this.byName.get(foldName(text)) ?? (number === undefined ? undefined : this.byName.get(String(number)));
  }

  private interpret(text: string): number | undefined {
    const [number, named] = [plainNumber(text), this.named(text)];
    if (named !== undefined) return named;
    if (number === undefined) return isMissing(text) ? NONE : undefined;
    if (this.values) return number === NONE ? NONE : undefined;
    return Number.isInteger(number) && number >= NONE && number < this.classes.length ? number : undefined;
  }

  describeUnknown(cell: Cell | undefined): string {
    const text = cellText(cell);
    const code = this.values
      ? `one of "classValues" (${quotedList(Object.keys(this.values))})`
      : `a class index (0 to ${this.classes.length - 1})`;
    const isLastFromOne = !this.values && plainNumber(text) === this.classes.length;
    const advice = isLastFromOne
      ? ` If the file counts from 1, set ${countingFromOne(this.classes)}.`
      : didYouMean(text, this.classes);
    return `${quoted(text)} is neither a class (${quotedList(this.classes)}) nor ${code}.${advice}`;
  }
}

function countingFromOne(classes: string[]): string {
  const values = classes.slice(0, 3).map((name, index) => `"${index + 1}": ${JSON.stringify(name)}`);
  return `"classValues": { ${values.join(", ")}${classes.length > 3 ? ", …" : ""} } in lflens.json`;
}

/** Which numbers a table's gold column has. They show whether its numbering of the classes is ambiguous. */
export interface GoldNumbers {
  firstMinus?: Location;
  hasPlus?: boolean;
  hasOther?: boolean;
  /** For tables that may count from 1: the first label that is an index, and whether any label is 0. */
  firstIndex?: Location;
  hasZero?: boolean;
}

export function goldNumbersOf(table: Table, column: string, cells: ClassCells): GoldNumbers {
  const at = findColumn(table.columns, column);
  const goldNumbers: GoldNumbers = {};
  for (let record = 0; at >= 0 && record < table.records.length && !goldNumbers.hasOther; record++) {
    if (cells.isUnlabelled(table.records[record][at])) continue;
    const number = Number(cellText(table.records[record][at]));
    if (number === -1) goldNumbers.firstMinus ??= locateRecord(table, record);
    else goldNumbers[number === 1 ? "hasPlus" : "hasOther"] = true;
  }
  if (at < 0 || !table.mayCountFromOne) return goldNumbers;
  const first = table.records.findIndex((record) => cells.isIndex(record[at]));
  if (first < 0) return goldNumbers;
  const hasZero = table.records.some((record) => plainNumber(cellText(record[at])) === 0);
  return { ...goldNumbers, firstIndex: locateRecord(table, first), hasZero };
}

/** Throws where the numbers in a split's gold column could stand for classes in two ways. */
export function requireClearNumbering(goldNumbers: GoldNumbers[], column: string, cells: ClassCells): void {
  const firstIndex = goldNumbers.find((each) => each.firstIndex)?.firstIndex;
  if (firstIndex && !goldNumbers.some(({ hasZero }) => hasZero))
    throw new InputError(
      `No label is 0, so the labels may count from 0 or from 1. If from 1, set ${countingFromOne(cells.classes)}. If from 0, start that list with "0".`,
      firstIndex,
    );
  // -1 and 1 may be "no gold" and the second class, or the negative and the positive class.
  const firstMinus = goldNumbers.find((each) => each.firstMinus)?.firstMinus;
  if (
    cells.read(-1) !== NONE ||
    !firstMinus ||
    !goldNumbers.some(({ hasPlus }) => hasPlus) ||
    goldNumbers.some(({ hasOther }) => hasOther)
  )
    return;
  throw new InputError(
    `Column ${quoted(column)} holds only -1 and 1, so -1 could be a class or mean "no gold". ` +
      'If it is a class, set "classes": ["-1", "1"] in lflens.json. If not, leave those cells empty.',
    firstMinus,
  );
}
