// Divides a page into its columns of text, in the order of reading.

import { boxAround } from "../../../../../core/documents/boxes.ts";
import type { Box } from "../../../../../core/documents/structure.ts";
import { alongX, alongY, countBelow, type Interval, median, overlapping, widthOf } from "../geometry.ts";
import { isOneText } from "./entries.ts";
import { linesOf, PROSE_WIDTH } from "./paragraphs.ts";
import { PHRASE_GAP, type Phrase } from "./phrases.ts";

/** What is never divided: a phrase, a horizontal rule, or a ruled table with the phrases in it. */
export interface Item extends Box {
  phrases: Phrase[];
  /** Only a ruled table has it. */
  firstRow?: Phrase[];
}

export const phrasesIn = (items: Item[]): Phrase[] => items.flatMap(({ phrases }) => phrases);

/** White space that runs down through the strips from `first` up to `end`. */
interface Channel {
  left: number;
  right: number;
  first: number;
  end: number;
}

/** Cuts at the gutter that passes the most text, and goes on with what is above, left, right and below it. */
export function columnsOf(items: Item[], em: number): Item[][] {
  const strips = overlapping(items, alongY);
  const gutters = channelsOf(strips, PHRASE_GAP * em).flatMap((channel) => {
    const passed = strips.slice(channel.first, channel.end).flat();
    const sides = [
      passed.filter((item) => item.left < channel.left),
      passed.filter((item) => item.left >= channel.left),
    ];
    return areIndependent(sides[0], sides[1]) ? [{ ...channel, sides, count: phrasesIn(passed).length }] : [];
  });
  if (gutters.length === 0) return items.length > 0 ? [items] : [];
  const { first, end, sides } = gutters.reduce((a, b) => (b.count > a.count ? b : a));
  return [strips.slice(0, first).flat(), ...sides, strips.slice(end).flat()].flatMap((part) => columnsOf(part, em));
}

/** Finds the channels that can't be made longer. */
function channelsOf(strips: Item[][], narrowest: number): Channel[] {
  const closed: Channel[] = [];
  let open: Channel[] = [];
  for (const [at, strip] of strips.entries()) {
    const filled = overlapping(strip, alongX, narrowest).map(boxAround);
    const gaps = filled.slice(1).map((box, before): Interval => [filled[before].right, box.left]);
    const free: Interval[] = [[-Infinity, filled[0].left], ...gaps, [filled[filled.length - 1].right, Infinity]];
    const longer = open.flatMap((channel) => {
      const narrowed = free
        .map(([from, to]) => ({
          ...channel,
          left: Math.max(channel.left, from),
          right: Math.min(channel.right, to),
          end: at + 1,
        }))
        .filter(({ left, right }) => right - left >= narrowest);
      if (narrowed.length === 0) closed.push(channel);
      return narrowed;
    });
    const fresh = free.map(([left, right]) => ({ left, right, first: at, end: at + 1 }));
    // Of the channels with the same sides, the oldest is kept.
    open = [
      ...new Map([...longer, ...fresh].reverse().map((each) => [`${each.left} ${each.right}`, each])).values(),
    ].reverse();
  }
  return [...closed, ...open].filter(({ left, right }) => Number.isFinite(right - left));
}

/** The two sides of a gutter are read one after the other, and those of a gap in a table are read across. */
function areIndependent(left: Item[], right: Item[]): boolean {
  const [isLeftWhole, isRightWhole] = [left, right].map(
    (side) => side.some(({ firstRow }) => firstRow) || isProse(phrasesIn(side)),
  );
  if (isLeftWhole === isRightWhole) return isLeftWhole;
  if ([left, right].some((side) => side.some(({ firstRow }) => firstRow))) return true;
  const [whole, other] = (isLeftWhole ? [left, right] : [right, left]).map((side) => linesOf(phrasesIn(side)));
  const baselines = whole.map(([{ bottom }]) => bottom);
  // A table's cells are level with a line beside them, or centred between two.
  const offsets = other.flatMap(([{ bottom, size }]) => {
    const at = countBelow(baselines, bottom);
    const [above, below] = [baselines[at - 1] ?? -Infinity, baselines[at] ?? Infinity];
    const distances = [bottom - above, below - bottom, Math.abs((above + below) / 2 - bottom)];
    return Math.min(distances[0], distances[1]) < size ? Math.min(...distances) / size : [];
  });
  return offsets.length > 0 && median(offsets) > 0.07;
}

/** Prose has most of its characters in long lines that stand alone. */
function isProse(phrases: Phrase[]): boolean {
  const lengthOf = (some: Phrase[]): number => some.reduce((sum, { text }) => sum + text.length, 0);
  const long = linesOf(phrases).filter(
    (line) => line.every(isLong) || (isOneText(line) && isLong(line[line.length - 1])),
  );
  return long.length >= 3 && lengthOf(long.flat()) > 0.5 * lengthOf(phrases);
}

const isLong = (phrase: Phrase): boolean => widthOf(phrase) >= PROSE_WIDTH * phrase.size;
