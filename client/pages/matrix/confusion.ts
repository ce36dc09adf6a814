// A run's confusion matrix and, where it has too many cells to take in, its commonest confusions as a list.
import { counted, formatCount, percent } from "../../../engine/core/wording.ts";
import type { TestReport } from "../../../server/lsp/messages.ts";
import { breakable } from "../names.ts";
import { type Child, element } from "../page.ts";
import { drawMatrix, type MatrixCell } from "./matrix.ts";

const [RIGHT, WRONG] = [0, 1];
const MOST_CLASSES_WITHOUT_A_LIST = 6;
const MOST_LISTED = 10;

export function drawConfusionMatrix({ classes, rows }: NonNullable<TestReport["confusion"]>): Child[] {
  const columns = rows.some((counts) => counts.at(-1)) ? [...classes, "no label"] : classes;
  const cells = rows.flatMap((counts, line) => {
    const total = counts.reduce((sum, count) => sum + count, 0);
    return counts.flatMap((count, column): MatrixCell[] => {
      if (count === 0) return [];
      const verdict = line === column ? "right" : "wrong";
      const description = `Gold ${classes[line]}, given ${columns[column]}: ${formatCount(count)} of ${counted(total, "row")}, ${verdict}.`;
      return [{ line, column, count, share: count / total, colour: line === column ? RIGHT : WRONG, description }];
    });
  });
  if (cells.length === 0) return [];
  const hint = "Point at a cell, or move to it with Tab and the arrow keys.";
  const matrix = drawMatrix({
    title: "Confusion matrix",
    corner: "gold ↓ label →",
    lines: classes,
    columns,
    cells,
    hint,
  });
  const wrong = cells.filter(({ line, column }) => line !== column).sort((a, b) => b.count - a.count);
  if (classes.length <= MOST_CLASSES_WITHOUT_A_LIST || wrong.length === 0) return [matrix];
  const tableRow = (tag: string, [gold, label, ...figures]: string[]): HTMLElement =>
    element(
      "tr",
      "",
      ...[gold, label].map((name) => element(tag, "", ...breakable(name))),
      ...figures.map((figure) => element(tag, "number", figure)),
    );
  const listed = wrong
    .slice(0, MOST_LISTED)
    .map(({ line, column, count, share }) => [classes[line], columns[column], formatCount(count), percent(share, 0)]);
  return [
    matrix,
    element("h2", "", "Commonest confusions"),
    element(
      "table",
      "confusions",
      tableRow("th", ["gold", "label", "rows", "of its gold"]),
      ...listed.map((texts) => tableRow("td", texts)),
    ),
  ];
}
