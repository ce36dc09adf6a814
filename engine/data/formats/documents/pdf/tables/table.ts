// Works out a table's cells from its phrases and rules: first the columns, then which lines share a cell, then the
// rows, and last how far merged cells reach.

import { boxAround } from "../../../../../core/documents/boxes.ts";
import type { Box } from "../../../../../core/documents/structure.ts";
import { groupBy } from "../../../../../core/grouping.ts";
import { heightOf, type Interval, median, touches, widthOf } from "../geometry.ts";
import { isValue } from "../layout/entries.ts";
import { linesOf } from "../layout/paragraphs.ts";
import type { Phrase } from "../layout/phrases.ts";
import { type Rules, SLACK } from "../layout/rules.ts";
import { columnBoundaries, rowBoundaries, spanOf } from "./boundaries.ts";
import { type Cell, type Draft, Grid } from "./grid.ts";
import { mergeCentredLabels, mergeColumns, mergeOutsideGroups, mergeRows } from "./merging.ts";
import { draftCells } from "./wrapping.ts";

export function cellsOf(phrases: Phrase[], onPage: Rules): Cell[] {
  const [box, em] = [boxAround(phrases), median(phrases.map(({ size }) => size))];
  const vertical = onPage.vertical.filter((rule) => touches(rule, box) && heightOf(rule) > em / 2);
  const horizontal = onPage.horizontal.filter(
    (rule) => touches(rule, box, 2 * em) && !phrases.some((phrase) => underlines(rule, phrase)),
  );
  // One rule only sets off the header.
  const isRuled = new Set(horizontal.positions.filter((y) => box.top < y && y < box.bottom).map(Math.round)).size > 1;

  const lines = linesOf(phrases);
  const xs = columnBoundaries(
    lines.flatMap((line) => gapsBetween(line.map(across))),
    phrases.map(across),
    vertical.positions,
  );
  const drafts = draftCells(lines, (phrase) => spanOf(across(phrase), xs), horizontal, isRuled);

  const stacks = [...groupBy(drafts, ({ columns, isGroupLabel }) => columns[0] + (isGroupLabel ? 1 : 0)).values()];
  // Values on different lines are in different rows, even where each is alone in its column.
  stacks.push(drafts.filter((draft) => isValue(draft.lines[0].text)));
  const ys = rowBoundaries(
    stacks.flatMap((stack) => gapsBetween(stack.map(down))),
    horizontal.positions,
  );
  for (const draft of drafts) draft.rows = spanOf(down(draft), ys);

  const grid = new Grid(drafts);
  if (isRuled) mergeRows(grid, ys, horizontal);
  const label = grid.drafts.find(({ isGroupLabel }) => isGroupLabel);
  if (label) mergeOutsideGroups(grid, label.columns[0]);
  else if (!isRuled) mergeCentredLabels(grid);
  mergeColumns(grid, xs, vertical);
  return grid.cells();
}

/** A phrase's extent, less the hair by which it may stick out of its cell. */
function across(phrase: Phrase): Interval {
  const hair = Math.min(0.2 * phrase.size, widthOf(phrase) / 3);
  return [phrase.left + hair, phrase.right - hair];
}

function down({ top, bottom, lines }: Draft): Interval {
  return [top + 0.1 * lines[0].size, bottom - 0.1 * lines[0].size];
}

function gapsBetween(extents: Interval[]): Interval[] {
  return extents
    .slice(1)
    .map((extent, before): Interval => [extents[before][1], extent[0]])
    .filter(([from, to]) => from < to);
}

function underlines(rule: Box, phrase: Phrase): boolean {
  const isUnder = phrase.top < rule.top && rule.top < phrase.bottom + 0.3 * phrase.size;
  return isUnder && rule.left > phrase.left - SLACK && rule.right < phrase.right + SLACK;
}
