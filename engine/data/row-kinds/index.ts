import { scopes } from "../candidates/settings.ts";
import type { Schema } from "../schema.ts";
import { contentColumns } from "../schema.ts";
import type { Table } from "../table.ts";
import { pairRows } from "./pair.ts";
import { pictureRows } from "./picture.ts";
import type { RowKind } from "./row-kind.ts";
import { tableRows } from "./table.ts";
import { textRows } from "./text.ts";

/** How rows became pairs: from two columns of offsets, or as candidates within a part of a document. */
export const pairings = ["spans", ...scopes] as const;
export type Pairing = (typeof pairings)[number];

export function rowKindOf(schema: Schema, heads: Table[], spanColumns?: string[]): RowKind {
  if (schema.hasPairs) return pairRows(heads, spanColumns);
  if (schema.image) return pictureRows(schema);
  return schema.text === undefined ? tableRows(contentColumns(schema)) : textRows;
}
