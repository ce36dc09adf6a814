// Rows keep their cells as the files spell them, since ids and paid answers are keyed on those. This gives their values.
import { isMissing, type Value } from "../cells.ts";
import { type DateOrder, dateOrders, hasDay, instantOf, instantOfSerial, parseDate } from "./dates.ts";
import { type DecimalMark, numberWith, parseNumber } from "./numbers.ts";

/** What `notation` in lflens.json may say of a column. */
export const notationNames = [...dateOrders, "serial-days", "decimal-point", "decimal-comma", "text"] as const;
export type NotationName = (typeof notationNames)[number];

export interface NumberNotation {
  kind: "numbers";
  mark: DecimalMark;
  /** The one that its cells have, or empty. */
  unit: string;
  /** Whether most are between −1 and 1, as shares are. */
  areShares: boolean;
}

/** How much of a date is written out. `utc` is a time with `Z`, and `clock` one without a day. */
export const dateForms = ["month", "day", "time", "utc", "clock"] as const;

export interface DateNotation {
  kind: "dates";
  order?: DateOrder | "serial-days";
  form: (typeof dateForms)[number];
}

/** A column whose cells can be read in more than one way. It is an error for an LF to read it. */
export interface UnclearNotation {
  kind: "unclear";
  column: string;
  holds: "numbers" | "dates";
  message: string;
  choices: NotationName[];
}

export type ValueNotation = NumberNotation | DateNotation;

/** What a column has beside its numbers or dates. */
export interface Contents {
  /** Whether each cell of the rows is its value already. */
  isPlain: boolean;
  hasMissing: boolean;
  hasText: boolean;
  /** What the config says of it. */
  setting?: NotationName;
}

export interface TextNotation {
  kind: "text";
  /** Cells that show why it is neither numbers nor dates. None where the config asks for text. */
  examples: string[];
  /** Whether some cells are numbers that can be compared with each other. */
  hasNumbers: boolean;
}

/** How a column's cells spell their values. */
export type Notation = (ValueNotation & Contents) | UnclearNotation | TextNotation;

/** By the keys of a row. The id, the text and empty columns have none. */
export type Notations = Record<string, Notation | undefined>;

/** Nothing for a column of text, or one that is unclear. */
export function valueNotation(notation: Notation | undefined): (ValueNotation & Contents) | undefined {
  return notation?.kind === "numbers" || notation?.kind === "dates" ? notation : undefined;
}

/** Whether LFs get something else than the cells of the rows. */
export function changesCells(notation: Notation | undefined): boolean {
  return notation !== undefined && notation.kind !== "text" && (notation.kind === "unclear" || !notation.isPlain);
}

const NO_VALUE = /^(?:[-–—?]|#[A-Z/0]+[!?]|NaT|None)$/;

/** Whether the cell stands for no value, if it is among numbers or dates. */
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
export function readInstant(cell: Value, { order, form }: DateNotation): number | undefined {
  const serial = order === "serial-days" ? cell : undefined;
  if (typeof serial === "number") return Math.abs(serial) < 3e6 ? instantOfSerial(serial) : undefined;
  const date = typeof cell === "string" ? parseDate(cell) : undefined;
  if (!date || hasDay(date) === (form === "clock")) return undefined;
  return instantOf(date, order === "serial-days" ? undefined : order);
}

export function isoOf(instant: number, form: DateNotation["form"]): string {
  const iso = new Date(instant).toISOString().replace(/(?:\.000)?Z$/, "");
  if (form === "month" || form === "day") return iso.slice(0, form === "day" ? 10 : 7);
  return form === "clock" ? iso.slice(11) : form === "utc" ? `${iso}Z` : iso;
}
