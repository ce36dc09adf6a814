// Where the keys lead in a matrix. They pass over empty cells, which are most of a large one.

export interface Position {
  line: number;
  column: number;
}

const LINES_IN_A_PAGE = 10;

/** `byLine` has each line's cells from left to right. At an edge the cell stays, and any other key gives none. */
export function cellAfter<Cell extends Position>(key: string, from: Cell, byLine: Cell[][]): Cell | undefined {
  const own = byLine[from.line];
  const filled = byLine.filter((cells) => cells.length > 0);
  const distance = ({ column }: Cell): number => Math.abs(column - from.column);
  const down = (lines: number): Cell =>
    filled[Math.max(0, Math.min(filled.length - 1, filled.indexOf(own) + lines))].reduce((nearest, cell) =>
      distance(cell) < distance(nearest) ? cell : nearest,
    );
  switch (key) {
    case "ArrowLeft":
      return own[own.indexOf(from) - 1] ?? from;
    case "ArrowRight":
      return own[own.indexOf(from) + 1] ?? from;
    case "Home":
      return own[0];
    case "End":
      return own.at(-1);
    case "ArrowUp":
      return down(-1);
    case "ArrowDown":
      return down(1);
    case "PageUp":
      return down(-LINES_IN_A_PAGE);
    case "PageDown":
      return down(LINES_IN_A_PAGE);
    default:
      return undefined;
  }
}
