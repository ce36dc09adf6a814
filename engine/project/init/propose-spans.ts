// Proposes what a file holds if it is read for the task "spans".
import { attempt } from "../../core/attempt.ts";
import { InputError } from "../../core/problem.ts";
import { foldName } from "../../core/wording.ts";
import { cellText, isMissing } from "../../data/cells.ts";
import { allColumns } from "../../data/schema.ts";
import { fileSpansOf } from "../../data/spans/file-span.ts";
import { findColumn, type Table } from "../../data/table.ts";
import { type Columns, idColumn, mayBePredictions } from "./ask-columns.ts";
import { inOrder, profileColumn } from "./profile.ts";

export interface SpanColumns extends Columns {
  /** The column that a reader has made of the file's annotations, and which the config needn't name. */
  madeGold?: string;
}

/** Only the columns that hold spans have `values`, which are the spans' classes. */
export function spanColumnsOf(tables: Table[]): SpanColumns {
  const rows = tables.reduce((sum, { records }) => sum + records.length, 0);
  const isHidden = (name: string): boolean => tables.some(({ hidden }) => hidden?.includes(name));
  const columns = allColumns(tables)
    .map((name) => profileColumn(name, tables))
    .filter(({ name, holdsSpans }) => holdsSpans || !isHidden(name))
    .map((column) => ({
      ...column,
      tags: undefined,
      values: column.holdsSpans ? typesIn(tables, column.name) : undefined,
    }));
  const possible = columns.filter(({ values }) => values).map(({ name }) => name);
  const usual = possible.filter((name) => isHidden(name) || foldName(name) === "label");
  return {
    ...{ rows, columns, id: idColumn(columns, rows) },
    goldColumns: usual.length > 0 ? usual : possible.filter((name) => !mayBePredictions(name)),
    madeGold: usual.length === 1 && usual[0] === "label" && isHidden("label") ? "label" : undefined,
  };
}

/** A cell that can't be read is reported when the project is loaded. */
function typesIn(tables: Table[], column: string): string[] | undefined {
  const spellings = new Map<string, string>();
  for (const { columns, records } of tables) {
    const at = findColumn(columns, column);
    for (const { [at]: cell = null } of records) {
      const spans = isMissing(cell) ? [] : attempt(InputError, () => fileSpansOf(cell));
      for (const { label } of spans instanceof InputError ? [] : spans) {
        const name = cellText(label).trim().normalize("NFC");
        if (!spellings.has(foldName(name))) spellings.set(foldName(name), name);
      }
    }
  }
  return spellings.size > 0 ? inOrder([...spellings.values()]) : undefined;
}
