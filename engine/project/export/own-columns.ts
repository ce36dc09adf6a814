import { isNumber, LosslessNumber } from "lossless-json";
import { isSingleEntity } from "../../core/pairs/pair.ts";
import { type Reading, readCell } from "../../data/columns/column-types.ts";
import { sparseArray, sparseColumnsOf } from "../../data/columns/sparse.ts";
import { isStructured } from "../../data/row-kinds/pair.ts";
import { allColumns, type Schema } from "../../data/schema.ts";
import { columnFinder, type Table } from "../../data/table.ts";
import type { InputColumn } from "../../model-runner/inputs.ts";
import { placeOfFact } from "./fact-places.ts";

/** The input's own columns, which `--with-columns` copies into an export, and how each is read. */
export type OwnColumns = Map<string, Reading>;

type Candidate = NonNullable<Table["pairs"]>[number];

const PAIR_COLUMNS = new Map<string, (pair: Candidate) => unknown>([
  ["a", ({ a }) => a.id],
  ["a_text", ({ a }) => a.text],
  ["b", ({ b }) => b.id],
  ["b_text", ({ b }) => b.text],
  [
    "place",
    (pair) => placeOfFact({ ...pair, text: "" }, pair.document ?? "", isSingleEntity(pair) ? ["a"] : ["a", "b"]),
  ],
]);

function pairColumns(isSingle: boolean, hasPlace: boolean): string[] {
  return ["a", "a_text", ...(isSingle ? [] : ["b", "b_text"]), ...(hasPlace ? ["place"] : [])];
}

/** A model of structured documents always says which entities a line is about, and where they stand. */
export function candidateColumns(inputs: InputColumn[]): OwnColumns | undefined {
  const types = inputs.find((input) => input.isStructured)?.types;
  return types && new Map(pairColumns(types.length === 1, true).map((name) => [name, "as-is"]));
}

export function ownColumns(tables: Table[], schema: Schema): OwnColumns {
  const readingOf = new Map(schema.columns.map(({ name, reading }) => [name, reading]));
  const names = allColumns(tables).filter((name) => !(name === "id" && schema.id === "id"));
  const first = tables[0]?.pairs?.[0];
  const ofPair = first?.document === undefined ? [] : pairColumns(isSingleEntity(first), isStructured(tables));
  return new Map([...ofPair, ...names].map((name) => [name, readingOf.get(name) ?? "as-is"]));
}

/** Gives a row's cells as its file holds them, but with a CSV file's numbers as numbers. A sparse row leaves holes. */
export function ownCells(table: Table, readingOf: OwnColumns): (row: number) => unknown[] {
  const placeOf = columnFinder(table.columns);
  const columns = Array.from(readingOf, ([name, reading], column) => ({ name, reading, column, at: placeOf(name) }));
  const ofSparse = sparseColumnsOf(columns);
  return (row) => {
    const [record, pair] = [table.records[row], table.pairs?.[row]];
    const cellOf = ({ name, reading, at }: (typeof columns)[number]): unknown => {
      const cell =
        at < 0 && pair ? PAIR_COLUMNS.get(name)?.(pair) : (table.originalLineBreaks?.get(record[at]) ?? record[at]);
      if (reading === "as-is" || typeof cell !== "string") return cell;
      return isNumber(cell) ? new LosslessNumber(cell) : readCell(cell, reading, table);
    };
    const present = pair ? undefined : ofSparse(record);
    if (!present) return columns.map(cellOf);
    const cells = sparseArray(columns.length);
    for (const each of present) cells[each.column] = cellOf(each);
    return cells;
  };
}
