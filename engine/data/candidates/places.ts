// Works out each mention's place once, so that the helpers of all three languages only have to read it.
import { partitionPoint } from "../../core/arrays.ts";
import { boxAround } from "../../core/documents/boxes.ts";
import type { Block, Box, StructuredText, TableCell } from "../../core/documents/structure.ts";
import { groupBy } from "../../core/grouping.ts";
import type { Mention, Place } from "../../core/pairs/pair.ts";
import { TableContext } from "./table-context.ts";

export interface Range {
  start: number;
  end: number;
}

/** A longer paragraph before a table is part of the running text. */
const MOST_CAPTION_LENGTH = 300;

/** Every mention carries its row. So of a longer one it gets the leading cells, which name the row, and its own. */
const [MOST_CELLS_IN_ROW, LEADING_CELLS] = [200, 20];

interface RowText {
  text: string;
  /** Where each cell is in it. */
  starts: Map<TableCell, number>;
}

/** These are kept outside the mentions, so that rows stay small when they are sent to the LFs. */
const documents = new WeakMap<Place, StructuredText>();

/** The document that a mention is in, if it has a structure. `mention.place.start` is an offset into its text. */
export function documentOf({ place }: Mention): StructuredText | undefined {
  return place && documents.get(place);
}

export class DocumentPlaces {
  private readonly tables = new Map<number, TableContext>();
  private readonly captions = new Map<number, string>();
  private readonly pages = new Map<number, Range>();
  /** The nearest heading at or before each block. */
  private readonly headings: string[] = [];
  private readonly rowTexts = new Map<string, RowText>();
  private readonly rowCells = new Map<string, readonly TableCell[]>();
  private readonly rowRanges = new Map<string, Range>();

  constructor(private readonly document: StructuredText) {
    const { blocks } = document;
    for (const [at, block] of blocks.entries()) {
      this.headings.push(block.kind === "heading" ? this.textOf(block) : (this.headings.at(-1) ?? ""));
      if (block.page) this.pages.set(block.page, { ...block, start: (this.pages.get(block.page) ?? block).start });
      if (block.kind === "cell" && !this.captions.has(block.table))
        this.captions.set(block.table, this.captionAt(block, blocks[at - 1], blocks[at + 1]));
    }
    const cells = blocks.filter((block) => block.kind === "cell");
    for (const [table, own] of groupBy(cells, ({ table }) => table)) this.tables.set(table, new TableContext(own));
  }

  /** Gives nothing for a range that is not within one block. */
  placeOf({ start, end }: Range): Place | undefined {
    const at = firstEndingAfter(this.document.blocks, start);
    const block = this.document.blocks[at];
    if (!block || start < block.start || end > block.end) return undefined;
    const place: Place = {
      start,
      page: block.page ?? null,
      box: this.boxOf({ start, end }),
      heading: this.headings[at],
      ...(block.kind === "cell" ? this.inCell(block, start) : OUTSIDE_TABLES),
    };
    documents.set(place, this.document);
    return place;
  }

  /** The text of each row, of the table or of the page that has this place. Equal keys mean the same one. */
  rangesAround({ start, page }: Place, unit: "row" | "table" | "page"): (Range & { key: number | string })[] {
    if (unit === "page") return page === null ? [] : [{ ...(this.pages.get(page) as Range), key: page }];
    const cell = this.document.blocks[firstEndingAfter(this.document.blocks, start)];
    if (cell.kind !== "cell") return [];
    const table = this.tables.get(cell.table) as TableContext;
    if (unit === "table") return [{ ...cover([table.cells[0], table.cells.at(-1) as Range]), key: cell.table }];
    return table.rowsOf(cell).map((row) => {
      const key = `${cell.table}:${row}`;
      if (!this.rowRanges.has(key)) this.rowRanges.set(key, cover(table.cellsIn([row])));
      return { ...(this.rowRanges.get(key) as Range), key };
    });
  }

  private textOf({ start, end }: Range): string {
    return this.document.text.slice(start, end);
  }

  /** A title in a row of its own, or else the heading or the short paragraph right before the table. */
  private captionAt(first: TableCell, before: Block | undefined, next: Block | undefined): string {
    const isTitle = first.columns > 1 && next?.kind === "cell" && next.table === first.table && next.row > first.row;
    const block = isTitle ? first : before?.kind === "cell" ? undefined : before;
    return block && block.end - block.start <= MOST_CAPTION_LENGTH ? this.textOf(block) : "";
  }

  private inCell(cell: TableCell, start: number): Pick<Place, keyof typeof OUTSIDE_TABLES> {
    const { table, row, column, rows, columns } = cell;
    const context = this.tables.get(table) as TableContext;
    const { text, starts } = this.rowTextOf(cell, context);
    return {
      cell: { table, row, column, rows, columns },
      cellText: this.textOf(cell),
      line: this.textOf({ start: cell.start, end: start }).split("\n").length,
      rowText: text,
      startInRow: (starts.get(cell) as number) + start - cell.start,
      columnHeader: context
        .headerOf(cell)
        .map((above) => this.textOf(above))
        .join("\n"),
      caption: this.captions.get(table) as string,
    };
  }

  private rowTextOf(cell: TableCell, context: TableContext): RowText {
    const key = `${cell.table}:${cell.row}:${cell.rows}`;
    const cells = this.rowCells.get(key) ?? context.cellsIn(context.rowsOf(cell));
    this.rowCells.set(key, cells);
    if (cells.length > MOST_CELLS_IN_ROW) return this.joined([...new Set([...cells.slice(0, LEADING_CELLS), cell])]);
    if (!this.rowTexts.has(key)) this.rowTexts.set(key, this.joined(cells));
    return this.rowTexts.get(key) as RowText;
  }

  private joined(cells: readonly TableCell[]): RowText {
    const row: RowText = { text: "", starts: new Map() };
    for (const cell of cells) {
      if (row.starts.size > 0) row.text += "\t";
      row.starts.set(cell, row.text.length);
      row.text += this.textOf(cell);
    }
    return row;
  }

  private boxOf({ start, end }: Range): Box | null {
    const { words = [] } = this.document;
    const after = partitionPoint(words, (word) => word.start < end);
    const own = words.slice(firstEndingAfter(words, start), after);
    return own.length > 0 ? boxAround(own) : null;
  }
}

const OUTSIDE_TABLES = { cell: null, cellText: "", line: 0, rowText: "", startInRow: 0, columnHeader: "", caption: "" };

function cover(ranges: readonly Range[]): Range {
  return ranges.reduce((all, { start, end }) => ({ start: Math.min(all.start, start), end: Math.max(all.end, end) }));
}

function firstEndingAfter(ranges: readonly Range[], offset: number): number {
  return partitionPoint(ranges, ({ end }) => end <= offset);
}
