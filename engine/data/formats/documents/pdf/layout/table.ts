// Works out a table's cells from its phrases and rules: first the columns, then which lines share a cell, then the
// rows, and last how far merged cells reach.
import type { Box, CellPosition } from "../../../../../core/documents/structure.ts";
import { boxAround, groupBy, type Interval, middleX, middleY, touches, widthOf } from "../geometry.ts";
import { boundariesOf, spanOf } from "./boundaries.ts";
import { isSameStyle, leadingOf, linesOf, overflows } from "./paragraphs.ts";
import { joinPhrases, type Phrase } from "./phrases.ts";
import { type Parallels, type Rules, SLACK } from "./rules.ts";
import { isValue } from "./values.ts";

export type Cell = Omit<CellPosition, "table"> & { lines: Phrase[] };

/** A cell in the making, with its first and last column and row, from 0. */
interface Draft extends Box {
  lines: Phrase[];
  columns: Interval;
  rows: Interval;
}

/** The distance between baselines, in ems, up to which two lines may be one cell's. */
const WRAPPED_LEADING = 1.7;

export function cellsOf(phrases: Phrase[], onPage: Rules): Cell[] {
  const box = boxAround(phrases);
  const em = phrases[0].size;
  const rules = {
    horizontal: onPage.horizontal.filter(
      (rule) => touches(rule, box, 2 * em) && !phrases.some((phrase) => underlines(rule, phrase)),
    ),
    vertical: onPage.vertical.filter((rule) => touches(rule, box) && rule.bottom - rule.top > em / 2),
  };
  const lines = linesOf(phrases);
  const gaps = lines
    .flatMap((line) => line.slice(1).map((phrase, before): Interval => [inner(line[before])[1], inner(phrase)[0]]))
    .filter(([from, to]) => from < to);
  const xs = boundariesOf(gaps, phrases.map(inner), rules.vertical.positions);
  const drafts = stackLines(lines, xs, rules.horizontal);
  const ys = assignRows(drafts, rules.horizontal);
  const grid = new Grid(drafts);
  mergeCells(grid, xs, ys, rules);
  return grid.cells();
}

/** A phrase may stick out of its cell by a hair. */
function inner(phrase: Phrase): Interval {
  const hair = Math.min(0.2 * phrase.size, widthOf(phrase) / 3);
  return [phrase.left + hair, phrase.right - hair];
}

function underlines(rule: Box, phrase: Phrase): boolean {
  return (
    phrase.top < rule.top &&
    rule.top < phrase.bottom + 0.3 * phrase.size &&
    rule.left > phrase.left - SLACK &&
    rule.right < phrase.right + SLACK
  );
}

/** Whether rules divide a table's body, and don't only set off its header. */
function hasRuledRows(horizontal: Parallels, text: Box): boolean {
  return new Set(horizontal.positions.filter((y) => text.top < y && y < text.bottom).map(Math.round)).size >= 2;
}

/** Joins the lines of wrapped cells. */
function stackLines(lines: Phrase[][], xs: number[], horizontal: Parallels): Draft[] {
  const isRuled = hasRuledRows(horizontal, boxAround(lines.flat()));
  const columnsOf = (phrase: Phrase): Interval => spanOf(inner(phrase), xs);
  const widths = new Map(
    [...groupBy(lines.flat(), (phrase) => columnsOf(phrase)[0])].map(([column, all]) => [
      column,
      widthOf(boxAround(all.filter((phrase) => columnsOf(phrase)[1] === column))),
    ]),
  );
  const drafts: Draft[] = [];
  /** The lowest cell so far that starts in each column. */
  const lowest = new Map<number, Draft>();
  for (const line of lines) {
    const entries = line.map((phrase) => {
      const columns = columnsOf(phrase);
      const draft = lowest.get(columns[0]);
      const upper = draft?.lines.at(-1);
      const isBelow =
        upper !== undefined && horizontal.crossing([upper.bottom, phrase.top], middleX(phrase)).length === 0;
      if (!isBelow) return { phrase, columns };
      const isClose = leadingOf(upper, phrase) <= WRAPPED_LEADING && !(isValue(upper.text) && isValue(phrase.text));
      const isFull =
        isClose &&
        isSameStyle(upper, phrase) &&
        !isValue(phrase.text) &&
        overflows(upper, phrase, widths.get(columns[0]) as number);
      return {
        phrase,
        columns,
        draft,
        isClose,
        isFull,
        goesOn: isFull && /^[\p{Ll}(]/u.test(phrase.text) && upper.words.length > 1,
      };
    });
    const stacked = entries.filter(({ draft }) => draft);
    // A line opens a new row if a value comes under a value, or if most of its entries are not the rest of a full line.
    const opensRow =
      stacked.some(({ isClose }) => !isClose) ||
      (stacked.length > 1 && (!isRuled || stacked.every(({ isFull }) => !isFull)));
    for (const { phrase, columns, draft, isClose, isFull, goesOn } of entries) {
      const joins = opensRow ? goesOn && !stacked.some(({ isClose }) => !isClose) : isRuled ? isClose : isFull;
      if (draft && joins) {
        Object.assign(draft, boxAround([draft, phrase]));
        draft.lines.push(phrase);
        draft.columns[1] = Math.min(draft.columns[1], columns[1]);
      } else {
        drafts.push({ ...boxAround([phrase]), lines: [phrase], columns, rows: [0, 0] });
        lowest.set(columns[0], drafts[drafts.length - 1]);
      }
    }
  }
  return drafts;
}

/** Gives each cell its rows, and returns the boundaries between them. */
function assignRows(drafts: Draft[], horizontal: Parallels): number[] {
  const extentOf = ({ top, bottom, lines }: Draft): Interval => [
    top + 0.1 * lines[0].size,
    bottom - 0.1 * lines[0].size,
  ];
  const gaps: Interval[] = [];
  const lowest = new Map<number, Draft>();
  for (const draft of drafts) {
    const upper = lowest.get(draft.columns[0]);
    if (upper && extentOf(upper)[1] < extentOf(draft)[0]) gaps.push([extentOf(upper)[1], extentOf(draft)[0]]);
    lowest.set(draft.columns[0], draft);
  }
  const ys = boundariesOf(gaps, drafts.map(extentOf), horizontal.positions);
  for (const draft of drafts) draft.rows = spanOf(extentOf(draft), ys);
  return ys;
}

/** Says which cell covers each row and column. */
class Grid {
  readonly drafts: Draft[] = [];
  private readonly owners = new Map<number, Draft>();

  /** Each cell first gets its top left corner, and then as much of the rest as no other has. */
  constructor(drafts: Draft[]) {
    const wanted = new Map(drafts.map((draft) => [draft, { rows: draft.rows[1], columns: draft.columns[1] }]));
    for (const draft of drafts) {
      const [[row], [column]] = [draft.rows, draft.columns];
      const owner = this.at(row, column);
      if (owner) owner.lines.push(...draft.lines);
      else if (this.resize(draft, [row, row], [column, column])) this.drafts.push(draft);
    }
    for (const axis of ["rows", "columns"] as const)
      for (const draft of this.drafts)
        while (draft[axis][1] < (wanted.get(draft)?.[axis] as number) && this.grow(draft, axis, 1));
  }

  at(row: number, column: number): Draft | undefined {
    return this.owners.get(row * 2 ** 20 + column);
  }

  /** Adds a row or a column at the start (0) or the end (1), if it is free. */
  grow(draft: Draft, axis: "rows" | "columns", side: 0 | 1): boolean {
    const spans = {
      rows: draft.rows,
      columns: draft.columns,
      [axis]: draft[axis].with(side, draft[axis][side] + 2 * side - 1),
    };
    return this.resize(draft, spans.rows, spans.columns);
  }

  resize(draft: Draft, rows: Interval, columns: Interval): boolean {
    const keys: number[] = [];
    for (let row = rows[0]; row <= rows[1]; row++)
      for (let column = columns[0]; column <= columns[1]; column++) keys.push(row * 2 ** 20 + column);
    if (keys.some((key) => (this.owners.get(key) ?? draft) !== draft)) return false;
    for (const key of keys) this.owners.set(key, draft);
    Object.assign(draft, { rows, columns });
    return true;
  }

  /** Rows and columns in which no cell starts are left out. */
  cells(): Cell[] {
    const [rowOf, columnOf] = (["rows", "columns"] as const).map((axis) => {
      const starts = [...new Set(this.drafts.map((draft) => draft[axis][0]))].sort((a, b) => a - b);
      return (draft: Draft): Interval => spanOf([draft[axis][0], draft[axis][1] + 1], starts);
    });
    return this.drafts
      .map((draft) => {
        const [[row, endRow], [column, endColumn]] = [rowOf(draft), columnOf(draft)];
        const lines = linesOf(draft.lines).map(joinPhrases);
        return { row: row + 1, column: column + 1, rows: endRow - row, columns: endColumn - column, lines };
      })
      .sort((a, b) => a.row - b.row || a.column - b.column);
  }
}

/** Lets cells cover the empty places around them, where rules or their position show that they are merged. */
function mergeCells(grid: Grid, xs: number[], ys: number[], { horizontal, vertical }: Rules): void {
  const all = boxAround(grid.drafts);
  const isRuled = hasRuledRows(horizontal, all);
  const firstColumn = grid.drafts.reduce((least, { columns }) => Math.min(least, columns[0]), Infinity);
  const near = (at: number): Interval => [at - SLACK, at + SLACK];
  const isLevel = (rules: Parallels, at: number): boolean => rules.positions.includes(at);
  for (const draft of grid.drafts) {
    const x = middleX(draft);
    const above = horizontal.crossing([-Infinity, draft.top], x).at(-1);
    const below = horizontal.crossing([draft.bottom, Infinity], x).at(0);
    if (!isRuled || (above === undefined && below === undefined)) continue;
    const [top, bottom] = [above ?? all.top - SLACK, below ?? all.bottom + SLACK];
    const rows = spanOf([Math.min(top + SLACK, draft.top), Math.max(bottom - SLACK, draft.bottom)], ys);
    const isCut = ys.slice(rows[0], rows[1]).some((y) => isLevel(horizontal, y));
    const isCentred = Math.abs(middleY(draft) - (top + bottom) / 2) < 0.5 * draft.lines[0].size;
    if (isCut || isCentred || !isValue(draft.lines[0].text))
      grid.resize(draft, [Math.min(rows[0], draft.rows[0]), Math.max(rows[1], draft.rows[1])], draft.columns);
  }
  for (const draft of grid.drafts) {
    const isOpen = (x: number | undefined): boolean =>
      x !== undefined && isLevel(vertical, x) && vertical.crossing(near(x), middleY(draft)).length === 0;
    while (isOpen(xs[draft.columns[1]]) && grid.grow(draft, "columns", 1));
    while (isOpen(xs[draft.columns[0] - 1]) && grid.grow(draft, "columns", 0));
  }
  if (!isRuled) mergeCentredLabels(grid, firstColumn);
}

/** Without rules, labels are centred beside their rows if each has as many free rows above it as below, and none is left. */
function mergeCentredLabels(grid: Grid, column: number): void {
  const labels = grid.drafts.filter(({ columns }) => columns[0] === column).sort((a, b) => a.rows[0] - b.rows[0]);
  const filled = grid.drafts.map(({ rows }) => rows);
  const lastRow = filled.reduce((most, rows) => Math.max(most, rows[1]), 0);
  const firstRow = filled.reduce((least, rows) => Math.min(least, rows[0]), Infinity);
  // From the bottom, since the header's corner may be empty.
  const spans: Interval[] = [];
  let end = lastRow;
  for (const { rows } of labels.toReversed()) {
    if (end < rows[1]) return;
    spans.unshift([rows[0] - (end - rows[1]), end]);
    end = spans[0][0] - 1;
  }
  if (end < firstRow - 1 || end > firstRow) return;
  for (const [at, label] of labels.entries()) grid.resize(label, spans[at], label.columns);
}
