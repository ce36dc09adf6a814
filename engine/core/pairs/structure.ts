// Where a candidate's mentions are in a structured document, for LFs and end models. Python's `lflens` gives the same
// results. A mention in plain text has no place, so its texts are empty and it shares nothing.
import { closest, entitiesOf } from "./context.ts";
import { isSingleEntity, type Mention, type Pair, type Place, type Side } from "./pair.ts";

type Relation = (a: Place, b: Place) => boolean;

const overlap = (first: number, count: number, other: number, otherCount: number): boolean =>
  first < other + otherCount && other < first + count;

const inTable: Relation = ({ cell: a }, { cell: b }) => a !== null && a.table === b?.table;
const inRow: Relation = ({ cell: a }, { cell: b }) =>
  a !== null && a.table === b?.table && overlap(a.row, a.rows, b.row, b.rows);
const inColumn: Relation = ({ cell: a }, { cell: b }) =>
  a !== null && a.table === b?.table && overlap(a.column, a.columns, b.column, b.columns);
const inCell: Relation = (a, b) => inRow(a, b) && inColumn(a, b);
const onPage: Relation = (a, b) => a.page !== null && a.page === b.page;

/** Boxes of neighbouring lines may touch, so the middle of one must be within the other. */
const sideBySide: Relation = ({ box: a, page }, { box: b, page: other }) => {
  if (!a || !b || page !== other) return false;
  const apart = Math.abs(a.top + a.bottom - b.top - b.bottom);
  return apart <= Math.max(a.bottom - a.top, b.bottom - b.top);
};

const stacked: Relation = ({ box: a, page }, { box: b, page: other }) =>
  a !== null && b !== null && page === other && a.left < b.right && b.left < a.right;

function firstRelated(row: Pair, holds: Relation): Record<Side, Mention> | undefined {
  const entities = entitiesOf(row);
  for (const a of entities.a.mentions)
    for (const b of a.place ? entities.b.mentions : [])
      if (b.place && holds(a.place as Place, b.place)) return { a, b };
  return undefined;
}

/** The two mentions that the helpers for structure are about: the first in one cell, row, column or table. */
export function closestInStructure(row: Pair): Record<Side, Mention> {
  const { a, b } = entitiesOf(row);
  if (a.mentions.length === 1 && b.mentions.length === 1) return { a: a.mentions[0], b: b.mentions[0] };
  const sharingTable = firstRelated(row, inTable);
  if (!sharingTable) return closest(row);
  return firstRelated(row, inCell) ?? firstRelated(row, inRow) ?? firstRelated(row, inColumn) ?? sharingTable;
}

/** Where one entity's mention is. */
export function placeOf(row: Pair, of?: Side): Place | null {
  const side = of === undefined && isSingleEntity(entitiesOf(row)) ? "a" : of;
  if (side !== "a" && side !== "b") throw new Error('Say which entity is meant, "a" or "b", as in rowText(row, "b")');
  return closestInStructure(row)[side].place ?? null;
}

export const cellText = (row: Pair, of?: Side): string => placeOf(row, of)?.cellText ?? "";
export const rowText = (row: Pair, of?: Side): string => placeOf(row, of)?.rowText ?? "";
export const columnHeader = (row: Pair, of?: Side): string => placeOf(row, of)?.columnHeader ?? "";
export const caption = (row: Pair, of?: Side): string => placeOf(row, of)?.caption ?? "";
export const heading = (row: Pair, of?: Side): string => placeOf(row, of)?.heading ?? "";
export const page = (row: Pair, of?: Side): number | null => placeOf(row, of)?.page ?? null;

export const sameCell = (row: Pair): boolean => firstRelated(row, inCell) !== undefined;
export const sameRow = (row: Pair): boolean => firstRelated(row, inRow) !== undefined;
export const sameColumn = (row: Pair): boolean => firstRelated(row, inColumn) !== undefined;
export const sameTable = (row: Pair): boolean => firstRelated(row, inTable) !== undefined;
export const samePage = (row: Pair): boolean => firstRelated(row, onPage) !== undefined;
export const alignedHorizontally = (row: Pair): boolean => firstRelated(row, sideBySide) !== undefined;
export const alignedVertically = (row: Pair): boolean => firstRelated(row, stacked) !== undefined;

/** Rules spell the tests by these names, and saved models name their features by them. */
export const STRUCTURE_TESTS = {
  "same cell": sameCell,
  "same row": sameRow,
  "same column": sameColumn,
  "same table": sameTable,
  "same page": samePage,
  "aligned horizontally": alignedHorizontally,
  "aligned vertically": alignedVertically,
};
