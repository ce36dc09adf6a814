// How the columns that a saved model learned from are found again, in the corpus or in a file of new rows.

import { InputError } from "../../core/problem.ts";
import type { Row, Value } from "../../core/row.ts";
import { foldName, quoted } from "../../core/wording.ts";
import { typesOf } from "../../data/candidates/settings.ts";
import { cellText } from "../../data/cells.ts";
import { plainValue } from "../../data/columns/plain-value.ts";
import { needsOrder, parseDate } from "../../data/notation/dates.ts";
import type { Notation, NotationName, NumberNotation, ValueNotation } from "../../data/notation/notation.ts";
import { isCurrency, parseNumber } from "../../data/notation/numbers.ts";
import type { Pairing } from "../../data/row-kinds/index.ts";
import type { Column, Schema } from "../../data/schema.ts";
import type { RowStore } from "../../data/store/row-store.ts";
import { type Cell, columnFinder, recordError, type Table } from "../../data/table.ts";
import type { InputColumn } from "../../model-runner/inputs.ts";
import { isPicture, UNNAMED_TEXT } from "../../model-runner/inputs.ts";
import type { Config } from "../config/schema.ts";
import type { LoadedModel } from "../runs/runs.ts";

type Rows = RowStore | readonly Row[];

const SURVEYED_ROWS = 1000;
export const LEARNED_FROM = "the end model, which learned from it";

/** Gives each of a model's columns its key in rows of this schema, where they have the column. */
export function findLearned(inputs: InputColumn[], schema: Schema): InputColumn[] {
  const placeOf = columnFinder(schema.columns.map(({ name }) => name));
  return inputs.map((input) => {
    if (isPicture(input)) return { ...input, from: schema.image?.digest };
    const isText = schema.text !== undefined && [UNNAMED_TEXT, foldName(schema.text)].includes(foldName(input.name));
    const column: Column | undefined = schema.columns[placeOf(input.name)];
    return { ...input, from: isText ? "text" : column?.key, notation: respelled(input.notation, column?.notation) };
  });
}

/** The rows at hand may spell their values in another way than those that the model learned from. */
function respelled(learned: ValueNotation | undefined, own: Notation | undefined): ValueNotation | undefined {
  if (own?.kind === "text" && own.asValues) return respelled(learned, own.asValues);
  // Grams in place of kilograms stay text, which `requireKinds` refuses.
  if (learned?.kind === "numbers" && own?.kind === "numbers") return suitsUnit(learned, own.unit) ? own : undefined;
  if (learned?.kind === "dates" && own?.kind === "dates") return { ...own, form: learned.form };
  return own?.kind === "unclear" ? undefined : learned;
}

function suitsUnit(learned: NumberNotation, unit: string): boolean {
  const isFormat = learned.unit === "" && (unit === "%" ? learned.areShares : isCurrency(unit));
  return unit === "" || unit === learned.unit || isFormat;
}

/** Settings for the columns whose new rows leave their notation open, where the model's rows showed it. */
export function notationsAsLearned(inputs: InputColumn[], schema: Schema): Record<string, NotationName> {
  const placeOf = columnFinder(inputs.map(({ name }) => name));
  return Object.fromEntries(
    schema.columns.flatMap(({ name, notation }) => {
      const learned = inputs[placeOf(name)]?.notation;
      if (notation?.kind !== "unclear" || !learned) return [];
      const ofNumbers = learned.kind === "numbers" && learned.mark === "," ? "decimal-comma" : undefined;
      const setting = learned.kind === "dates" ? (learned.orders?.[notation.shape ?? ""] ?? learned.order) : ofNumbers;
      return setting && notation.choices.includes(setting) ? [[name, setting]] : [];
    }),
  );
}

export function requirePairing(
  { inputs, file }: Pick<LoadedModel, "inputs" | "file">,
  { candidates }: Pick<Config, "candidates">,
  pairing: Pairing | undefined,
): void {
  const { pairing: learned, types } = inputs.find((input) => input.pairing) ?? {};
  const hasSameTypes = !types || foldName(String(types)) === foldName(String(candidates && typesOf(candidates)));
  if (learned === undefined || (learned === pairing && hasSameTypes)) return;
  const where = learned === "spans" ? "in span columns" : `within a ${learned}`;
  throw new InputError(
    `The model learned from pairs ${types ? `of ${types.map(quoted).join(" and ")} ` : ""}${where}, which these rows no longer are. Train again.`,
    { file },
  );
}

function kindOf(value: Value): InputColumn["holds"] {
  return typeof value === "number" ? "numbers" : typeof value === "object" ? "lists" : undefined;
}

function filledCells(rows: Rows, column: InputColumn): Value[] {
  const from = column.from ?? column.key;
  const length = Math.min(rows.length, SURVEYED_ROWS);
  return Array.from({ length }, (_, at) => plainValue((rows.at(at) as Row)[from], column)).filter(
    (cell) => cell !== null,
  );
}

/** Notes which columns hold nothing but numbers, or lists. */
export function withKinds(columns: InputColumn[], rows: Rows): InputColumn[] {
  return columns.map((column) => {
    const kinds = column.key === "text" ? [] : filledCells(rows, column).map(kindOf);
    return { ...column, holds: kinds.every((kind) => kind === kinds[0]) ? kinds[0] : undefined };
  });
}

/** Refuses text in a column of numbers or lists: the model would skip it, and give labels that look as good as any. */
export function requireKinds(columns: InputColumn[], rows: Rows, file: string): void {
  for (const column of columns.filter(({ holds }) => holds)) {
    const cells = filledCells(rows, column);
    const misfits = cells.filter((cell) => kindOf(cell) !== column.holds);
    if (2 * misfits.length > cells.length)
      throw new InputError(
        `The end model learns from ${column.holds} in column ${quoted(column.name)}, and here most cells are not, such as ${quoted(cellText(misfits[0] as Cell))}. ${adviceFor(column)}`,
        { file },
      );
  }
}

/** A file may have a few such cells, as the corpus may. Gives a warning for each column that has any. */
export function skippedCellWarnings(columns: InputColumn[], rows: Row[], file: string): string[] {
  const isSkipped = (row: Row, column: InputColumn): boolean => {
    const value = plainValue(row[column.from ?? column.key], column);
    return value !== null && kindOf(value) !== column.holds;
  };
  return columns
    .filter((column) => column.holds && rows.some((row) => isSkipped(row, column)))
    .map(
      (column) =>
        `${file}: Some cells of column ${quoted(column.name)} are not ${column.holds}, so the end model skips them. ${adviceFor(column)}`,
    );
}

function adviceFor({ holds }: InputColumn): string {
  return `Write them ${holds === "lists" ? 'as JSON, like [1, "two"]' : "like 1234.5"}, and leave unknown ones empty.`;
}

/** Refuses the first cell that the model would skip or misread. `rows` are the table's records. */
export function requireEachCell(columns: InputColumn[], rows: Row[], table: Table): void {
  for (const column of columns.filter(({ from, holds, notation }) => from && (holds || notation)))
    for (const [at, row] of rows.entries()) {
      const cell = row[column.from as string] ?? null;
      const fault = cell !== null && faultOf(cell, column);
      if (fault)
        throw recordError(table, at, `Column ${quoted(column.name)} has ${quoted(cellText(cell as Cell))}, ${fault}`);
    }
}

function faultOf(cell: Value, column: InputColumn): string | undefined {
  const { holds, notation } = column;
  const value = plainValue(cell, column);
  if (holds && value !== null && kindOf(value) !== holds)
    return `and the end model learned from ${holds} there. ${adviceFor(column)}`;
  if (typeof cell !== "string" || !notation) return undefined;
  if (notation.kind === "numbers")
    return suitsUnit(notation, parseNumber(cell)?.unit ?? "")
      ? undefined
      : `and the end model learned from numbers ${notation.unit ? `in ${notation.unit}` : "without that unit"}.`;
  const date = parseDate(cell);
  const isOpen = date && needsOrder(date) && !(notation.orders?.[date.shape ?? ""] ?? notation.order);
  return isOpen ? "whose day and month can't be told apart. Write dates like 2025-12-30." : undefined;
}
