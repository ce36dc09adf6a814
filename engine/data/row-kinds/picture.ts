import { excerpt } from "../../core/wording.ts";
import { contentColumns, type Schema } from "../schema.ts";
import type { RowKind } from "./row-kind.ts";
import { subjectsOf, TEXT } from "./row-kind.ts";
import { tableRows } from "./table.ts";
import { textRows } from "./text.ts";

/** A row without a path is known by this many digits of its picture's digest. */
const DIGITS = 8;

/** Rows that have a picture, and perhaps a text or other columns. */
export function pictureRows(schema: Schema): RowKind {
  const columns = contentColumns(schema);
  const own = columns.filter(({ ofPicture }) => !ofPicture);
  const path = schema.columns.filter(({ ofPicture }) => ofPicture === "path");
  const rest = schema.text === undefined ? tableRows(own) : textRows;
  const hasRest = schema.text !== undefined || own.length > 0;
  return {
    ...rest,
    summary(row, length) {
      const [cell, digest] = [row[path[0]?.key], row[schema.image?.digest ?? ""]];
      const name =
        cell === digest ? `picture ${String(digest).slice(0, DIGITS)}` : String(cell).replace(/^.*[/\\](?=.)/, "");
      const parts = [cell ? name : "no picture", hasRest && rest.summary(row, length)];
      return excerpt(parts.filter(Boolean).join(" · "), length);
    },
    searchSubjects: [
      ...(schema.text === undefined ? [] : [TEXT]),
      ...subjectsOf([...own, ...path, ...columns.filter(({ ofPicture }) => ofPicture)]),
    ],
  };
}
