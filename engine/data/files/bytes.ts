// Reads the bytes of a data file: whole, as a stream, or from the middle. `file` is always its name in messages.
import fs from "node:fs";
import { pipeline, Readable } from "node:stream";
import { promisify } from "node:util";
import { createGunzip, gunzip } from "node:zlib";
import { limits } from "../../core/limits.ts";
import { InputError, messageOf } from "../../core/problem.ts";
import { describeFileError } from "../../storage/files.ts";
import type { DataFile } from "../formats/format.ts";
import { decode } from "./decode.ts";
import { readerOf } from "./urls.ts";

export const GZIP_EXTENSION = /\.gz$/i;

export function unreadable(error: unknown, file: string): InputError {
  return new InputError(`The file can't be read: ${describeFileError(error)}.`, { file });
}

/** A file's size as it is stored. Throws where there is no such file. */
export function sizeOf(absolutePath: string): number {
  return readerOf(absolutePath)?.sizeOf(absolutePath) ?? fs.statSync(absolutePath).size;
}

/** Reads a whole file, and unpacks it if it is gzipped. */
export async function readBytes(absolutePath: string, file: string): Promise<Buffer> {
  const fail = (error: unknown): never => {
    throw unreadable(error, file);
  };
  const tooLarge = `The file holds more than ${limits.fileBytes / 2 ** 20} MB. Split it, and name the parts with a glob.`;

  const readWhole = async (): Promise<Buffer | undefined> => {
    const size = sizeOf(absolutePath);
    if (size > limits.fileBytes) return undefined;
    return readerOf(absolutePath)?.read(absolutePath, 0, size) ?? fs.promises.readFile(absolutePath);
  };
  const bytes = await readWhole().catch(fail);
  if (!bytes) throw new InputError(tooLarge, { file });
  if (!GZIP_EXTENSION.test(file)) return bytes;
  return promisify(gunzip)(bytes, { maxOutputLength: limits.fileBytes }).catch((error: unknown) => {
    const reason = error instanceof RangeError ? tooLarge : `The file is not valid gzip: ${messageOf(error)}.`;
    throw new InputError(reason, { file });
  });
}

export async function readText({ path, file, options }: DataFile): Promise<string> {
  return decode(await readBytes(path, file), file, options.encoding);
}

/** Reads `length` bytes as they are on disk, or fewer at the end of the file. */
export function readBlock(absolutePath: string, offset: number, length: number): Buffer {
  const reader = readerOf(absolutePath);
  if (reader) return reader.read(absolutePath, offset, length);
  const block = Buffer.allocUnsafe(length);
  const descriptor = fs.openSync(absolutePath, "r");
  try {
    return block.subarray(0, fs.readSync(descriptor, block, 0, length, offset));
  } finally {
    fs.closeSync(descriptor);
  }
}

function streamOf(absolutePath: string, size: number, chunkSize: number): Readable & { bytesRead: number } {
  const reader = readerOf(absolutePath);
  if (!reader) return fs.createReadStream(absolutePath, { highWaterMark: chunkSize });
  const read = (): void => {
    const chunk = stream.bytesRead < size ? reader.read(absolutePath, stream.bytesRead, chunkSize) : null;
    stream.bytesRead += chunk?.length ?? 0;
    stream.push(chunk?.length ? chunk : null);
  };
  const stream = Object.assign(new Readable({ read }), { bytesRead: 0 });
  return stream;
}

/** Streams a file, unpacked. Each block but the last has at least as many bytes as `wanted` asks for at that time. */
export async function* streamBlocks(
  { path, file }: DataFile,
  chunkSize: number,
  wanted: () => number,
): AsyncGenerator<{ chunks: Buffer[]; fraction: number; isLast: boolean }> {
  try {
    const size = sizeOf(path);
    const raw = streamOf(path, size, chunkSize);
    const maxBytes = Math.max(limits.fileBytes, limits.unpacking * size);
    let [chunks, length, total] = [[] as Buffer[], 0, 0];
    // A pipeline's errors also reach the loop that reads its last stream, so its callback has nothing to do.
    for await (const chunk of GZIP_EXTENSION.test(file) ? pipeline(raw, createGunzip(), () => {}) : raw) {
      if (length >= wanted()) {
        yield { chunks, fraction: Math.min(raw.bytesRead / size, 0.99), isLast: false };
        [chunks, length] = [[], 0];
      }
      chunks.push(chunk);
      length += chunk.length;
      total += chunk.length;
      if (total > maxBytes)
        throw new Error(`it unpacks to over ${limits.unpacking} times its size. If that is right, unpack it yourself`);
    }
    yield { chunks, fraction: 1, isLast: true };
  } catch (error) {
    throw unreadable(error, file);
  }
}
