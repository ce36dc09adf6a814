import { hashOf } from "../../core/hash.ts";
import type { Row } from "../../core/row.ts";
import { cellText } from "../../data/cells.ts";
import { contentColumns } from "../../data/schema.ts";
import type { Snapshot } from "../snapshot.ts";

/**
 * Tells whether two runs were scored on the same rows with the same gold. A row counts by its picture, or else by its
 * text, or else by its cells, so ids and the order of rows or classes don't matter. Runs store the result, so this must
 * not change.
 */
export function digestOfCases(snapshot: Snapshot, cases: { items: number[]; gold: number }[]): string {
  return hashOf(digestOfEach(snapshot, cases).sort());
}

/** A digest of each case's content and gold. */
export function digestOfEach({ dataset, task }: Snapshot, cases: { items: number[]; gold: number }[]): string[] {
  const { schema, rowKind, test } = dataset;
  const rows = [...(test?.rows ?? [])];
  const ownKeys = schema.text === undefined ? contentColumns(schema).map(({ key }) => key) : ["text"];
  const keys = schema.image ? [schema.image.digest] : ownKeys.sort();
  const digestOfRow = (row: Row): string => hashOf([rowKind.name?.(row), ...keys.map((key) => row[key])]);
  return cases.map(({ items, gold }) =>
    hashOf([
      task.lists ? [task.cellOf(gold, rows[items[0]])].flat().map(cellText).sort() : task.classes[gold],
      items.map((item) => digestOfRow(rows[item])).sort(),
    ]),
  );
}
