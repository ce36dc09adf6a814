import type { Structure } from "../core/documents/structure.ts";
import type { Location } from "../core/location.ts";
import type { Entity } from "../core/pairs/pair.ts";
import { InputError, type Problem } from "../core/problem.ts";
import { foldName } from "../core/wording.ts";
import type { PictureFacts } from "../pictures/inspect.ts";
import type { Picture } from "../pictures/picture.ts";
import { kindsOf } from "./columns/cell-kinds.ts";

/** A value as its file holds it. Integers too long for a number are bigints. */
export type Cell = string | number | bigint | boolean | null | Cell[] | { [key: string]: Cell };
export type JsonObject = { [key: string]: Cell };

/** A table's record: its cells in the order of the columns. It may stop short of the last ones. */
export type Cells = (Cell | undefined)[];

export type UnixUnit = `unix-${"seconds" | "milliseconds" | "microseconds" | "nanoseconds"}`;

/** A column's type as a format such as Parquet declares it. The cells of dates and of bytes are text. */
export type ColumnType =
  | { kind: "float" | "binary" | "date" }
  | { kind: "time"; unit?: UnixUnit }
  | { kind: "timestamp"; isUtc: boolean }
  | { kind: "decimal"; scale?: number };

/** One data file, or one sheet or table of it, whatever its format. */
export interface Table {
  /** The path relative to the project, with `#NAME` added for a sheet or another part of the file. */
  file: string;
  columns: string[];
  records: Cells[];
  /** Whether some records have only a few of many columns. `recordsWith` then reads a column faster. */
  isSparse?: boolean;
  /** The line on which a record starts, in formats that have lines. */
  lineOf?: (record: number) => number;
  /** How many records come before these in a file without lines, so that a message can name a row. */
  recordsBefore?: number;
  headerLine?: number;
  /** The line of the first record. `headOf` sets it in place of `lineOf`. */
  firstLine?: number;
  /** Set for CSV and TSV, whose cells are all text, so that their numbers must be recognised. */
  separator?: string;
  isWorkbook?: boolean;
  /** Set for fastText, whose labels count from 1 as often as from 0. */
  mayCountFromOne?: boolean;
  /** The file's own text of each CSV cell in which carriage returns were turned into line feeds. */
  originalLineBreaks?: Map<Cell | undefined, string>;
  /** The `cellKinds` of each column, by its name. `headOf` sets it in place of the records. */
  kinds?: Record<string, number>;
  /** For a script's variable: the pickled Python object of each record. */
  pickles?: Map<Cells, string>;
  /** For a script's variable: whether its rows are single values, such as strings. */
  isBare?: boolean;
  /** The declared types, by column name. */
  types?: Record<string, ColumnType>;
  /** The class names that the file itself lists for its label columns, in the file's order. */
  classNames?: Record<string, string[]>;
  /** The columns of an annotation export that may hold the gold. Set only where the project has no classes yet. */
  goldColumns?: string[];
  /** The column with this file's gold, where the config names none and it has a usual name such as `entities`. */
  goldColumn?: string;
  /** Whether the file has tokens, of which the texts were made. */
  isTokenised?: boolean;
  /** Columns that would give the gold away. They are written to exports, but LFs and models don't see them. */
  hidden?: string[];
  /** The layout of each record's text, if records are documents. */
  structures?: Structure[];
  /** The column of pictures. A format that holds pictures sets it, and `withPictures` does for any other. */
  pictureColumn?: string;
  /** Where each record's picture is, if the format holds it. Otherwise the record's cell says where. */
  pictures?: (Picture | undefined)[];
  /** Whether the pictures' paths may give the gold away, as those in class folders do, so that LFs don't get them. */
  hidesPaths?: boolean;
  /** What LFs get in the column of pictures: each one's path, or else its digest. `withPictures` sets it. */
  pictureCells?: (string | null)[];
  /** The digest and measures of each record's picture, where it could be read. `withPictures` sets it. */
  pictureFacts?: (PictureFacts | undefined)[];
  /** The two entities of each record, if records are pairs, and the id of the document that they were found in. */
  pairs?: { a: Entity; b: Entity; document?: string }[];
  /** How many true facts have no candidate, in this table and in those that were made with it. */
  missedFacts?: number;
  problems: Problem[];
}

/** The name of a file format: a key of `FORMATS`. */
export type Format = string;

/** What lflens.json says of all data files, or of some. */
export interface FileSettings {
  format?: Format;
  encoding?: string;
  columns?: string[];
  header?: boolean;
  quote?: boolean;
  unpack?: boolean;
}

/** The names of the columns that hold a row's id, text and gold. */
export interface Fields {
  id?: string;
  text?: string;
  image?: string;
  /** False where no column is gold. */
  label?: string | false;
}

export interface ReadOptions extends FileSettings {
  /** Settings for single files, by path or glob. They replace all the settings above. */
  files?: Record<string, FileSettings>;
  /** Whether `quote` and `header` may be meant for other files, so that a `.csv` with a header ignores them. */
  exemptsCsv?: boolean;
  fields?: Fields;
  voteColumns?: string[];
  /** Undefined where the gold is not read, or where there is no project yet. */
  classes?: string[];
  classValues?: Record<string, string>;
  /** The column names that the config mentions. They help to tell a header from a title above it. */
  expectedColumns?: string[];
  /** Whether the project makes candidates, without which files that list relations can't be read. */
  hasCandidates?: boolean;
  /** Set where a row's gold is a list, of tags or of spans. */
  task?: "multi-label" | "spans";
}

/** Stands for the gold column where there is none. No file has a column of this name. */
export const NO_COLUMN = "\0";

/** The project's column names, with the default for each that it doesn't set. */
export function fieldsOf({ fields }: Pick<ReadOptions, "fields">): Record<keyof Fields, string> {
  const { id = "id", text = "text", image = "image", label } = fields ?? {};
  return { id, text, image, label: label || "label" };
}

/** The column in which a table has the gold that the project has in `label`. */
export function goldColumnOf(table: Table, label: string): string {
  return label === NO_COLUMN ? label : (table.goldColumn ?? label);
}

/** The column's index, or -1. An exact match wins over one in another letter case. */
export function findColumn(columns: readonly string[], name: string): number {
  const exact = columns.indexOf(name);
  if (exact >= 0) return exact;
  const folded = foldName(name);
  return columns.findIndex((column) => foldName(column) === folded);
}

/** Gives a `findColumn` that stays fast when thousands of names are looked up. */
export function columnFinder(columns: readonly string[]): (name: string) => number {
  const places = [...columns.keys()].reverse();
  const exact = new Map(places.map((at) => [columns[at], at]));
  const folded = new Map(places.map((at) => [foldName(columns[at]), at]));
  return (name) => exact.get(name) ?? folded.get(foldName(name)) ?? -1;
}

export function locateRecord(table: Table, record: number): Location {
  return { file: table.file, line: table.lineOf?.(record) };
}

export function recordError(table: Table, record: number, reason: string): InputError {
  return new InputError(
    table.lineOf ? reason : `Row ${(table.recordsBefore ?? 0) + record + 1}: ${reason}`,
    locateRecord(table, record),
  );
}

/** The `lineOf` of a table whose records were made from these records of `table`. */
export function linesAt({ lineOf }: Table, origins: number[]): Table["lineOf"] {
  return lineOf && ((record) => lineOf(origins[record] ?? 0));
}

/** The table without its records. It is plain data, so it can be sent to another thread. */
export function headOf(table: Table): Table {
  const { file, columns, headerLine, separator, types, hidden, isBare, problems, lineOf, pairs } = table;
  const { goldColumn, isTokenised, pictureColumn } = table;
  return {
    ...{ file, columns, headerLine, separator, types, hidden, isBare, problems, goldColumn, isTokenised },
    pictureColumn,
    kinds: kindsOf(table),
    firstLine: lineOf?.(0),
    records: [],
    pairs: pairs?.slice(0, 1),
  };
}
