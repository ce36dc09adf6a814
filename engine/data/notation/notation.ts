// How a column spells numbers and dates, and how to read a cell by that. Rows keep their cells as the files spell them,
// since ids and paid answers are keyed on those.

import type { Value } from "../../core/row.ts";
import { quoted } from "../../core/wording.ts";
import { isMissing } from "../cells.ts";
import type { UnixUnit } from "../table.ts";
import { type DateOrder, dateOrders, hasDay, instantOf, instantOfSerial, parseDate } from "./dates.ts";
import { type DecimalMark, numberWith, parseNumber } from "./numbers.ts";

/** How many of each unit make a second. Timestamps count from 1970, and times of day from midnight. */
export const UNIX_UNITS: Record<UnixUnit, number> = {
  "unix-seconds": 1,
  "unix-milliseconds": 1e3,
  "unix-microseconds": 1e6,
  "unix-nanoseconds": 1e9,
};

/** The ways in which a number can be a date. */
export const numericDateUnits = ["serial-days", ...(Object.keys(UNIX_UNITS) as UnixUnit[])] as const;
export type NumericDateUnit = (typeof numericDateUnits)[number];

export const isNumericDateUnit = (name: string | undefined): name is NumericDateUnit =>
  numericDateUnits.includes(name as NumericDateUnit);

/** What `notation` in lflens.json may say of a column. */
export const notationNames = [
  ...dateOrders,
  ...numericDateUnits,
  "time-of-day",
  "decimal-point",
  "decimal-comma",
  "text",
] as const;
export type NotationName = (typeof notationNames)[number];

export interface NumberNotation {
  kind: "numbers";
  mark: DecimalMark;
  /** The unit that the cells have, such as `$` or `kg`, or "". */
  unit: string;
  /** Whether most of the numbers are between −1 and 1, as proportions are. */
  areShares: boolean;
}

/** How much of a date is written out. `utc` is a time with `Z`, and `clock` one without a day. */
export const dateForms = ["month", "day", "time", "utc", "clock"] as const;

export interface DateNotation {
  kind: "dates";
  /** The order or unit that the config or the file's types give. */
  order?: DateOrder | NumericDateUnit;
  /** The order for each `shape` of date, since one file may have 13.02.2026 and another 02/13/2026. */
  orders?: Record<string, DateOrder>;
  form: (typeof dateForms)[number];
}

/** Why a column can't be used as an LF wants, and the values of `notation` in lflens.json that would fix it. */
export interface NotationAdvice {
  column: string;
  message: string;
  choices: NotationName[];
}

/** A column whose cells can be read in more than one way. It is an error for an LF to read it. */
export interface UnclearNotation extends NotationAdvice {
  kind: "unclear";
  holds: "numbers" | "dates";
  /** The `shape` of the dates whose order is ambiguous. */
  shape?: string;
}

export type ValueNotation = NumberNotation | DateNotation;

/** What a column has beside its numbers or dates. */
export interface ColumnContents {
  /** Whether the rows already hold the values that LFs get, so that no cell needs converting. */
  isPlain: boolean;
  hasMissing: boolean;
  hasText: boolean;
  /** Whether the rows hold text that LFs get in another spelling, or as a number. */
  isRespelled: boolean;
  /** Whether TypeScript LFs get NaN for an empty cell. With null, a missing picture would pass `brightness < 0.2`. */
  gapsAreNaN?: boolean;
  /** For numbers: the unit that their size suggests, if they are really dates. */
  mayCount?: NumericDateUnit;
  /** The column's entry in the config's `notation`. */
  setting?: NotationName;
}

export interface TextNotation {
  kind: "text";
  /** Cells that show why the column is text. The list is empty where the config asks for text. */
  examples: string[];
  /** Whether some cells are numbers that can be compared with each other. */
  hasNumbers: boolean;
  /** Set where the cells look like dates or amounts, so that comparing them alphabetically is an error. */
  unordered?: NotationAdvice;
  /** How to read cells that could be values or codes. A rule that orders them shows that they are values. */
  asValues?: ValueNotation & ColumnContents;
}

/** How a column's cells spell their values. */
export type Notation = (ValueNotation & ColumnContents) | UnclearNotation | TextNotation;

/** The notation of each key of a row. The id, the text and empty columns have none. */
export type Notations = Record<string, Notation | undefined>;

/** Undefined for a column that is text or unclear. */
export function valueNotation(notation: Notation | undefined): (ValueNotation & ColumnContents) | undefined {
  return notation?.kind === "numbers" || notation?.kind === "dates" ? notation : undefined;
}

/** Whether the cells are converted before LFs get them. */
export function changesCells(notation: Notation | undefined): boolean {
  return notation !== undefined && notation.kind !== "text" && (notation.kind === "unclear" || !notation.isPlain);
}

const YEAR_10000 = Date.UTC(10_000, 0);
const NO_VALUE = /^(?:[-–—?]|#[A-Z/0]+[!?]|NaT|None)$/;

/** Whether the text means "no value" in a column of numbers or dates, as `-` and `#DIV/0!` do. */
export function hasNoValue(text: string): boolean {
  return isMissing(text) || NO_VALUE.test(text.trim());
}

/** A number, or a date as ISO text. A cell that is neither stays as it is, except that `NA` is null. */
export function readValue(cell: Value, notation: ValueNotation): Value {
  if (notation.kind === "numbers") {
    if (typeof cell !== "string") return cell;
    const number = parseNumber(cell);
    return number ? numberWith(number, notation.mark) : hasNoValue(cell) ? null : cell;
  }
  const instant = readInstant(cell, notation);
  if (instant !== undefined) return isoOf(instant, notation.form);
  return typeof cell === "string" && hasNoValue(cell) ? null : cell;
}

/** Milliseconds since 1970 or, for a time without a day, since midnight. */
export function readInstant(cell: Value, { order, orders, form }: DateNotation): number | undefined {
  if (isNumericDateUnit(order) && (typeof cell === "number" || /^-?\d+(?:\.\d+)?$/.test(String(cell)))) {
    const count = Number(cell);
    const instant = order === "serial-days" ? instantOfSerial(count) : Math.round(count / (UNIX_UNITS[order] / 1000));
    return Math.abs(instant) < YEAR_10000 ? instant : undefined;
  }
  const date = typeof cell === "string" ? parseDate(cell) : undefined;
  if (!date || hasDay(date) === (form === "clock")) return undefined;
  return instantOf(date, orders?.[date.shape ?? ""] ?? (isNumericDateUnit(order) ? undefined : order));
}

/** The advice for an LF that compares a column of numbers with a date. */
export function numbersForDates(column: string, { mayCount }: ColumnContents, date: string): NotationAdvice {
  const advice = mayCount
    ? `If they are dates as ${mayCount === "serial-days" ? "a spreadsheet counts them" : "counted from 1970"}, set "notation": { ${JSON.stringify(column)}: "${mayCount}" } in lflens.json. Otherwise compare them with a number.`
    : "Compare them with a number, or write dates in the data like 2025-12-30.";
  const message = `Column ${quoted(column)} holds numbers, and ${quoted(date)} is a date. ${advice}`;
  return { column, message, choices: mayCount ? [mayCount] : [] };
}

export function isoOf(instant: number, form: DateNotation["form"]): string {
  const iso = new Date(instant).toISOString().replace(/(?:\.000)?Z$/, "");
  if (form === "month" || form === "day") return iso.slice(0, form === "day" ? 10 : 7);
  return form === "clock" ? iso.slice(11) : form === "utc" ? `${iso}Z` : iso;
}
