// Chooses the piece of a page that shows some mentions with what gives them their meaning.
import { boxAround } from "../../../core/documents/boxes.ts";
import type { Box, Word } from "../../../core/documents/structure.ts";
import type { Range } from "../../../data/candidates/places.ts";
import type { Excerpt, Excerpts } from "./excerpt.ts";

export interface Clipping extends Box {
  words: (Excerpt & Box)[];
}

/** In points: what is shown around the mentions, and how far up a table's header may be to be shown too. */
const MARGIN = { across: 100, down: 30 };
export const TALLEST_CLIPPING = 220;

/** `context` is the table or the paragraph that has the mentions. */
export function clipPage(excerpts: Excerpts, page: number, context: Range): Clipping {
  const words = (excerpts.document.words ?? []).filter((word) => word.page === page);
  const boxOf = (ranges: Range[]): Box =>
    boxAround(words.filter((word) => ranges.some(({ start, end }) => word.start < end && start < word.end)));
  const [marked, whole] = [boxOf(excerpts.mentions), boxOf([context])];
  const top = Math.min(marked.top - MARGIN.down, marked.bottom - whole.top <= TALLEST_CLIPPING ? whole.top : Infinity);
  const [left, right] = [
    Math.min(whole.left, marked.left - MARGIN.across),
    Math.max(whole.right, marked.right + MARGIN.across),
  ];
  const across = words.filter((word) => word.right > left && word.left < right);
  const inside = boxAround(across.filter((word) => word.top >= top && word.bottom <= marked.bottom + MARGIN.down));
  // A word with a subscript sticks out of its line, and is shown with it.
  const isShown = ({ top, bottom }: Word): boolean =>
    (top + bottom) / 2 >= inside.top && (top + bottom) / 2 <= inside.bottom;
  const shown = across.filter(isShown);
  return {
    ...boxAround(shown),
    words: shown.map((word) => ({ ...boxAround([word]), ...excerpts.of(word) })),
  };
}
