// How a document's text is laid out. Offsets are into that text, in UTF-16 units, and the end is exclusive.

/** A rectangle in points, measured from the top left corner of the page as a reader sees it. */
export type Box = {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
};

/** Where a cell is. Tables, rows and columns count from 1, and a merged cell has those of its top left corner. */
export type CellPosition = {
  readonly table: number;
  readonly row: number;
  readonly column: number;
  /** How many rows it covers. */
  readonly rows: number;
  /** How many columns it covers. */
  readonly columns: number;
};

interface Stretch {
  start: number;
  end: number;
  /** From 1, in formats that have pages. */
  page?: number;
}

export interface Heading extends Stretch {
  kind: "heading";
  /** 1 is the highest. */
  level: number;
}

export interface Paragraph extends Stretch {
  kind: "paragraph";
}

/** A cell with text. Its paragraphs or lines are separated by line feeds. */
export interface TableCell extends Stretch, CellPosition {
  kind: "cell";
  /** Whether the document marks it as a header, as HTML's `th` and `thead` do. */
  isHeader?: boolean;
}

export type Block = Heading | Paragraph | TableCell;

export interface Word extends Box {
  start: number;
  end: number;
  page: number;
}

/**
 * The text is in Unicode's form NFC, with line feeds alone. A tab separates the cells of a row, a line feed the rows of
 * a table, and an empty line all other blocks.
 */
export interface Structure {
  /** In the order of the text. None is empty or overlaps another, and only white space lies between them. */
  blocks: Block[];
  /** In the order of the text, in formats that place words on pages. */
  words?: Word[];
  /** The size of each page, in points. */
  pages?: { width: number; height: number }[];
}

export interface StructuredText extends Structure {
  text: string;
}
