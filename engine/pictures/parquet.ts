// Reads single pictures from inside a Parquet file.
import type { AsyncBuffer, FileMetaData } from "hyparquet";
import { stampOf } from "../storage/files.ts";
import { PictureError } from "./picture-error.ts";

/** The column holds bytes, or Hugging Face's `{bytes, path}`. `row` counts from 0. */
export interface PictureInParquet {
  file: string;
  column: string;
  row: number;
}

interface OpenFile {
  key: string;
  buffer: AsyncBuffer;
  metadata: FileMetaData;
  /** The cells of the row group that was read last. */
  group?: { start: number; cells: unknown[] };
}

/** How long the last row group stays in memory after its last use. */
const KEPT_MS = 10_000;

let open: OpenFile | undefined;
let forgetting: NodeJS.Timeout | undefined;
let turn: Promise<unknown> = Promise.resolve();

/** A row group can only be unpacked whole. Reads take turns, so that memory holds one group at a time. */
export function readFromParquet(picture: PictureInParquet): Promise<Uint8Array> {
  const reading = turn.then(() => read(picture));
  turn = reading.catch(() => {});
  return reading;
}

/** The bytes in a cell of a column of pictures, if it has any. */
export function bytesInCell(cell: unknown): Uint8Array | undefined {
  const bytes = cell instanceof Uint8Array ? cell : (cell as { bytes?: unknown } | null | undefined)?.bytes;
  return bytes instanceof Uint8Array ? bytes : undefined;
}

async function read({ file, column, row }: PictureInParquet): Promise<Uint8Array> {
  const { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects } = await import("hyparquet");
  const { compressors } = await import("hyparquet-compressors");
  clearTimeout(forgetting);
  const key = JSON.stringify([file, column, stampOf(file)]);
  if (open?.key !== key) {
    const buffer = await asyncBufferFromFile(file);
    open = { key, buffer, metadata: await parquetMetadataAsync(buffer) };
  }
  const { buffer, metadata } = open;
  const [rowStart, rowEnd] = groupAround(row, metadata);
  if (open.group?.start !== rowStart) {
    open.group = undefined;
    const options = { file: buffer, metadata, rowStart, rowEnd, columns: [column], compressors, utf8: false };
    open.group = { start: rowStart, cells: (await parquetReadObjects(options)).map((each) => each[column]) };
  }
  forgetting = setTimeout(() => (open = undefined), KEPT_MS).unref();
  const bytes = bytesInCell(open.group.cells[row - rowStart]);
  if (!bytes) throw new PictureError("its file no longer has it");
  // A copy, since a view would keep the whole row group in memory, and bring it along to another process.
  return new Uint8Array(bytes);
}

function groupAround(row: number, { row_groups }: FileMetaData): [start: number, end: number] {
  let start = 0;
  for (const { num_rows } of row_groups) {
    if (row < start + Number(num_rows)) return [start, start + Number(num_rows)];
    start += Number(num_rows);
  }
  throw new PictureError("its file no longer has it");
}
