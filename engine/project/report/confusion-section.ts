import * as Plot from "@observablehq/plot";
import { commonestConfusions, counted, formatCount, shortNames } from "../../core/wording.ts";
import { classTableOf } from "../runs/class-table.ts";
import type { ReportContent } from "./content.ts";
import { BLUE, PAGE_WIDTH, PLOT_STYLE, widthOf } from "./look.ts";
import { heaviest, LARGEST_CELLS, type Section, table } from "./section.ts";

const MOST_CLASSES_IN_A_MATRIX = 15;
const NO_LABEL = "no label";

interface Cell {
  x: number;
  y: number;
  rows: number;
}

export function confusionSection({ classes, confusion, classScores }: ReportContent, document: Document): Section {
  const title = "Labels against gold";
  if (classScores) {
    const { about, head, lines } = classTableOf(classScores);
    return { title, sentences: [about, "The test set's gold is not used."], figure: table(document, head, lines) };
  }
  if (confusion.length === 0)
    return {
      title,
      sentences: [
        'No row outside the test set has gold. To fill this matrix, add a label column, lines in gold.jsonl, or a file named by "dev" in lflens.json.',
      ],
    };

  const rowsOfClass = new Float64Array(classes.length);
  for (const { gold, label, rows } of confusion) {
    rowsOfClass[gold] += rows;
    if (label !== null && label !== gold) rowsOfClass[label] += rows;
  }
  // A line for one pooled class would hide its name and save nothing.
  const most = classes.length === MOST_CLASSES_IN_A_MATRIX + 1 ? classes.length : MOST_CLASSES_IN_A_MATRIX;
  const shown = heaviest([...classes.keys()], most, (index) => rowsOfClass[index]);
  const pooled = classes.length - shown.length;
  const names = [
    ...shortNames(shown.map((index) => classes[index])),
    ...(pooled > 0 ? [`${formatCount(pooled)} others`] : []),
  ];
  const placeOf = (index: number): number => (shown.includes(index) ? shown.indexOf(index) : shown.length);
  const grid = names.map((_, y) => [...names, NO_LABEL].map((_, x): Cell => ({ x, y, rows: 0 })));
  let rightAmongPooled = 0;
  for (const { gold, label, rows } of confusion) {
    grid[placeOf(gold)][label === null ? names.length : placeOf(label)].rows += rows;
    if (label === gold && !shown.includes(gold)) rightAmongPooled += rows;
  }

  const commonest = commonestConfusions(classes, confusion, LARGEST_CELLS);
  const amongPooled = grid[shown.length]?.[shown.length].rows ?? 0;
  return {
    title,
    sentences: [
      "Each line holds the rows of one gold class, split by the label that their votes give; the diagonal is right, and a bluer cell has more of its line.",
      "A row gets no label without a vote, or on a tie. The test set's gold is not used.",
      ...(pooled > 0
        ? [
            `The ${formatCount(pooled)} classes with the fewest rows share a line and a column; of the ${counted(amongPooled, "row")} where those meet, the label is right on ${formatCount(rightAmongPooled)}.`,
          ]
        : []),
    ],
    figure: drawMatrix(grid, names, document),
    ...(classes.length > LARGEST_CELLS &&
      commonest.length > 0 && {
        largest: {
          title: "Commonest confusions",
          table: table(document, ["gold", "label from votes", "rows"], commonest),
        },
      }),
  };
}

function drawMatrix(grid: Cell[][], names: string[], document: Document): Element {
  const labels = [...names, NO_LABEL];
  const cells = grid.flat();
  const totals = grid.map((line) => line.reduce((total, { rows }) => total + rows, 0));
  const narrowest = widthOf(cells.map(({ rows }) => formatCount(rows))) + 8;
  const marginLeft = widthOf(names) + 40;
  const cellWidth = Math.max(narrowest, Math.min(80, Math.floor((PAGE_WIDTH - marginLeft) / labels.length)));
  const isUpright = widthOf(labels) + 8 > cellWidth;
  const marginTop = 32 + (isUpright ? widthOf(labels) : 12);
  const axis = { tickSize: 0, tickPadding: 6, labelAnchor: "center" as const };
  const nameAt = (place: number): string => labels[place];
  return Plot.plot({
    document,
    style: PLOT_STYLE,
    width: marginLeft + cellWidth * labels.length,
    height: marginTop + 32 * names.length,
    marginTop,
    marginRight: 0,
    marginBottom: 0,
    marginLeft,
    x: { type: "band", domain: [...labels.keys()], padding: 0 },
    y: { type: "band", domain: [...names.keys()], padding: 0 },
    opacity: { type: "sqrt", domain: [0, 1], range: [0.06, 0.7] },
    marks: [
      Plot.axisX({
        ...axis,
        anchor: "top",
        label: "label from votes",
        tickRotate: isUpright ? -90 : 0,
        tickFormat: nameAt,
      }),
      Plot.axisY({ ...axis, label: "gold", tickFormat: nameAt }),
      Plot.cell(cells, {
        x: "x",
        y: "y",
        fill: BLUE,
        fillOpacity: { value: ({ y, rows }: Cell) => rows && rows / totals[y], scale: "opacity" },
        inset: 0.5,
        title: ({ x, y, rows }: Cell) =>
          `gold ${names[y]}, ${x < names.length ? `label ${names[x]}` : NO_LABEL}: ${counted(rows, "row")}`,
      }),
      Plot.cell([...names.keys()], {
        x: Plot.identity,
        y: Plot.identity,
        stroke: "currentColor",
        strokeOpacity: 0.5,
        inset: 0.5,
      }),
      Plot.text(cells, {
        x: "x",
        y: "y",
        text: ({ rows }: Cell) => formatCount(rows),
        filter: ({ rows }: Cell) => rows > 0,
        pointerEvents: "none",
      }),
    ],
  });
}
