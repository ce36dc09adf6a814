// Where a search's matches are in the text that a list shows of a row.
import { type AnyClue, cellOf, patternOf } from "../../analysis/suggestions/clue.ts";
import { attempt } from "../../core/attempt.ts";
import { cellText } from "../../data/cells.ts";
import type { Cell } from "../../data/table.ts";
import { OutOfTime, within } from "../../execution/time-limit.ts";
import type { Dataset } from "../dataset/dataset.ts";

/** A start and an exclusive end, in UTF-16 units. */
export type Mark = [start: number, end: number];

/** An expression that found its first match quickly may still run away on the way to the second. */
const MOST_MILLISECONDS = 50;

const collapsed = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, " ").trimStart();

/** `content` is what `contentAround` gave for this row and this `lead`. */
export function marksOf(clue: AnyClue, { rows, rowKind }: Dataset, row: number, content: string, lead: number): Mark[] {
  if (clue.kind !== "words" && clue.kind !== "pattern") return [];
  const pattern = patternOf(clue);
  // A pair shows as its sentence, and not as the cell that was searched.
  const cell = rowKind.name ? content : cellText(cellOf(clue, rows.at(row)) as Cell);
  const marks: Mark[] = [];
  const find = (): void => {
    const from = rowKind.name ? 0 : Math.max(0, cell.search(pattern) - lead);
    const shown = (offset: number): number =>
      rowKind.name ? offset : Number(from > 0) + collapsed(cell.slice(from, offset).replace(/^\p{Cs}/u, "")).length;
    for (const { 0: match, index } of cell.matchAll(new RegExp(pattern, `${pattern.flags}g`))) {
      const [start, end] = [shown(index), Math.min(shown(index + match.length), content.length)];
      if (start >= content.length) return;
      if (start < end) marks.push([start, end]);
    }
  };
  if (clue.kind === "words") find();
  else attempt(OutOfTime, () => within(MOST_MILLISECONDS, find));
  return marks;
}
