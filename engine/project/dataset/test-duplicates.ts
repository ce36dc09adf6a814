import { checkpoint, type Job } from "../../core/job.ts";
import { type Problem, problem } from "../../core/problem.ts";
import type { Row } from "../../core/row.ts";
import { counted, foldName } from "../../core/wording.ts";
import { documentOf } from "../../data/candidates/places.ts";
import { cellText } from "../../data/cells.ts";
import { plainValue } from "../../data/columns/plain-value.ts";
import { valueNotation } from "../../data/notation/notation.ts";
import { asPair, pictureDigestOf } from "../../data/rows.ts";
import { type Column, contentColumns, type Schema } from "../../data/schema.ts";
import { idKeyOf } from "../../data/store/id-keys.ts";
import type { RowStore } from "../../data/store/row-store.ts";
import { type Cell, findColumn, type Table } from "../../data/table.ts";
import type { Config } from "../config/schema.ts";

/** The end model's inputs identify a row only if at least this share of the rows differ in them. */
const TELLING_SHARE = 0.5;
const SURVEYED_ROWS = 200_000;

/** In a test file, this column has the id of the corpus's row that a row was copied from. */
export const COPY_COLUMN = "lflens_copy_of";

/** A row without one is the same as no other. */
type Identity = (row: Row) => string | undefined;

/**
 * Finds the rows that are also in the test set: those with the same picture or, without pictures, the same text or,
 * without either, the same shared columns. A row that a test row was copied from stays one, however it is edited.
 */
export async function findTestDuplicates(
  { fields, endModel }: Config,
  schema: Schema,
  rows: RowStore,
  test: { tables: Table[]; rows: Row[] },
  job: Job,
): Promise<number[]> {
  const shared = contentColumns(schema).filter(
    ({ name, ofPicture }) =>
      foldName(name) !== foldName(fields.bag ?? "") &&
      (ofPicture || test.tables.every(({ columns }) => findColumn(columns, name) >= 0)),
  );
  const byColumns = identityBy(shared);
  let last = { text: "", words: "" };
  const byContent: Identity = (row) => {
    // Invoices share cells and whole sentences, so a candidate in a structured document is known by all of that.
    const { text } = (schema.hasPairs && documentOf(asPair(row).a.mentions[0])) || row;
    // A document's candidates all have its text.
    if (text !== last.text) last = { text, words: text.trim().replace(/\s{2,}|[^\S ]/g, " ") };
    if (last.words !== "") return last.words;
    return shared.length > 0 || schema.text !== undefined ? byColumns(row) : row.id;
  };
  const reads = (name: string | undefined): boolean => findColumn(endModel.inputs ?? [], name ?? "") >= 0;
  // Many pictures have the same caption, which matters only to a model that reads no picture.
  const readsPicture = schema.image !== undefined && (!endModel.inputs || reads(schema.image.name));
  const identities: Identity[] = [
    ...(schema.image ? [(row: Row) => pictureDigestOf(row, schema)] : []),
    ...(!schema.image || (!readsPicture && (reads(schema.text) || reads("text"))) ? [byContent] : []),
  ];
  const inputs = shared.filter(({ name }) => reads(name));
  if (inputs.length > 0 && !readsPicture) {
    const readsText = inputs.length < (endModel.inputs as string[]).length;
    const byNamed = identityBy(inputs);
    const byInputs: Identity = (row) => byNamed(row) + (readsText ? row.text : "");
    const surveyed = rows.slice(0, SURVEYED_ROWS);
    if (new Set(surveyed.map(byInputs)).size > TELLING_SHARE * surveyed.length) identities.push(byInputs);
  }
  const inTest = identities.map((identityOf) => new Set(test.rows.map(identityOf)));
  for (const each of inTest) each.delete(undefined);
  identities.push(({ id }) => id);
  inTest.push(new Set(originsOf(test.tables)));
  const duplicates: number[] = [];
  for (const [part, { start }] of rows.parts.entries()) {
    await checkpoint(job, "Looking for test rows in the corpus", start / rows.length);
    for (const [index, row] of rows.rowsOf(part).entries())
      if (identities.some((identityOf, at) => inTest[at].has(identityOf(row)))) duplicates.push(start + index);
  }
  return duplicates;
}

function originsOf(test: Table[]): string[] {
  return test.flatMap(({ columns, records }) => {
    const at = findColumn(columns, COPY_COLUMN);
    return at < 0 ? [] : records.flatMap((record) => cellText(record[at] ?? null) || []);
  });
}

/** Without a column of ids, a row's id follows from its content, so an edited row can't be told from a new one. */
export function warnOfLostOrigins(test: Table[], { id }: Schema, idKeys: Float64Array): Problem[] {
  const lost = new Set(id === undefined ? originsOf(test).map(idKeyOf) : []);
  if (lost.size > 0) for (const key of idKeys) lost.delete(key);
  if (lost.size === 0) return [];
  const message = `The corpus no longer has ${counted(lost.size, "row")} as they were when they were set aside. If they were edited, training sees them, and the test scores are too high. Take "test" out of lflens.json, and set rows aside again.`;
  return [problem("unmatched-gold", message, { file: test[0].file })];
}

function identityBy(columns: Column[]): (row: Row) => string {
  const read = columns.map((column) => ({ ...column, notation: valueNotation(column.notation) }));
  return (row) => JSON.stringify(read.map((column) => cellText(plainValue(row[column.key], column) as Cell)));
}
