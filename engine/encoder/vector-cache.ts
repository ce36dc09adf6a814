import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { tryOnDisk, tryWithFile } from "../storage/files.ts";

const KEY_BYTES = 16;
const CHECK_BYTES = 8;
const RECORDS_AT_A_TIME = 1024;

const digest = (content: string | Buffer, bytes: number): Buffer =>
  createHash("sha256").update(content).digest().subarray(0, bytes);
const prefixOf = (fingerprint: string): string => `${fingerprint.slice(0, 16)}-`;
/** The index holds only the start of each key, as a number, which saves memory. */
const shortKey = (bytes: Buffer, at = 0): number => bytes.readUIntLE(at, 6);
const isIntact = (record: Buffer): boolean =>
  digest(record.subarray(0, -CHECK_BYTES), CHECK_BYTES).equals(record.subarray(-CHECK_BYTES));

/**
 * One encoder's vectors, in a file that only grows. A record is a hash of the text, the vector and a checksum, so
 * damage costs only the records that it touches, and several runs can add to the file at once. Vectors stay out of
 * the project's `Cache`, which would spend a file on each text and forget them all at every update of LF Lens.
 */
export class VectorCache {
  private readonly positions = new Map<number, number>();
  private readonly file: string;
  private readonly recordSize: number;
  private indexedTo = 0;

  constructor(folder: string, fingerprint: string, width: number) {
    this.file = path.join(folder, `${prefixOf(fingerprint)}${width}.vectors`);
    this.recordSize = KEY_BYTES + width * Float32Array.BYTES_PER_ELEMENT + CHECK_BYTES;
  }

  /** The width of an encoder's vectors, if any of them are kept in the folder. */
  static widthIn(folder: string, fingerprint: string): number | undefined {
    const prefix = prefixOf(fingerprint);
    const name = tryOnDisk(() => fs.readdirSync(folder))?.find((entry) => entry.startsWith(prefix));
    return name ? Number.parseInt(name.slice(prefix.length), 10) : undefined;
  }

  find(texts: readonly string[]): Map<string, Float32Array> {
    const found = new Map<string, Float32Array>();
    tryWithFile(this.file, "r", (descriptor) => {
      this.indexNewRecords(descriptor);
      const record = Buffer.alloc(this.recordSize);
      for (const text of texts) {
        const key = digest(text, KEY_BYTES);
        const position = this.positions.get(shortKey(key));
        if (position === undefined) continue;
        fs.readSync(descriptor, record, { position });
        if (key.equals(record.subarray(0, KEY_BYTES)) && isIntact(record))
          found.set(text, new Float32Array(new Uint8Array(record.subarray(KEY_BYTES, -CHECK_BYTES)).buffer));
      }
    });
    return found;
  }

  add(texts: readonly string[], vectors: readonly Float32Array[]): void {
    const records = vectors.flatMap(({ buffer, byteOffset, byteLength }, index) => {
      const content = Buffer.concat([digest(texts[index], KEY_BYTES), new Uint8Array(buffer, byteOffset, byteLength)]);
      return [content, digest(content, CHECK_BYTES)];
    });
    tryOnDisk(() => fs.mkdirSync(path.dirname(this.file), { recursive: true }));
    tryWithFile(this.file, "a", (descriptor) => {
      // A killed run may have left a part of a record.
      const torn = fs.fstatSync(descriptor).size % this.recordSize;
      fs.writeSync(descriptor, Buffer.concat([Buffer.alloc(torn && this.recordSize - torn), ...records]));
    });
  }

  private indexNewRecords(descriptor: number): void {
    const block = Buffer.alloc(RECORDS_AT_A_TIME * this.recordSize);
    for (let read = block.length; read === block.length; ) {
      read = fs.readSync(descriptor, block, { position: this.indexedTo });
      for (let end = this.recordSize; end <= read; end += this.recordSize) {
        this.positions.set(shortKey(block, end - this.recordSize), this.indexedTo);
        this.indexedTo += this.recordSize;
      }
    }
  }
}
