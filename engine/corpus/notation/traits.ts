// What a column's cells show of its notation. The counts of parts add up, so a corpus can be read in any number of them.
import type { Location } from "../../problem.ts";
import { type Cell, locateRecord, type Table } from "../table.ts";
import { DAY, FIRST_OF_1900S, hasDay, instantOf, needsOrder, parseDate, type WrittenDate } from "./dates.ts";
import { hasNoValue } from "./notation.ts";
import { needsMark, numberWith, parseNumber, type WrittenNumber } from "./numbers.ts";

export type Trait =
  // Each cell but null has one of these. A code is digits that are no number, such as 007 or 1.2.3.
  | ("blank" | "missing" | "text" | "code" | "number" | "date" | "clock")
  // Of numbers. `formatted` is more than digits, a minus and a point. `quoted` is a plain one that its file calls text.
  | ("formatted" | "quoted" | "whole" | "plus" | "negative" | "above-one" | "serial" | `unit ${string}`)
  // The decimal mark that a number shows. 1.234 and 1,234 are `either-point` and `either-comma`.
  | ("decimal-point" | "decimal-comma" | "either-point" | "either-comma" | "either-ends-in-0" | "in-semicolons")
  // The order that a date shows. 01/02/2025 is `either-order`, and 25/12/30 is `either-end`.
  | ("day-first" | "month-first" | "year-first" | "either-order" | "either-end" | `${"first" | "last"} ${number}`)
  | ("month" | "timed" | "zoned" | "not-iso" | "before-century" | "after-century");

/** How many cells have a trait, and the first of them. */
export interface Witness {
  count: number;
  cell: string;
  location: Location;
}

export type Traits = Partial<Record<Trait, Witness>>;

/** 1970 to 2050, as spreadsheets count days. */
const SERIALS = { least: 25_569, most: 54_789 };
const SIMPLE_NUMBER = /^-?(?:0|[1-9]\d{0,14})(?:\.(?:\d\d?|\d{4,15}))?$/;
const ISO_DAY = /^\d{4}-\d\d(?:-\d\d)?$/;
const PLAIN_NUMBER = /^-?\d*\.?\d+(?:e[+-]?\d+)?$/i;
const EXAMPLE_LENGTH = 80;

export class TraitCounter {
  readonly traits: Traits = {};
  private record = 0;
  private cell: Cell = null;
  /** Parquet's dates are written with a `Z` even where they have no zone. */
  private readonly lacksZones: boolean;

  constructor(
    private readonly table: Table,
    column: string,
  ) {
    const type = table.types?.[column];
    this.lacksZones = type?.kind === "timestamp" && !type.isUtc;
  }

  add(cell: Cell, record: number): void {
    this.cell = cell;
    this.record = record;
    if (typeof cell === "number") this.noteSize(cell);
    else if (typeof cell === "string") this.noteText(cell.trim());
    else if (cell !== null) this.note("text");
  }

  private noteText(text: string): void {
    if (text === "") {
      this.note("blank");
      return;
    }
    // Most cells are plain numbers or words, and need no parser.
    if (SIMPLE_NUMBER.test(text)) {
      this.note(text.includes(".") ? "decimal-point" : "whole");
      if (!this.table.separator) this.note("quoted");
      this.noteSize(Number(text));
      return;
    }
    const mayBeValue = text.length <= EXAMPLE_LENGTH && /[\d０-９\p{Sc}]/u.test(text);
    const date = mayBeValue && !PLAIN_NUMBER.test(text) ? parseDate(text) : undefined;
    const number = mayBeValue && !date ? parseNumber(text) : undefined;
    if (date) this.noteDate(date, text);
    else if (number) this.noteNumber(number, text);
    else this.note(hasNoValue(text) ? "missing" : /^[\d.,]+$/.test(text) ? "code" : "text");
  }

  private note(trait: Trait): void {
    const witness = this.traits[trait];
    if (witness) witness.count++;
    else {
      const cell = typeof this.cell === "object" ? "[…]" : String(this.cell).trim().slice(0, EXAMPLE_LENGTH);
      this.traits[trait] = { count: 1, cell, location: locateRecord(this.table, this.record) };
    }
  }

  private noteSize(value: number): void {
    this.note("number");
    if (value < 0) this.note("negative");
    if (Math.abs(value) > 1) this.note("above-one");
    if (value < SERIALS.least || value > SERIALS.most) return;
    this.note("serial");
    if (!Number.isInteger(value)) this.note("timed");
  }

  private noteNumber(number: WrittenNumber, text: string): void {
    const { values, unit } = number;
    this.noteSize(numberWith(number, "."));
    if (!PLAIN_NUMBER.test(text)) this.note(/^\+[\d ]+$/.test(text) ? "plus" : "formatted");
    else if (!this.table.separator) this.note("quoted");
    if (unit) this.note(`unit ${unit}`);
    if (!("," in values)) this.note("decimal-point");
    else if (!("." in values)) this.note("decimal-comma");
    else if (!needsMark(number)) this.note("whole");
    else {
      this.note(text.includes(",") ? "either-comma" : "either-point");
      if (text.endsWith("0")) this.note("either-ends-in-0");
      if (this.table.separator === ";") this.note("in-semicolons");
    }
  }

  private noteDate(date: WrittenDate, text: string): void {
    const { starts, ends, isMonth, offset } = date;
    const instant = instantOf(date);
    const isZoned = offset !== undefined && !this.lacksZones;
    this.note(hasDay(date) ? "date" : "clock");
    if (isMonth) this.note("month");
    if (instant % DAY !== 0) this.note("timed");
    if (isZoned) this.note("zoned");
    if (!ISO_DAY.test(text)) this.note("not-iso");

    const [isDayFirst, isMonthFirst] = ["day-first" in starts, "month-first" in starts];
    if (needsOrder(date)) this.note("either-order");
    else if (isDayFirst !== isMonthFirst) this.note(isDayFirst ? "day-first" : "month-first");
    if (!ends) return;
    if ("year-first" in starts && (isDayFirst || isMonthFirst)) {
      this.note("either-end");
      this.note(`first ${ends[0]}`);
      this.note(`last ${ends[1]}`);
    } else if ("year-first" in starts && !/\p{L}{3}/u.test(text)) this.note("year-first");
    const year = new Date(instant).getUTCFullYear() % 100;
    if (Math.abs(year + 0.5 - FIRST_OF_1900S) < 10)
      this.note(year < FIRST_OF_1900S ? "before-century" : "after-century");
  }
}

export function joinTraits(all: Traits[]): Traits {
  const joined: Traits = {};
  for (const traits of all)
    for (const [trait, witness] of Object.entries(traits) as [Trait, Witness][])
      joined[trait] = { ...(joined[trait] ?? witness), count: (joined[trait]?.count ?? 0) + witness.count };
  return joined;
}
