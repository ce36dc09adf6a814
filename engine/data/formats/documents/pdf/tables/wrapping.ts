// Decides which lines of a table are the lines of one cell, and which are rows of their own.
import { boxAround } from "../../../../../core/documents/boxes.ts";
import { groupBy } from "../../../../../core/grouping.ts";
import { type Interval, middleX, widthOf } from "../geometry.ts";
import { isValue } from "../layout/entries.ts";
import { isSameStyle, leadingOf, overflows } from "../layout/paragraphs.ts";
import type { Phrase } from "../layout/phrases.ts";
import type { Parallels } from "../layout/rules.ts";
import type { Draft } from "./grid.ts";

/** A phrase with its neighbours. Those above and below start in its column, and no rule lies between. */
interface Entry {
  phrase: Phrase;
  columns: Interval;
  line: Entry[];
  /** Whether its line has a number. */
  hasValue: boolean;
  above?: Entry;
  below?: Entry;
  /** Whether it is close below `above` and in its style, and its first word had no room there. */
  isOverflow: boolean;
}

/** The distance between baselines, in ems, up to which two lines may be one cell's. */
const WRAPPED_LEADING = 1.7;

/** `isRuled` says that rules divide the table's body, so that lines between two of them tend to belong together. */
export function draftCells(
  lines: Phrase[][],
  columnsOf: (phrase: Phrase) => Interval,
  rules: Parallels,
  isRuled: boolean,
): Draft[] {
  const entries = entriesOf(lines, columnsOf, rules);
  const firstColumn = entries.reduce((least, { columns }) => Math.min(least, columns[0]), Infinity);
  const cells = new Map<Entry, Entry[]>();
  const groupEnds = new Map<Entry, number>();
  for (const entry of entries) {
    const upper = entry.above && !groupEnds.has(entry.above) ? cells.get(entry.above) : undefined;
    const cell = upper && continues(entry, upper, isRuled, firstColumn) ? upper : [];
    cell.push(entry);
    cells.set(entry, cell);
    const members = cell.length === 1 && entry.columns[0] === firstColumn ? groupUnder(entry, isRuled) : [];
    if (members.length > 1) groupEnds.set(entry, members[members.length - 1].phrase.bottom);
  }
  return [...new Set(cells.values())].map((cell) => {
    const phrases = cell.map(({ phrase }) => phrase);
    const draft: Draft = { ...boxAround(phrases), lines: phrases, columns: [...cell[0].columns], rows: [0, 0] };
    const bottom = groupEnds.get(cell[0]);
    // A group's label gets a column of its own, so that it can cover the rows of its members.
    return bottom === undefined
      ? draft
      : { ...draft, bottom, isGroupLabel: true, columns: [firstColumn - 1, firstColumn - 1] };
  });
}

function entriesOf(lines: Phrase[][], columnsOf: (phrase: Phrase) => Interval, rules: Parallels): Entry[] {
  const entries = lines.flatMap((phrases) => {
    const line: Entry[] = [];
    const hasValue = phrases.some(({ text }) => isValue(text) && /\d/.test(text));
    for (const phrase of phrases) line.push({ phrase, columns: columnsOf(phrase), line, hasValue, isOverflow: false });
    return line;
  });
  for (const column of groupBy(entries, ({ columns }) => columns[0]).values()) {
    const within = column.filter(({ columns }) => columns[0] === columns[1]);
    const width = widthOf(boxAround((within.length > 0 ? within : column).map(({ phrase }) => phrase)));
    for (const [at, lower] of column.entries()) {
      const [upper, { phrase }] = [column[at - 1], lower];
      if (!upper || rules.crossing([upper.phrase.bottom, phrase.top], middleX(phrase)).length > 0) continue;
      upper.below = lower;
      lower.above = upper;
      lower.isOverflow = isClose(lower) && isSameStyle(upper.phrase, phrase) && overflows(upper.phrase, phrase, width);
    }
  }
  return entries;
}

function leadingAbove({ above, phrase }: Entry): number {
  return above ? leadingOf(above.phrase, phrase) : Infinity;
}

const isClose = (entry: Entry): boolean => leadingAbove(entry) <= WRAPPED_LEADING;
const isMidSentence = ({ phrase, isOverflow }: Entry): boolean => isOverflow && /^\p{Ll}/u.test(phrase.text);

/** Whether an entry is the next line of the cell above it. */
function continues(entry: Entry, cell: Entry[], isRuled: boolean, firstColumn: number): boolean {
  const { line, below, isOverflow } = entry;
  const above = entry.above as Entry;
  if (!isClose(entry) || (isValue(entry.phrase.text) && isValue(above.phrase.text))) return false;
  if (cell.some(({ hasValue }) => hasValue)) {
    // Each line of values is a row.
    if (entry.hasValue) return isRuled && endsSharedLabel(entry);
    // A line between two rows goes with the nearer one.
    if (below?.hasValue && isClose(below) && !isOverflow) return false;
  }
  if (below && leadingAbove(below) < 0.85 * leadingAbove(entry)) return false;
  const stacked = line.filter((other) => other.above);
  const allOverflow = stacked.every((other) => other.isOverflow);
  if (isRuled) return stacked.length === 1 || allOverflow || stacked.some(isMidSentence) || above.line.length === 1;
  if (!isOverflow || above.phrase.words.length === 1) return false;
  const lacksLabel = line[0].columns[0] > firstColumn && !entry.hasValue;
  return line.length === 1 || above.line.length === 1 || (allOverflow && lacksLabel) || stacked.every(isMidSentence);
}

/** A label of words alone may wrap beside several rows of values, which then share other text too. */
function endsSharedLabel({ above, phrase, isOverflow }: Entry): boolean {
  if (!above || above.above || !isOverflow || /\d/.test(above.phrase.text + phrase.text)) return false;
  // Symbols and units are short, and the labels of separate rows often start alike.
  const isLabel = widthOf(above.phrase) > 5 * phrase.size && phrase.words[0].text !== above.phrase.words[0].text;
  return isLabel && above.line.some((other) => !other.below && !isValue(other.phrase.text));
}

/** The rows that a label without values heads: those indented under it or, if it is right under a rule, all to the next. */
function groupUnder(label: Entry, isRuled: boolean): Entry[] {
  const members: Entry[] = [];
  const { left, size } = label.phrase;
  const isMember = ({ phrase }: Entry): boolean => (isRuled && !label.above) || phrase.left > left + size / 2;
  if (label.hasValue) return members;
  for (let next = label.below; next?.hasValue && isMember(next); next = next.below) members.push(next);
  // A header has a cell above each value, and a group's label has none.
  const heads = members[0]?.line.some(({ phrase, above }) => isValue(phrase.text) && above?.line === label.line);
  return heads ? [] : members;
}
