// A matrix of counts, with a name for each line and column. Its cells never shrink below text: it scrolls, and the
// names stay in sight. A run of empty cells is one element, so 200 lines cost only as much as their counts.
import { formatCount, shortNames, widestInEms } from "../../../engine/core/wording.ts";
import { breakable } from "../names.ts";
import { colourOf, element } from "../page.ts";
import { cellAfter, type Position } from "./moves.ts";

/** In pixels. matrix.css has the same font size. */
const FONT_SIZE = 11;
const [NARROWEST_CELL, WIDEST_CELL, CELL_PADDING] = [28, 130, 10];
/** The page's margins and two scroll bars. */
const NOT_FOR_CELLS = 64;
const MOST_FOR_NAMES = 0.38;

export interface MatrixCell extends Position {
  count: number;
  /** From 0 to 1, how strongly the cell is coloured. */
  share: number;
  colour?: number;
  description: string;
  open?(): void;
}

interface Matrix {
  title: string;
  /** What the lines and the columns stand for. */
  corner: string;
  lines: string[];
  columns: string[];
  cells: MatrixCell[];
  /** It shows until a cell is pointed at. */
  hint: string;
}

/** The names of the cell that the keyboard is on, which outlast a redraw with other figures. */
let current: { line: string; column: string } | undefined;

export function drawMatrix(matrix: Matrix): HTMLElement {
  const { title, corner, lines, columns, cells } = matrix;
  const byLine = lines.map((): MatrixCell[] => []);
  for (const cell of cells.toSorted((a, b) => a.column - b.column)) byLine[cell.line].push(cell);
  const drawn = new Map(cells.map((cell) => [cell, drawCell(cell)]));
  const gap = (colSpan: number): HTMLElement[] => (colSpan > 0 ? [Object.assign(element("td", ""), { colSpan })] : []);
  const body = byLine.map((own, line) =>
    element(
      "tr",
      "",
      drawName(lines[line], "row"),
      ...own.flatMap((cell, at) => [...gap(cell.column - (own[at - 1]?.column ?? -1) - 1), drawn.get(cell)]),
      ...gap(columns.length - (own.at(-1)?.column ?? -1) - 1),
    ),
  );
  const headings = shortNames(columns).map((short, column) => drawName(columns[column], "col", short));
  const head = element("tr", "", drawName(corner, "col"), ...headings);
  const table = Object.assign(element("table", "", element("thead", "", head), element("tbody", "", ...body)), {
    role: "grid",
    ariaLabel: title,
    tabIndex: 0,
  });
  const readout = element("p", "readout", matrix.hint);
  const box = element("div", "matrix", element("div", "scrolls", table), readout);
  setSizes(box, matrix);
  // A page has one matrix, so the latest replaces the handler of the one before.
  window.onresize = () => setSizes(box, matrix);

  let marked: (Element | undefined)[] = [];
  const point = (cell: MatrixCell): void => {
    for (const each of marked) each?.classList.remove("pointed");
    marked = [drawn.get(cell), body[cell.line].children[0], headings[cell.column]];
    for (const each of marked) each?.classList.add("pointed");
    readout.textContent = cell.description;
  };
  const currentCell = (): MatrixCell =>
    byLine[current ? lines.indexOf(current.line) : -1]?.find(({ column }) => columns[column] === current?.column) ??
    byLine.flat()[0];
  const select = (cell: MatrixCell): void => {
    current = { line: lines[cell.line], column: columns[cell.column] };
    table.setAttribute("aria-activedescendant", idOf(cell));
    point(cell);
  };
  for (const [cell, made] of drawn) {
    made.onmousemove = () => point(cell);
    made.onclick = () => {
      select(cell);
      cell.open?.();
    };
  }
  table.onfocus = () => select(currentCell());
  table.onkeydown = (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const isOpening = event.key === "Enter" || event.key === " ";
    const cell = isOpening ? currentCell() : cellAfter(event.key, currentCell(), byLine);
    if (!cell) return;
    event.preventDefault();
    select(cell);
    drawn.get(cell)?.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (isOpening) cell.open?.();
  };
  return box;
}

function idOf({ line, column }: Position): string {
  return `cell-${line}-${column}`;
}

function drawName(name: string, scope: "row" | "col", shown = name): HTMLElement {
  return Object.assign(element("th", "", element("span", "", ...breakable(shown))), {
    scope,
    title: name,
    ariaLabel: name,
  });
}

function drawCell(cell: MatrixCell): HTMLElement {
  const { count, share, colour = 0, description, open } = cell;
  const made = element("td", `count ${colourOf(colour)} ${open ? "opens" : ""}`, formatCount(count));
  // The root sets small counts apart, which one large count would otherwise make all look empty.
  made.style.setProperty("--strength", Math.sqrt(share).toFixed(2));
  return Object.assign(made, { id: idOf(cell), ariaLabel: description });
}

/** The columns share the room that the lines' names leave, and their names stand upright where they don't fit. */
function setSizes(box: HTMLElement, { corner, lines, columns, cells }: Matrix): void {
  const widthOf = (texts: string[]): number => Math.ceil(FONT_SIZE * widestInEms(texts)) + CELL_PADDING;
  const room = window.innerWidth - NOT_FOR_CELLS;
  const names = Math.min(widthOf([corner, ...lines]), Math.floor(MOST_FOR_NAMES * room));
  const largest = cells.reduce((most, { count }) => Math.max(most, count), 0);
  const shared = Math.min(WIDEST_CELL, Math.floor((room - names) / columns.length));
  const cell = Math.max(NARROWEST_CELL, widthOf([formatCount(largest)]), shared);
  box.classList.toggle("upright", widthOf(columns) > cell);
  const sizes = { names, cell, table: names + cell * columns.length, heading: widthOf(columns) };
  for (const [name, pixels] of Object.entries(sizes)) box.style.setProperty(`--${name}`, `${pixels}px`);
}
