// What the row panel shows of a structured document. It is text and numbers alone, and holds none of the file's markup.
import type { Block, Structure, StructuredText, TableCell } from "../../../core/documents/structure.ts";
import { groupBy } from "../../../core/grouping.ts";
import { isSingleEntity, type Mention, type Pair, type Place } from "../../../core/pairs/pair.ts";
import { closestInStructure } from "../../../core/pairs/structure.ts";
import { DOCUMENT } from "../../../data/candidates/documents.ts";
import { documentOf } from "../../../data/candidates/places.ts";
import { asPair } from "../../../data/rows.ts";
import type { Dataset } from "../../dataset/dataset.ts";
import { type Clipping, clipPage, TALLEST_CLIPPING } from "./clipping.ts";
import { type Excerpt, Excerpts } from "./excerpt.ts";
import { type ShownTable, showTable } from "./table.ts";

export type ShownBlock = { page?: number } & (
  | ShownTable
  | { kind: "heading"; level: number; content: Excerpt }
  | { kind: "paragraph"; content: Excerpt }
);

/** The surroundings of one mention of a candidate, or of both. */
export interface DocumentPiece {
  /** Empty where no heading comes before. */
  heading: string;
  block: ShownBlock;
  /** Set in formats that have pages. */
  clipping?: Clipping;
}

/** A row that is a whole document has its blocks, and a candidate the pieces of its document. */
export type DocumentView = { blocks: ShownBlock[] } | { name: string; pieces: DocumentPiece[] };

/** Past so many blocks, the rest of a document is shown as plain text. */
const MOST_BLOCKS = 5000;

export function documentViewOf(dataset: Dataset, row: number): DocumentView | undefined {
  const cells = dataset.rows.at(row);
  if (dataset.schema.hasPairs) return viewOfCandidate(asPair(cells), String(cells[DOCUMENT] ?? ""));
  const structure = structureOf(dataset, row);
  // `fields.text` may name another column, such as a mail's subject.
  if (!structure || structure.blocks.at(-1)?.end !== cells.text.length) return undefined;
  return { blocks: showWhole({ ...structure, text: cells.text }) };
}

/** A corpus of documents is always held in memory. */
function structureOf(dataset: Dataset, row: number): Structure | undefined {
  const tables = dataset.corpusTables();
  let left = row;
  for (const { records, structures } of Symbol.iterator in tables ? tables : []) {
    if (left < records.length) return structures?.[left];
    left -= records.length;
  }
  return undefined;
}

function showWhole(document: StructuredText): ShownBlock[] {
  const excerpts = new Excerpts(document);
  const units = groupBy(document.blocks.slice(0, MOST_BLOCKS), unitOf);
  const shown = [...units.values()].map((blocks) => showBlocks(blocks, excerpts));
  const rest = document.blocks[MOST_BLOCKS];
  if (rest) shown.push({ kind: "paragraph", content: excerpts.of({ start: rest.start, end: document.text.length }) });
  return shown;
}

/** The cells of a table are shown together, and every other block by itself. */
const unitOf = (block: Block): Block | number => (block.kind === "cell" ? block.table : block);

function showBlocks(blocks: Block[], excerpts: Excerpts, mentioned: Block[] = []): ShownBlock {
  const [first] = blocks;
  const { page } = mentioned[0] ?? first;
  if (first.kind === "cell") return { page, ...showTable(blocks as TableCell[], excerpts, mentioned as TableCell[]) };
  const content = excerpts.ofBlock(first);
  return first.kind === "heading"
    ? { page, kind: "heading", level: first.level, content }
    : { page, kind: "paragraph", content };
}

function viewOfCandidate(pair: Pair, name: string): DocumentView | undefined {
  const document = documentOf(pair.a.mentions[0]);
  if (!document) return undefined;
  const placeOf = ({ place }: Mention): Place => place as Place;
  const blockOf = (mention: Mention): Block => document.blocks.find(({ end }) => end > placeOf(mention).start) as Block;
  const { a, b } = closestInStructure(pair);
  const apart = Math.abs((placeOf(a).box?.top ?? 0) - (placeOf(b).box?.top ?? 0));
  const areNear = unitOf(blockOf(a)) === unitOf(blockOf(b)) && apart <= TALLEST_CLIPPING;
  const pieces = (isSingleEntity(pair) ? [[a]] : areNear ? [[a, b]] : [[a], [b]]).map((mentions): DocumentPiece => {
    const { start, page, heading } = placeOf(mentions[0]);
    const shift = start - mentions[0].start;
    const ranges = mentions.map((mention) => ({ start: mention.start + shift, end: mention.end + shift }));
    const excerpts = new Excerpts(document, shift, ranges);
    const mentioned = mentions.map(blockOf);
    const blocks = document.blocks.filter((block) => unitOf(block) === unitOf(mentioned[0]));
    const context = { start: blocks[0].start, end: blocks[blocks.length - 1].end };
    return {
      heading: mentioned[0].kind === "heading" ? "" : heading,
      block: showBlocks(blocks, excerpts, mentioned),
      ...(page !== null && { clipping: clipPage(excerpts, page, context) }),
    };
  });
  return { name, pieces };
}
