// Divides a page into running text and tables, in the order of reading.

import { boxAround } from "../../../../../core/documents/boxes.ts";
import type { Box } from "../../../../../core/documents/structure.ts";
import { alongX, alongY, median, overlapping, widthOf } from "../geometry.ts";
import { columnsOf, type Item, phrasesIn } from "./columns.ts";
import { isOneText, isValue } from "./entries.ts";
import { framesOf } from "./frames.ts";
import { linesOf } from "./paragraphs.ts";
import type { Phrase } from "./phrases.ts";
import type { Rules } from "./rules.ts";

interface Region {
  kind: "text" | "table";
  phrases: Phrase[];
}

/** The items at one height of a column. */
interface Strip extends Item {
  em: number;
  /** Whether it has phrases side by side, as a table has. */
  isRow: boolean;
}

/** The most ems of white between two rows of a table: before any row, and before one with values. */
const WIDEST_GAP = { any: 3, values: 5 };
/** The most lines in a row that a table may have without cells side by side. */
const MOST_LONE_LINES = 4;

export function regionsOf(phrases: Phrase[], rules: Rules): Region[] {
  const frames = framesOf(phrases, rules);
  const framed = new Set(phrasesIn(frames));
  const items: Item[] = [
    ...frames,
    ...phrases.filter((phrase) => !framed.has(phrase)).map((phrase) => ({ ...boxAround([phrase]), phrases: [phrase] })),
    ...rules.horizontal.boxes.map((rule) => ({ ...rule, phrases: [] })),
  ];
  return columnsOf(items, emOf(phrases)).flatMap((column) => divide(stripsOf(column)));
}

const emOf = (phrases: Phrase[]): number => median(phrases.map(({ size }) => size));

function stripsOf(column: Item[]): Strip[] {
  const groups: Item[][] = [];
  let upper: Item[] | undefined;
  for (const items of overlapping(
    column.filter(({ phrases }) => phrases.length > 0),
    alongY,
  )) {
    if (upper && areStaggered(upper, items)) groups[groups.length - 1].push(...items);
    else groups.push([...items]);
    upper = items;
  }
  const strips = groups.map((items) => ({
    ...boxAround(items),
    phrases: phrasesIn(items),
    firstRow: items.find(({ firstRow }) => firstRow)?.firstRow,
    em: emOf(phrasesIn(items)),
  }));
  return strips.map((strip, at) => {
    const lines = linesOf(strip.phrases);
    const isOne = lines.length === 1 ? isOneText(lines[0]) : overlapping(strip.phrases, alongX).length === 1;
    const isText = isOne || isJustified(strip, strips.slice(Math.max(0, at - 2), at + 3));
    return { ...strip, isRow: strip.firstRow !== undefined || !isText };
  });
}

/** A cell that is centred beside two lines stands half a line below the first. */
function areStaggered(upper: Item[], lower: Item[]): boolean {
  const both = [...upper, ...lower];
  const isClose = boxAround(lower).top - boxAround(upper).bottom < 0.3 * emOf(phrasesIn(both));
  return isClose && both.every(({ firstRow }) => !firstRow) && overlapping(both, alongX).length > 1;
}

/** A line of prose whose spaces are stretched has the margins of an unbroken line near it. */
function isJustified(strip: Item, near: Item[]): boolean {
  const [line] = linesOf(strip.phrases);
  const { size } = line[0];
  const hasMargins = ({ left, right }: Box): boolean =>
    Math.abs(right - strip.right) < size / 2 && Math.abs(left - strip.left) < 2.5 * size;
  return (
    !isValue(line[line.length - 1].text) &&
    line.every((phrase, at) => at === 0 || phrase.left - line[at - 1].right < 2.5 * size) &&
    near.some((other) => other.phrases.length === 1 && hasMargins(other))
  );
}

function divide(strips: Strip[]): Region[] {
  const regions: Region[] = [];
  let textStart = 0;
  const add = (kind: Region["kind"], from: number, to: number): void => {
    if (from < to) regions.push({ kind, phrases: phrasesIn(strips.slice(from, to)) });
  };
  for (const [at, strip] of strips.entries()) {
    if (at < textStart || !strip.isRow) continue;
    const start = at > textStart && isOverColumns(strips[at - 1], strip) ? at - 1 : at;
    add("text", textStart, start);
    textStart = endOfTable(strips, at);
    add("table", start, textStart);
  }
  add("text", textStart, strips.length);
  return regions;
}

/** Whether a lone line is a header that some of the columns of a table's first row share. */
function isOverColumns(line: Strip, row: Strip): boolean {
  const [first] = linesOf(row.phrases)[0];
  const isClose = row.top - line.bottom < 2 * row.em && line.em <= 1.1 * row.em;
  return (
    isClose && !row.firstRow && row.phrases.length > 2 && line.left > first.right && line.right <= row.right + row.em
  );
}

/** A table goes on past a subheading or a wrapped cell, and ends at white space, prose, a heading or a new header. */
function endOfTable(strips: Strip[], first: number): number {
  let last = first;
  let box: Box = strips[first];
  for (let next = first + 1; next < strips.length; next++) {
    const [above, strip, { em }] = [strips[next - 1], strips[next], strips[last]];
    const gap = (strip.top - above.bottom) / em;
    if (gap > WIDEST_GAP.values || strip.right < box.left || strip.left > box.right) break;
    if (strip.isRow) {
      const isInterrupted = gap > WIDEST_GAP.any || next > last + 1 || strip.firstRow || above.firstRow;
      if (isInterrupted && !(strip.firstRow ?? strip.phrases).some(({ text }) => isValue(text))) break;
    } else if (next > last + 1 || !isInCell(strip, above)) {
      const isProseOrHeading =
        widthOf(strip) > 0.8 * widthOf(box) || strip.em > 1.15 * Math.max(em, strips[next + 1]?.em ?? 0);
      if (isProseOrHeading || gap > WIDEST_GAP.any || next > last + MOST_LONE_LINES) break;
      continue;
    }
    last = next;
    box = boxAround([box, strip]);
  }
  return last + 1;
}

/** Whether a lone line lies close below one phrase, in its style, and is not much wider. */
function isInCell(strip: Strip, above: Strip): boolean {
  const [over, ...others] = above.phrases.filter(({ left, right }) => left < strip.right && strip.left < right);
  if (!over || others.length > 0 || above.firstRow || strip.top - above.bottom > above.em) return false;
  // A short label has no need of a second line, so what follows it is a subheading.
  if (over.left === above.left && widthOf(over) < 6 * over.size) return false;
  const isNarrow = above.isRow || widthOf(strip) < 1.5 * widthOf(over);
  return isNarrow && over.isBold === strip.phrases[0].isBold && strip.em <= 1.1 * over.size;
}
