// The rows' own columns, which `--with-columns` writes beside their labels.
import type { Value } from "../../core/row.ts";
import { claimName, foldName } from "../../core/wording.ts";
import { cellText } from "../../data/cells.ts";
import { readCell } from "../../data/columns/column-types.ts";
import type { Schema } from "../../data/schema.ts";
import { findColumn, type Table } from "../../data/table.ts";

export interface OwnColumn {
  name: string;
  type: "string" | "double" | "boolean";
}

/** A column named `id` that holds the ids is written already. */
export function ownNamesAmong(columns: string[], schema: Schema): string[] {
  return columns.filter((name) => !(name === "id" && schema.id === "id"));
}

/** The `typeof` of each kind of value that a column has in the rows. The id, the text and the gold have none. */
export function kindsIn(rows: Record<string, Value>[], name: string, schema: Schema): string[] {
  const key = schema.columns.find((column) => column.name === name)?.key;
  if (key === undefined) return [];
  return [...new Set(rows.flatMap((row) => ((row[key] ?? null) === null ? [] : typeof row[key])))];
}

/** A Parquet column has one type, so a mixed one is text. */
export function typeOfKinds(kinds: string[]): OwnColumn["type"] {
  const isAll = (kind: string): boolean => kinds.length > 0 && kinds.every((each) => each === kind);
  return isAll("number") ? "double" : isAll("boolean") ? "boolean" : "string";
}

/** Gives a function from a record to its own cells, as `x0`, `x1`… */
export function ownCellsOf(table: Table, schema: Schema, columns: OwnColumn[]): (row: number) => Record<string, Value> {
  const readers = columns.map(({ name, type }) => {
    const at = findColumn(table.columns, name);
    const reading = schema.columns.find((column) => foldName(column.name) === foldName(name))?.reading ?? "as-is";
    return (row: number): Value => {
      const cell = table.originalLineBreaks?.get(table.records[row][at]) ?? table.records[row][at] ?? null;
      return type === "string" && cell !== null ? cellText(cell) : readCell(cell, reading, table);
    };
  });
  return (row) => Object.fromEntries(readers.map((read, index) => [`x${index}`, read(row)]));
}

/** Gives the columns names that stay unique in Spark, which ignores letter case. */
export function writtenNamesOf(columns: OwnColumn[], written: string[]): string[] {
  const taken = new Set(written);
  return columns.map(({ name }) => {
    const wanted = written.includes(foldName(name)) ? `input_${name}` : name;
    return wanted + claimName(foldName(wanted), taken).slice(foldName(wanted).length);
  });
}
