import { isNumber, LosslessNumber } from "lossless-json";
import { readCell } from "../corpus/column-types.ts";
import { allColumns, type Schema } from "../corpus/schema.ts";
import { findColumn, type Table } from "../corpus/table.ts";
import type { ExtraColumns } from "./answers.ts";

/** The cells as their files hold them, except that numbers in a CSV file are written as numbers. */
export function ownColumns(tables: Table[], schema: Schema): ExtraColumns {
  const names = allColumns(tables).filter((name) => !(name === "id" && schema.id === "id"));
  const readingOf = new Map(schema.columns.map(({ name, reading }) => [name, reading]));
  const records = tables.flatMap((table) => {
    const places = names.map((name) => findColumn(table.columns, name));
    return table.records.map((record) => ({ table, places, record }));
  });
  return {
    names,
    cellsOf(row) {
      const { table, places, record } = records[row];
      return names.map((name, column) => {
        const cell = record[places[column]];
        const reading = readingOf.get(name) ?? "as-is";
        if (reading === "as-is" || typeof cell !== "string") return cell;
        return isNumber(cell) ? new LosslessNumber(cell) : readCell(cell, reading, table);
      });
    },
  };
}
