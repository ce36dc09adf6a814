// Offsets are into the row's text, in UTF-16 units, and the end is exclusive.
import type { Box, CellPosition } from "../documents/structure.ts";

export type Sentence = {
  /** The sentence's position in its document, from 0. */
  readonly index: number;
  readonly start: number;
  readonly end: number;
};

/** Where a mention is in a structured document. Outside tables, the texts of its cell, row and table are empty. */
export type Place = {
  /** The mention's offset in the whole document's text. */
  readonly start: number;
  readonly page: number | null;
  readonly box: Box | null;
  readonly heading: string;
  readonly cell: CellPosition | null;
  readonly cellText: string;
  /** The mention's line in `cellText`, from 1. */
  readonly line: number;
  /** The cells that share a row with its own, from left to right, with a tab between them. */
  readonly rowText: string;
  /** The mention's offset in `rowText`. */
  readonly startInRow: number;
  readonly columnHeader: string;
  readonly caption: string;
};

export type Mention = {
  readonly start: number;
  readonly end: number;
  readonly text: string;
  readonly sentence: Sentence;
  /** Missing in plain text. */
  readonly place?: Place;
};

export type Entity = {
  readonly id: string;
  /** The type is empty if the data gives none. */
  readonly type: string;
  /** The text of its first mention. */
  readonly text: string;
  /** There is at least one, and they are in the order of the text. */
  readonly mentions: readonly Mention[];
};

/** A row that is a candidate: two entities in a text, or a single entity that is both `a` and `b`. */
export interface Pair {
  readonly text: string;
  readonly a: Entity;
  readonly b: Entity;
}

export type Side = "a" | "b";

/** Candidates never pair a concept with itself. Span columns can, and their entities have no type by default. */
export function isSingleEntity({ a, b }: Pick<Pair, "a" | "b">): boolean {
  return a.type !== "" && a.type === b.type && a.id === b.id && a.mentions[0].start === b.mentions[0].start;
}
