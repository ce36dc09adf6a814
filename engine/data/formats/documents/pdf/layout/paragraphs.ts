// Groups the lines of running text into paragraphs.
import { boxAround, median, overlapping, widthOf } from "../geometry.ts";
import { BULLET, joinPhrases, type Phrase } from "./phrases.ts";

/** The distance between baselines, in ems, above which lines never belong together. It allows for double spacing. */
const WIDEST_LEADING = 2.5;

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
  const usual = Math.max(1.2, median(leadings.slice(1)) || 0);
  const paragraphs: Phrase[][] = [];
  for (const [at, line] of lines.entries()) {
    const upper = lines[at - 1];
    const isClose =
      leadings[at] <=
      Math.min(
        WIDEST_LEADING,
        1.2 * Math.min(usual, Math.max(1.3, leadings[at - 1] ?? 0), Math.max(1.3, leadings[at + 1] ?? Infinity)),
      );
    const around = lines.slice(Math.max(0, at - 2), at + 2);
    const goesOn =
      isClose &&
      !BULLET.test(line.words[0].text) &&
      upper.left < line.right &&
      line.left < upper.right &&
      isWrapped(upper, line, boxAround(around).right);
    if (goesOn) paragraphs[paragraphs.length - 1].push(line);
    else paragraphs.push([line]);
  }
  return paragraphs;
}

/** A sentence that goes on in small letters is wrapped. So is a line in the same style that runs to the margin. */
function isWrapped(upper: Phrase, lower: Phrase, margin: number): boolean {
  const isFull = overflows(upper, lower, 0.9 * (margin - upper.left));
  if (!isFull || Math.abs(upper.size - lower.size) > 0.1 * upper.size) return false;
  if (/^\p{Ll}/u.test(lower.text)) return true;
  const startsIndented = /[.:!?。]$/.test(upper.text) && Math.abs(lower.left - upper.left) > 0.8 * lower.size;
  // Short lines of one length are a list or an address.
  return upper.isBold === lower.isBold && !startsIndented && widthOf(upper) > 12 * upper.size;
}
