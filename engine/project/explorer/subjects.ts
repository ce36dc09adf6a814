// The columns that suggestions look at.

import type { Subjects } from "../../analysis/suggestions/terms.ts";
import { changesCells } from "../../data/notation/notation.ts";
import { type Column, contentColumns } from "../../data/schema.ts";
import type { Dataset } from "../dataset/dataset.ts";

export function suggestionSubjects(dataset: Dataset): Subjects {
  const columns = contentColumns(dataset.schema).filter((column) => !isRespelled(dataset, column));
  return dataset.rowKind.suggestionSubjects(columns, dataset.rows);
}

/** Whether a row is a text of its own, so that its meaning tells it from others. The pairs of a text share theirs. */
export function hasPlainText({ schema, rowKind }: Dataset): boolean {
  return schema.text !== undefined && !rowKind.pair;
}

/** Clues are tested on a cell's text. This says whether LFs get something else for it, such as a parsed date. */
export function isRespelled({ rows }: Dataset, { key, notation }: Column): boolean {
  const areNumbers = notation?.kind === "numbers" && rows.specimens.every((row) => typeof row[key] !== "string");
  return changesCells(notation) && !areNumbers;
}
