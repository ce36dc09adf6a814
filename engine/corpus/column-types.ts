import { type Location, type Problem, problem } from "../problem.ts";
import { quoted } from "../wording.ts";
import { cellValue, isEmpty, plainNumber, type Value } from "./cells.ts";
import { recordsWith } from "./sparse.ts";
import { type Cell, findColumn, locateRecord, type Table } from "./table.ts";

/** How a column's cells become values. Only CSV and TSV cells are converted; other formats carry their own types. */
export const readings = ["as-is", "numbers", "decimal-commas"] as const;
export type Reading = (typeof readings)[number];

interface FilledCell {
  cell: Cell;
  location: Location;
  isDelimited: boolean;
}

/** What the cells of a column in one table look like. */
export interface ColumnTally {
  numbers: number;
  others: number;
  firstOther?: FilledCell;
  allGrouped: boolean;
  allDecimalCommas: boolean;
  someSurelyDecimal: boolean;
}

const DECIMAL_COMMA = /^-?(?:0|[1-9]\d*)(?:,\d+)?$/;
const THOUSANDS_COMMA = /^-?[1-9]\d{0,2},\d{3}$/;
const GROUPED_NUMBER = /^-?\d{1,3}(?:[,.\s']\d{3})+(?:[,.]\d+)?$|^-?\d+,\d+$/;

export function readCell(cell: Cell | undefined, reading: Reading, table: Table): Value {
  if (reading === "as-is" || typeof cell !== "string" || !table.separator) return cellValue(cell);
  if (isEmpty(cell)) return null;
  return plainNumber(reading === "decimal-commas" ? cell.replace(",", ".") : cell) ?? cellValue(cell);
}

export function tallyColumn(table: Table, column: string): ColumnTally {
  const tally: ColumnTally = {
    numbers: 0,
    others: 0,
    allGrouped: true,
    allDecimalCommas: true,
    someSurelyDecimal: false,
  };
  const at = findColumn(table.columns, column);
  for (const record of recordsWith(table, at)) {
    const cell = table.records[record][at];
    if (isEmpty(cell)) continue;
    const text = typeof cell === "string" ? cell.trim() : "";
    tally.allDecimalCommas &&= table.separator === ";" && DECIMAL_COMMA.test(text);
    if (typeof cell === "number" || (table.separator && plainNumber(text) !== undefined)) {
      tally.numbers++;
      continue;
    }
    tally.others++;
    tally.firstOther ??= { cell, location: locateRecord(table, record), isDelimited: table.separator !== undefined };
    tally.allGrouped &&= GROUPED_NUMBER.test(text);
    tally.someSurelyDecimal ||= text.includes(",") && !THOUSANDS_COMMA.test(text);
  }
  return tally;
}

/** Decides for all files at once, so that a column has one type in every row. */
export function chooseReading(tallies: ColumnTally[], column: string): { reading: Reading; problems: Problem[] } {
  const [numbers, others] = (["numbers", "others"] as const).map((kind) =>
    tallies.reduce((total, tally) => total + tally[kind], 0),
  );
  const firstOther = tallies.find((tally) => tally.firstOther)?.firstOther;
  if (!firstOther) return { reading: numbers > 0 ? "numbers" : "as-is", problems: [] };
  if (tallies.every((tally) => tally.allDecimalCommas) && tallies.some((tally) => tally.someSurelyDecimal))
    return { reading: "decimal-commas", problems: [] };
  const looksNumeric = tallies.every((tally) => tally.allGrouped) || numbers > others;
  return { reading: "as-is", problems: looksNumeric ? reportText(column, firstOther) : [] };
}

function reportText(column: string, { cell, location, isDelimited }: FilledCell): Problem[] {
  // Digits alone are a code, such as 007, which is text on purpose.
  if (typeof cell !== "string" || (isDelimited && /^\d+$/.test(cell.trim()))) return [];
  const effect = isDelimited ? "the whole column" : "it";
  const message =
    `Column ${quoted(column)} looks like numbers, but ${quoted(cell)} is not a plain one, so LFs get ${effect} as text. ` +
    "Write numbers like 1234.5, and leave unknown ones empty.";
  return [problem("text-among-numbers", message, location)];
}
