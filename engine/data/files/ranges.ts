// Reads a text file from the middle, without reading all that comes before: for a preview, or on several machines.
import { limits } from "../../core/limits.ts";
import type { DataFile, FileStart, LineFormat } from "../formats/format.ts";
import { SAMPLE_RECORDS } from "../formats/grid/header.ts";
import { FORMATS } from "../formats/index.ts";
import { withListGold } from "../gold/list-gold.ts";
import type { Table } from "../table.ts";
import { readBlock } from "./bytes.ts";
import { decode } from "./decode.ts";
import { type Piece, readCuttableStart, readPiece } from "./pieces.ts";
import { countLines, endOfFirstLine, endOfRecords, recordTooLong, wholeLines } from "./record-ends.ts";

export interface ByteRange {
  start: number;
  end: number;
}

/** A range of whole records, with all that is needed to read them. */
export type RecordRange = ByteRange & Pick<Piece, "linesBefore" | "layout">;

/**
 * A range of whole lines. Its scanner can't know whether it starts inside a quoted cell, so `unfinished` says twice
 * what follows its last whole record: first if it starts outside quotes, and then if it starts inside.
 */
export interface RangeScan extends ByteRange {
  lines: number;
  unfinished: { bytes: number; lines: number }[];
}

/** What the start of a file shows about how to cut the rest. It is plain data. */
export interface CutPlan extends Omit<FileStart, "table"> {
  file: string;
  /** The first range finds the layout anew, so it needs this many lines, which hold the records that decide it. */
  minLines: number;
}

/** Undefined for a file that can't be cut between lines. */
export async function planCuts(source: DataFile): Promise<CutPlan | undefined> {
  const start = await readCuttableStart(source);
  if (!start) return undefined;
  const { table, layout, separator } = start;
  const minLines = table.lineOf?.(Math.min(SAMPLE_RECORDS, table.records.length - 1)) ?? 0;
  return { file: source.file, layout, separator, minLines };
}

/** Scans a range, whose ends are both moved on to the start of a line. A file's ranges can be scanned in parallel. */
export function scanRange(source: DataFile, range: ByteRange, separator: string | undefined): RangeScan {
  const [start, end] = [range.start, range.end].map((offset) => (offset > 0 ? nextLineStart(source, offset) : 0));
  const bytes = readBlock(source.path, start, end - start);
  const unfinished = [false, true].map((startsInQuotes) => {
    const rest = bytes.subarray(endOfRecords(bytes, separator, startsInQuotes));
    return { bytes: rest.length, lines: countLines(rest) };
  });
  return { start, end, lines: countLines(bytes), unfinished };
}

function nextLineStart({ path, file }: DataFile, offset: number): number {
  for (let length = 2 ** 13; length <= limits.rowBytes; length *= 2) {
    const block = readBlock(path, offset, length);
    const end = endOfFirstLine(block);
    if (end > 0 || block.length < length) return offset + (end || block.length);
  }
  throw recordTooLong({ file }, false);
}

/** Cuts a file after the last whole record of each scan. The scans must cover the file, in order. */
export function cutAtRecords(scans: RangeScan[], { file, layout, minLines }: CutPlan): RecordRange[] {
  const size = scans[scans.length - 1].end;
  const cuts = [{ start: 0, linesBefore: 0 }];
  let [next, lines] = [cuts[0], 0];
  for (const scan of scans.filter(({ start, end }) => start < end && end < size)) {
    const startsInQuotes = next.start < scan.start;
    const rest = scan.unfinished[Number(startsInQuotes)];
    lines += scan.lines;
    if (scan.end - rest.bytes > scan.start) {
      next = { start: scan.end - rest.bytes, linesBefore: lines - rest.lines };
      if (next.linesBefore >= minLines) cuts.push(next);
    } else if (scan.end - next.start > limits.rowBytes) throw recordTooLong({ file, line: next.linesBefore + 1 }, true);
  }
  return cuts.map((cut, index) => ({ ...cut, end: cuts[index + 1]?.start ?? size, layout }));
}

export function readRecordRange(source: DataFile, { start, end, linesBefore, layout }: RecordRange): Table {
  const { path, file, format, options } = source;
  const bytes = readBlock(path, start, end - start);
  if (start > 0) return readPiece({ file, format, bytes, linesBefore, layout }, options);
  const { table } = (FORMATS[format].lines as LineFormat).readStart(decode(bytes, file, options.encoding), source);
  return withListGold(table, options);
}

/** The records in a block of a file, on the guess that the block's second line starts one. Its line numbers are wrong. */
export function guessPiece(source: DataFile, { layout, separator }: FileStart, { start, end }: ByteRange): Piece {
  const block = readBlock(source.path, start, end - start);
  const lines = wholeLines(block).subarray(endOfFirstLine(block));
  const bytes = lines.subarray(0, endOfRecords(lines, separator));
  return { file: source.file, format: source.format, bytes, linesBefore: 0, layout };
}
