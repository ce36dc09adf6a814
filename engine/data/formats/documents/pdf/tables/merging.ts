// Lets cells cover the empty places around them, where rules or their position show that they are merged.
import { boxAround } from "../../../../../core/documents/boxes.ts";
import { countBelow, type Interval, middleX, middleY } from "../geometry.ts";
import { isValue } from "../layout/entries.ts";
import { type Parallels, SLACK } from "../layout/rules.ts";
import { spanOf } from "./boundaries.ts";
import type { Grid } from "./grid.ts";

function isOnRule({ positions }: Parallels, at: number): boolean {
  return positions[countBelow(positions, at)] === at;
}

/** A cell that is alone between two rules covers the rows between them. `ys` are the boundaries of the rows. */
export function mergeRows(grid: Grid, ys: number[], rules: Parallels): void {
  const all = boxAround(grid.drafts);
  for (const draft of grid.drafts) {
    const top = rules.nearest(draft.top, -1, middleX(draft)) ?? all.top - SLACK;
    const bottom = rules.nearest(draft.bottom, 1, middleX(draft)) ?? all.bottom + SLACK;
    const [first, last] = spanOf([top + SLACK, bottom - SLACK], ys);
    const rows: Interval = [Math.min(first, draft.rows[0]), Math.max(last, draft.rows[1])];
    // Rules that stop at the cell leave no doubt. Otherwise, a lone entry in a long body is just that.
    const isCertain = ys.slice(first, last).some((y) => isOnRule(rules, y));
    const isCentred = Math.abs(middleY(draft) - (top + bottom) / 2) < draft.lines[0].size / 2;
    const isShared = bottom - top < 0.6 * (all.bottom - all.top) && (isCentred || !isValue(draft.lines[0].text));
    if (isCertain || isShared) grid.resize(draft, rows, draft.columns);
  }
}

/** A cell goes on where a rule between two columns is missing in its row. `xs` are the boundaries of the columns. */
export function mergeColumns(grid: Grid, xs: number[], rules: Parallels): void {
  for (const draft of grid.drafts) {
    const isOpen = (x: number | undefined): boolean =>
      x !== undefined && isOnRule(rules, x) && rules.crossing([x - SLACK, x + SLACK], middleY(draft)).length === 0;
    while (isOpen(xs[draft.columns[1]]) && grid.grow(draft, "columns", "end"));
    while (isOpen(xs[draft.columns[0] - 1]) && grid.grow(draft, "columns", "start"));
  }
}

/** The first column's labels are centred beside their rows if each has as many free rows above it as below. */
export function mergeCentredLabels(grid: Grid): void {
  const all = boxAround(
    grid.drafts.map(({ rows, columns }) => ({ left: columns[0], right: columns[1], top: rows[0], bottom: rows[1] })),
  );
  const labels = grid.drafts.filter(({ columns }) => columns[0] === all.left).sort((a, b) => b.rows[0] - a.rows[0]);
  const spans: Interval[] = [];
  // From the bottom, since the header's corner may be empty.
  let last = all.bottom;
  for (const { rows } of labels) {
    if (last < rows[1]) return;
    const first = rows[0] - (last - rows[1]);
    spans.push([first, last]);
    last = first - 1;
  }
  if (last !== all.top - 1 && last !== all.top) return;
  for (const [at, label] of labels.entries()) grid.resize(label, spans[at], label.columns);
}

/** In rows that are in no group, the first cell also covers the `column` of the groups' labels. */
export function mergeOutsideGroups(grid: Grid, column: number): void {
  for (const draft of grid.drafts) if (draft.columns[0] === column + 1) grid.grow(draft, "columns", "start");
}
