import { InputError } from "../../core/problem.ts";
import { didYouMean, quoted } from "../../core/wording.ts";
import { contentColumns, requireColumn, type Schema } from "../../data/schema.ts";
import { findColumn, goldColumnOf, type Table } from "../../data/table.ts";
import { CONFIG_FILE } from "../config/config.ts";
import type { Config } from "../config/schema.ts";

/** Throws where a file lacks a column that the config names. `labelled` are the tables of `dev` and `test`. */
export function checkColumns(
  { fields, voteColumns, notation = {} }: Config,
  schema: Schema,
  corpus: Table[],
  labelled: Table[],
): void {
  if (fields.label === false && labelled.length > 0)
    throw new InputError('"dev" and "test" need gold, so "fields.label" must name its column.', { file: CONFIG_FILE });
  const goldPurpose = 'the gold labels ("fields.label")';
  const goldAdvice = 'If one of them has the labels, name it in lflens.json, as in "fields": { "label": "NAME" }.';
  for (const table of [...corpus, ...labelled])
    if (schema.text !== undefined) requireColumn(table, schema.text, 'the text ("fields.text")');
  for (const table of corpus) {
    if (schema.id !== undefined) requireColumn(table, schema.id, 'the ids ("fields.id")');
    for (const column of voteColumns) requireColumn(table, column, 'votes ("voteColumns")');
  }
  for (const table of labelled) {
    if (table.pairs?.[0].document && findColumn(table.columns, schema.label) < 0)
      throw new InputError('The file lists no relations, so it has no gold, which "dev" and "test" need.', {
        file: table.file,
      });
    requireColumn(table, goldColumnOf(table, schema.label), goldPurpose, goldAdvice);
  }
  const names = contentColumns(schema).map(({ name }) => name);
  const unknown = Object.keys(notation).find((name) => findColumn(names, name) < 0);
  if (unknown !== undefined)
    throw new InputError(
      `"notation" names ${quoted(unknown)}, which is no column beside the id, the text, the gold and the votes.${didYouMean(unknown, names)}`,
      { file: CONFIG_FILE },
    );
  // The corpus needs no gold column where `dev` or `test` has one.
  const isNamed = typeof fields.label === "string";
  if (isNamed && ![...corpus, ...labelled].some(({ columns }) => findColumn(columns, schema.label) >= 0))
    requireColumn(corpus[0], schema.label, goldPurpose, goldAdvice);
}
