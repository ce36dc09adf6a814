// Divides a page into columns of text, in the order of reading, and each column into running text and tables.
import type { Box } from "../../../../../core/documents/structure.ts";
import { alongX, alongY, boxAround, type Interval, median, overlapping, widthOf } from "../geometry.ts";
import { framesOf } from "./frames.ts";
import { linesOf } from "./paragraphs.ts";
import { PHRASE_GAP, type Phrase } from "./phrases.ts";
import type { Rules } from "./rules.ts";
import { isValue } from "./values.ts";

export interface Region {
  kind: "text" | "table";
  phrases: Phrase[];
}

/** What is never divided: a phrase, or a ruled frame with the phrases in it. */
interface Item extends Box {
  phrases: Phrase[];
  isFrame?: boolean;
}

/** The most ems of white between two rows of a table that has no frame. */
const WIDEST_ROW_GAP = 3;
/** A phrase of this many ems is long enough to be a line of prose. */
const PROSE_WIDTH = 12;
/** What numbers a section, an item of a list or a note. */
const NUMBERING = /^(?:\(?(?:\d{1,2}|[a-z]|[ivx]+)[.)]|\[\w+\]|[-–—])$/i;
const SECTION_NUMBER = /^(?:\d{1,2}|[A-Z])(?:\.\d{1,2})*\.?$/;

export function regionsOf(phrases: Phrase[], rules: Rules): Region[] {
  const frames = framesOf(phrases, rules);
  const framed = new Set(frames.flatMap((frame) => frame.phrases));
  const items: Item[] = [
    ...frames,
    ...phrases.filter((phrase) => !framed.has(phrase)).map((phrase) => ({ ...boxAround([phrase]), phrases: [phrase] })),
  ];
  return columnsOf(items, median(phrases.map(({ size }) => size))).flatMap(divideColumn);
}

const phrasesIn = (items: Item[]): Phrase[] => items.flatMap(({ phrases }) => phrases);

/** White space that runs down through the strips from `first` up to `end`. */
interface Channel {
  left: number;
  right: number;
  first: number;
  end: number;
}

/** Cuts at the gutter that passes the most text, and goes on with what is above, left, right and below it. */
function columnsOf(items: Item[], em: number): Item[][] {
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
    (side) => side.some(({ isFrame }) => isFrame) || isProse(phrasesIn(side)),
  );
  if (isLeftWhole === isRightWhole) return isLeftWhole;
  const [a, b] = [linesOf(phrasesIn(left)), linesOf(phrasesIn(right))];
  const baselines = new Set(a.flat().map(({ bottom }) => Math.round(bottom)));
  const shared = b.filter((line) => line.some(({ bottom }) => baselines.has(Math.round(bottom)))).length;
  return shared < 0.6 * Math.min(a.length, b.length);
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

/** Whether the phrases of a line are a number and the text that it numbers. */
function isOneText([first, second, ...rest]: Phrase[]): boolean {
  if (!second) return true;
  if (rest.length > 0 || second.left - first.right > 3 * second.size || isValue(second.text)) return false;
  return NUMBERING.test(first.text) || SECTION_NUMBER.test(first.text);
}

/** A table is a run of strips in which phrases stand side by side. */
function divideColumn(items: Item[]): Region[] {
  const strips = overlapping(items, alongY).map((strip) => ({
    ...boxAround(strip),
    phrases: phrasesIn(strip),
    isFrame: strip.some(({ isFrame }) => isFrame),
  }));
  const isRow = strips.map(
    (strip, at) =>
      strip.isFrame ||
      (!linesOf(strip.phrases).every(isOneText) && !isJustified(strip, [strips[at - 1], strips[at + 1]])),
  );
  const regions: Region[] = [];
  const add = (kind: Region["kind"], some: Item[]): void => {
    const last = regions.at(-1);
    if (kind === "text" && last?.kind === "text") last.phrases.push(...phrasesIn(some));
    else regions.push({ kind, phrases: phrasesIn(some) });
  };
  for (let first = 0; first < strips.length; ) {
    const end = isRow[first] ? endOfTable(strips, isRow, first) : first + 1;
    add(isRow[first] ? "table" : "text", strips.slice(first, end));
    first = end;
  }
  return regions;
}

/** A line of prose whose spaces are stretched has the right margin of an unbroken line next to it. */
function isJustified(strip: Item, neighbours: (Item | undefined)[]): boolean {
  const [line] = linesOf(strip.phrases);
  const { size } = line[0];
  return (
    line.every((phrase, at) => at === 0 || phrase.left - line[at - 1].right < 2.5 * size) &&
    neighbours.some(
      (other) =>
        other?.phrases.length === 1 &&
        Math.abs(other.right - strip.right) < 0.3 * size &&
        Math.abs(other.left - strip.left) < 2.5 * size,
    )
  );
}

/** A table goes on past a subheading or a wrapped cell, and ends where white space or a new header comes. */
function endOfTable(strips: Item[], isRow: boolean[], first: number): number {
  let last = first;
  let box: Box = strips[first];
  for (let next = first + 1; next < strips.length; next++) {
    const [above, strip] = [strips[next - 1], strips[next]];
    const em = median(strips[last].phrases.map(({ size }) => size));
    const gap = (strip.top - above.bottom) / em;
    if (gap > WIDEST_ROW_GAP || strip.right < box.left || strip.left > box.right) break;
    if (isRow[next]) {
      const isInterrupted = next > last + 1 || strip.isFrame || above.isFrame;
      if (
        isInterrupted &&
        !linesOf(strip.phrases)[0].some(({ text }) => isValue(text)) &&
        !(strip.isFrame && opensWithValues(strip))
      )
        break;
    } else if (widthOf(strip) > 0.8 * widthOf(box) || next > last + 3) break;
    else if (above.isFrame || next > last + 1 || !isInCell(strip, strips[last], gap)) continue;
    last = next;
    box = boxAround([box, strip]);
  }
  return last + 1;
}

/** Whether a frame's first row, which may have several lines, holds values and so is no header. */
function opensWithValues(frame: Item): boolean {
  return linesOf(frame.phrases)
    .slice(0, 2)
    .flat()
    .some(({ text }) => isValue(text));
}

/** Whether a lone line lies close below one phrase of a row, in its style and under no other. */
function isInCell(strip: Item, row: Item, gap: number): boolean {
  const [line] = strip.phrases;
  const over = row.phrases.filter(({ left, right }) => left < strip.right && strip.left < right);
  return gap < 1 && over.length === 1 && over[0].isBold === line.isBold && line.size <= 1.1 * over[0].size;
}
