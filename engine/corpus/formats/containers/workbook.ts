import { type CellObject, SSF, type WorkBook, type WorkSheet } from "@e965/xlsx";
import { limits } from "../../../limits.ts";
import { InputError } from "../../../problem.ts";
import { quoted } from "../../../wording.ts";
import { readBytes } from "../../bytes.ts";
import { isEmpty, isMissing, plainNumber } from "../../cells.ts";
import type { DataFile } from "../../data-file.ts";
import { choosePart, withPart } from "../../data-path.ts";
import {
  type Cell,
  type ColumnType,
  fieldsOf,
  findColumn,
  type GridRow,
  recordError,
  type Table,
} from "../../table.ts";
import { tableOfRows } from "../grid/table-of-grid.ts";
import { openWorkbook } from "./open-workbook.ts";

const DATE = /^\d{4}-\d\d-\d\d$/;
const TIMESTAMP = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?$/;
const TIME = /^\d\d:\d\d:\d\d(?:\.\d+)?$/;
const DAY_MILLISECONDS = 86_400_000;

/** What is noted of cells as they are read, since their text alone doesn't tell it. */
interface Notes {
  dates: Set<Cell | undefined>;
  /** Formulas whose results the file lacks. */
  uncomputed: Set<Cell | undefined>;
}

/** One sheet of an Excel or OpenDocument workbook. */
export async function readSheet(source: DataFile): Promise<Table> {
  const book = await openWorkbook(await readBytes(source.path, source.file), source.file, source.part);
  const isShown = (_: string, at: number): boolean => !book.Workbook?.Sheets?.[at]?.Hidden;
  const isFilled = (name: string): boolean =>
    book.Sheets[name]?.["!type"] !== "chart" &&
    cellsOf(book.Sheets[name]).some((row) => row?.some((cell) => cell?.v !== undefined));
  const name = choosePart(source, "sheet", book.SheetNames, book.SheetNames.filter(isShown).filter(isFilled));
  const file = withPart(source.file, name);
  if (!book.Sheets[name]) throw new InputError("The sheet is damaged, and can't be read.", { file });

  const notes: Notes = { dates: new Set(), uncomputed: new Set() };
  const table = tableOfRows(rowsOf(book, book.Sheets[name], notes), file, source.options);
  requireResults(table, notes);
  const names = Object.values(fieldsOf(source.options)).map((each) => findColumn(table.columns, each));
  const types = table.columns.flatMap((column, at) => {
    if (!names.includes(at)) settleNumbers(table.records, at);
    const type = settleDates(table.records, at, notes);
    return type ? [[column, type]] : [];
  });
  return { ...table, types: Object.fromEntries(types) };
}

function cellsOf(sheet: WorkSheet | undefined): ((CellObject | undefined)[] | undefined)[] {
  return sheet?.["!data"] ?? [];
}

/** The rows that have a cell, from the first column that has one. */
function rowsOf(book: WorkBook, sheet: WorkSheet, notes: Notes): GridRow[] {
  const date1904 = Boolean(book.Workbook?.WBProps?.date1904);
  const hasResults = hasResultsOfFormulas(book, sheet);
  const cellOf = (cell: CellObject | undefined): Cell => {
    if (cell?.f === undefined || (hasResults && cell.t !== "z" && cell.v !== undefined))
      return plainCell(cell, date1904, notes);
    notes.uncomputed.add(`=${cell.f}`);
    return `=${cell.f}`;
  };
  const rows = new Map<number, Cell[]>();
  cellsOf(sheet).forEach((row = [], at) => {
    const cells = Array.from(row.slice(0, row.findLastIndex((cell) => cell && (cell.t !== "z" || cell.f)) + 1), cellOf);
    if (!cells.every(isEmpty)) rows.set(at, cells);
  });
  fillMerged(rows, sheet);
  const left = [...rows.values()].reduce<number>(
    (least, cells) =>
      Math.min(
        least,
        cells.findIndex((cell) => !isEmpty(cell)),
      ),
    limits.columns,
  );
  return Array.from(rows, ([at, cells]) => ({
    line: at + 1,
    cells: Array.from(cells.slice(left), (cell) => cell ?? null),
  }));
}

/** Programs that write workbooks can't calculate. Some give every formula the result 0, and ask to be recalculated. */
function hasResultsOfFormulas(book: WorkBook, sheet: WorkSheet): boolean {
  const { fullCalcOnLoad } = (book.Workbook as { CalcPr?: { fullCalcOnLoad?: unknown } } | undefined)?.CalcPr ?? {};
  return (
    !/^(?:1|true)$/.test(String(fullCalcOnLoad)) || cellsOf(sheet).some((row) => row?.some((cell) => cell?.f && cell.v))
  );
}

function plainCell(cell: CellObject | undefined, date1904: boolean, notes: Notes): Cell {
  if (cell?.v === undefined || cell.t === "e" || cell.t === "z") return null;
  const [value, format] = [cell.v, String(cell.z ?? "")];
  if (typeof value === "string") return value.replace(/\r\n?/g, "\n");
  if (typeof value !== "number") return value instanceof Date ? value.toJSON() : value;
  // A code such as 007 is a number with a format.
  if (/^00+$/.test(format)) return SSF.format(format, value);
  // Brackets around a unit of time make it a duration.
  if (!SSF.is_date(format) || /\[[hms]+\]/i.test(format)) return value;
  const date = isoOf(value, date1904, /[dy]/i.test(format.replace(/"[^"]*"|\[[^\]]*\]|\\./g, "")));
  notes.dates.add(date);
  return date;
}

/** Spreadsheets count days, and know no time zones. */
function isoOf(serial: number, date1904: boolean, showsDay: boolean): Cell {
  // The 1900 system counts a 29 February 1900, which never was.
  const epoch = date1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, serial < 61 ? 31 : 30);
  const iso = new Date(epoch + Math.round(serial * DAY_MILLISECONDS)).toJSON()?.replace(/(?:\.000)?Z$/, "");
  if (!iso) return serial;
  return serial >= 0 && serial < 1 && !showsDay ? iso.slice(11) : iso.replace(/T00:00:00$/, "");
}

/** A cell that is merged down several rows holds for each of them. One merged across columns stays in the first. */
function fillMerged(rows: Map<number, Cell[]>, sheet: WorkSheet): void {
  const last = [...rows.keys()].at(-1) ?? 0;
  for (const { s: start, e: end } of sheet["!merges"] ?? []) {
    const value = rows.get(start.r)?.[start.c];
    for (let at = start.r + 1; value !== undefined && at <= Math.min(end.r, last); at++) {
      const cells = rows.get(at);
      if (cells) cells[start.c] = value;
    }
  }
}

function requireResults(table: Table, { uncomputed }: Notes): void {
  if (uncomputed.size === 0) return;
  for (const [record, cells] of table.records.entries()) {
    const at = cells.findIndex((cell) => uncomputed.has(cell));
    if (at >= 0)
      throw recordError(
        table,
        record,
        `Column ${quoted(table.columns[at])} has the formula ${quoted(String(cells[at]))}, but not its result. Open the workbook in a spreadsheet program, recalculate and save it.`,
      );
  }
}

/** As in the sheet's CSV, a column is all numbers or all text, however each cell happens to be stored. */
function settleNumbers(records: Table["records"], at: number): void {
  const texts = records.map((record) => record[at]).filter((cell) => typeof cell === "string");
  if (texts.length === 0) return;
  const words = texts.filter((text) => plainNumber(text) === undefined);
  const hasNumbers = words.length < texts.length || records.some((record) => typeof record[at] === "number");
  const areNumbers = hasNumbers && words.every(isMissing);
  for (const record of records) {
    const cell = record[at];
    if (areNumbers && typeof cell === "string") record[at] = plainNumber(cell) ?? null;
    else if (!areNumbers && typeof cell === "number") record[at] = String(cell);
  }
}

/** Gives the type of a column of dates. Where some have a time of day, all get one. */
function settleDates(records: Table["records"], at: number, { dates }: Notes): ColumnType | undefined {
  const cells = dates.size === 0 ? [] : records.map((record) => record[at]).filter((cell) => !isEmpty(cell));
  if (cells.length === 0 || !cells.every((cell) => dates.has(cell))) return undefined;
  const areAll = (...patterns: RegExp[]): boolean =>
    cells.every((cell) => patterns.some((pattern) => pattern.test(String(cell))));
  if (areAll(DATE)) return { kind: "date" };
  if (areAll(TIME)) return { kind: "time" };
  if (!areAll(DATE, TIMESTAMP)) return undefined;
  for (const record of records) if (DATE.test(String(record[at]))) record[at] = `${record[at]}T00:00:00`;
  return { kind: "timestamp", isUtc: false };
}
