// A run's confusion matrix and, where it has too many cells to take in, its commonest confusions as a list.
import { commonestConfusions, counted, formatCount } from "../../../engine/core/wording.ts";
import type { TestReport } from "../../../server/lsp/messages.ts";
import { breakable } from "../names.ts";
import { type Child, element } from "../page.ts";
import { drawMatrix, type MatrixCell } from "./matrix.ts";

type Confusion = NonNullable<TestReport["confusion"]>;

const [RIGHT, WRONG] = [0, 1];
const MOST_CLASSES_WITHOUT_A_LIST = 6;
/** Past this, the matrix is the one whose smaller classes are pooled. */
const MOST_CLASSES = 500;
const MOST_LISTED = 10;
const NO_LABEL = "no label";

export function drawConfusionMatrix(confusion: Confusion, whole: TestReport["wholeConfusion"]): Child[] {
  const all = whole ?? cellsOf(confusion);
  const { classes, cells } = all.classes.length > MOST_CLASSES ? cellsOf(confusion) : all;
  if (cells.length === 0) return [];
  const columns = cells.some(({ label }) => label === null) ? [...classes, NO_LABEL] : classes;
  const totals = classes.map(() => 0);
  for (const { gold, rows } of cells) totals[gold] += rows;
  const drawn = cells.map(({ gold, label, rows }): MatrixCell => {
    const column = label ?? classes.length;
    const description = `Gold ${classes[gold]}, given ${columns[column]}: ${formatCount(rows)} of ${counted(totals[gold], "row")}.`;
    const colour = gold === label ? RIGHT : WRONG;
    return { line: gold, column, count: rows, share: rows / totals[gold], colour, description };
  });
  const hint = "Point at a cell, or move to it with Tab and the arrow keys.";
  return [
    drawMatrix({ title: "Confusion matrix", corner: "gold ↓ label →", lines: classes, columns, cells: drawn, hint }),
    ...(classes.length > MOST_CLASSES_WITHOUT_A_LIST ? drawCommonest(all) : []),
  ];
}

function cellsOf({ classes, rows }: Confusion): NonNullable<TestReport["wholeConfusion"]> {
  const cells = rows.flatMap((counts, gold) =>
    counts.map((count, label) => ({ gold, label: label < classes.length ? label : null, rows: count })),
  );
  return { classes, cells: cells.filter((cell) => cell.rows > 0) };
}

function drawCommonest({ classes, cells }: NonNullable<TestReport["wholeConfusion"]>): Child[] {
  const wrong = commonestConfusions(classes, cells, MOST_LISTED);
  if (wrong.length === 0) return [];
  const line = (tag: string, names: string[], count: string): HTMLElement =>
    element("tr", "", ...names.map((name) => element(tag, "", ...breakable(name))), element(tag, "number", count));
  const lines = wrong.map(([gold, label, rows]) => line("td", [gold, label], rows));
  return [
    element("h2", "", "Commonest confusions"),
    element("table", "confusions", line("th", ["gold", "label"], "rows"), ...lines),
  ];
}
