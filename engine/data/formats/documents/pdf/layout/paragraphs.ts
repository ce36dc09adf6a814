// Groups the lines of running text into paragraphs.
import { boxAround } from "../../../../../core/documents/boxes.ts";
import { median, overlapping, widthOf } from "../geometry.ts";
import { BULLET, joinPhrases, type Phrase } from "./phrases.ts";

/** The distance between baselines, in ems, above which lines never belong together. It allows for double spacing. */
const WIDEST_LEADING = 2.5;
/** A phrase of this many ems is long enough to be a line of prose. */
export const PROSE_WIDTH = 12;

/** Groups phrases that stand side by side. The lines are from the top, and their phrases from the left. */
export function linesOf(phrases: Phrase[]): Phrase[][] {
  const middle = ({ bottom, size }: Phrase): [number, number] => [bottom - 0.4 * size, bottom - 0.1 * size];
  return overlapping(phrases, middle).map((line) => line.sort((a, b) => a.left - b.left));
}

export function leadingOf(upper: Phrase, lower: Phrase): number {
  return (lower.bottom - upper.bottom) / Math.max(upper.size, lower.size);
}

export function isSameStyle(a: Phrase, b: Phrase): boolean {
  return a.isBold === b.isBold && Math.abs(a.size - b.size) <= 0.1 * a.size;
}

/** Whether `upper` was too full for the first word of `lower`, in a column of the given width. */
export function overflows(upper: Phrase, lower: Phrase, width: number): boolean {
  return widthOf(upper) + upper.size / 3 + widthOf(lower.words[0]) > width;
}

export function paragraphsOf(phrases: Phrase[]): Phrase[][] {
  const lines = linesOf(phrases).map(joinPhrases);
  const leadings = lines.map((line, at) => (at === 0 ? Infinity : leadingOf(lines[at - 1], line)));
  const usual = median(leadings);
  const paragraphs: Phrase[][] = [];
  for (const [at, line] of lines.entries()) {
    // A paragraph ends where the lines are further apart than usual, or than just before or after.
    const tightest = Math.max(1.3, Math.min(usual, ...leadings.slice(Math.max(0, at - 1), at + 2)));
    const isClose = leadings[at] <= Math.min(WIDEST_LEADING, 1.2 * tightest);
    const margin = boxAround(lines.slice(Math.max(0, at - 2), at + 2)).right;
    if (isClose && isWrapped(lines[at - 1], line, margin)) paragraphs[paragraphs.length - 1].push(line);
    else paragraphs.push([line]);
  }
  return paragraphs;
}

/** A line goes on from one that runs to the margin, if it starts with a small letter or keeps the style and the indent. */
function isWrapped(upper: Phrase, lower: Phrase, margin: number): boolean {
  const isItem = ({ words }: Phrase): boolean => BULLET.test(words[0].text);
  if (isItem(lower) || lower.left > upper.right || upper.left > lower.right) return false;
  if (Math.abs(upper.size - lower.size) > 0.1 * upper.size) return false;
  const isMidSentence = /^\p{Ll}/u.test(lower.text);
  if (!overflows(upper, lower, (isMidSentence ? 0.7 : 0.9) * (margin - upper.left))) return false;
  if (isMidSentence) return true;
  const indent = (lower.left - upper.left) / lower.size;
  const startsAnew = isItem(upper) ? indent < 0.3 : /[.:!?。]$/.test(upper.text) && Math.abs(indent) > 0.8;
  // Short lines of one length are a list or an address.
  return upper.isBold === lower.isBold && !startsAnew && widthOf(upper) > PROSE_WIDTH * upper.size;
}
