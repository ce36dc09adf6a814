// Cuts a file into pieces of whole records, from its start to its end, so that it may be of any size.
import { limits } from "../../core/limits.ts";
import type { Location } from "../../core/location.ts";
import { InputError } from "../../core/problem.ts";
import { isAnnotationExport } from "../formats/annotations/index.ts";
import type { Batch, DataFile, FileStart, LineFormat } from "../formats/format.ts";
import { FORMATS } from "../formats/index.ts";
import { withListGold } from "../gold/list-gold.ts";
import type { Format, ReadOptions, Table } from "../table.ts";
import { streamBlocks } from "./bytes.ts";
import { findDataFile, mayBeText, optionsOf } from "./data-file.ts";
import { decode, isWide, markedEncoding } from "./decode.ts";
import { readDataFile } from "./read-table.ts";
import { countLines, endOfRecords, recordTooLong, wholeLines } from "./record-ends.ts";

export const PIECE_BYTES = 2 ** 20;
/** The first piece is this many times as large, since it decides the table's layout. */
const FIRST_PIECE_FACTOR = 2;

/** The bytes of whole records from the middle of a file. It is plain data, so any thread can read it. */
export interface Piece {
  file: string;
  format: Format;
  bytes: Uint8Array;
  linesBefore: number;
  layout: unknown;
}

/** A part of a file, read already or still to be read. `isWhole` marks a file that couldn't be cut. */
export type FilePart = (Batch & { isWhole?: boolean }) | { piece: Piece; fraction: number };

/** A text file gives a table and then pieces, Parquet and SQLite give several tables, and other files give one. */
export async function* cutFile(
  root: string,
  dataPath: string,
  options: ReadOptions,
  size = PIECE_BYTES,
): AsyncGenerator<FilePart> {
  const source = findDataFile(root, dataPath, options);
  const { readBatches, hasParts } = FORMATS[source.format];
  const isBatched = readBatches && (hasParts || source.part === undefined);
  let isCut = false;
  for await (const cut of isBatched ? readBatches(source) : cutLines(source, size)) {
    // An annotation tool's export must be read whole, since a row's annotations may be anywhere in it.
    if (!isCut && "table" in cut && isAnnotationExport(cut.table, options)) break;
    isCut = true;
    yield "table" in cut ? { ...cut, table: withListGold(cut.table, source.options) } : cut;
  }
  if (!isCut) yield { table: await readDataFile(source), fraction: 1, isWhole: true };
}

/** Reads the start of a file, if the rest of it can be cut between lines. */
export async function readCuttableStart(source: DataFile, size = PIECE_BYTES): Promise<FileStart | undefined> {
  for await (const cut of cutLines(source, size))
    return "table" in cut && !isAnnotationExport(cut.table, source.options)
      ? { ...cut, table: withListGold(cut.table, source.options) }
      : undefined;
  return undefined;
}

/** Yields nothing for a file that can't be cut between lines, such as a JSON array or anything in UTF-16. */
async function* cutLines(
  source: DataFile,
  size: number,
): AsyncGenerator<(FileStart | { piece: Piece }) & { fraction: number }> {
  const { file, part, format, options } = source;
  const reader = FORMATS[format].lines;
  if (!reader || part !== undefined || mayBeText(source)) return;
  const textOf = (bytes: Buffer): string => decode(bytes, file, options.encoding);
  let [linesBefore, held, wanted] = [0, Buffer.alloc(0), FIRST_PIECE_FACTOR * size];
  let layout: unknown;
  let separator: string | undefined;
  for await (const { chunks, fraction, isLast } of streamBlocks(source, size, () => wanted - held.length)) {
    held = Buffer.concat([held, ...chunks]);
    const isFirst = linesBefore === 0;
    if (isFirst && isWide(markedEncoding(held) ?? options.encoding ?? "")) return;
    if (isFirst && reader.canCut?.(held.toString(), isLast) === false) return;
    const lines = isLast ? held : wholeLines(held);
    if (isFirst && !isLast) separator = reader.quotingSeparator?.(textOf(lines), source);
    const bytes = isLast ? lines : lines.subarray(0, endOfRecords(lines, separator));
    if (bytes.length === 0 && !isLast) {
      // A first line past the limit may be a whole JSON document, which can still be read uncut.
      if (held.length > limits.rowBytes && isFirst && reader.canCut) return;
      if (held.length > limits.rowBytes) throw recordTooLong({ file, line: linesBefore + 1 }, lines.length > 0);
      wanted = Math.min(2 * held.length, limits.rowBytes + 1);
      continue;
    }
    if (isFirst) {
      const start = reader.readStart(textOf(bytes), source);
      layout = start.layout;
      yield { ...start, fraction };
    } else yield { piece: { file, format, bytes, linesBefore, layout }, fraction };
    linesBefore += countLines(bytes);
    [held, wanted] = [held.subarray(bytes.length), held.length - bytes.length + size];
  }
}

/** The lines in the table, its problems and any error count from the start of the file. */
export function readPiece({ file, format, bytes, linesBefore, layout }: Piece, ofProject: ReadOptions): Table {
  const moved = (location: Location): Location => ({ ...location, line: location.line && linesBefore + location.line });
  const options = optionsOf(file, undefined, ofProject);
  try {
    const text = decode(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), file, options.encoding);
    const table = withListGold(
      (FORMATS[format].lines as LineFormat).readMore(text, { file, options }, layout),
      options,
    );
    const { lineOf, problems } = table;
    return {
      ...table,
      lineOf: lineOf && ((record) => linesBefore + lineOf(record)),
      problems: problems.map((each) => ({ ...each, location: each.location && moved(each.location) })),
    };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(error.reason, moved(error.location ?? { file }), error.fixedBy);
  }
}
