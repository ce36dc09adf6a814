// Reads files by their URLs through Spark's Java process, where LflensFiles.java answers on two named pipes.
import fs from "node:fs";
import path from "node:path";
import { StorageError } from "./failures.ts";

/** Java holds a reply in its heap. */
const MAX_REPLY_BYTES = 2 ** 24;

export interface Entry {
  name: string;
  isFolder: boolean;
  size: number;
  /** Changes whenever the file does. */
  stamp: string;
}

/** Its calls block, as those of `fs` that they stand in for do. */
export class UrlReader {
  /** Files as a listing has shown them, which saves a request for each. */
  readonly listed = new Map<string, Entry>();
  private pipes?: { requests: number; replies: number };

  constructor(
    private readonly folderOfPipes: () => string,
    private readonly redact = (text: string): string => text,
  ) {}

  stat(url: string): Entry | undefined {
    return this.listed.get(url) ?? JSON.parse(this.ask(url, 0, 0).toString()) ?? undefined;
  }

  /** Throws where there is no such file. */
  sizeOf(url: string): number {
    const entry = this.stat(url);
    if (!entry) throw Object.assign(new Error("There is no such file."), { code: "ENOENT" });
    return entry.size;
  }

  /** Reads `length` bytes, or fewer at the end of the file. */
  read(url: string, offset: number, length: number): Buffer {
    const end = Math.min(offset + length, this.sizeOf(url));
    const blocks: Buffer[] = [];
    for (let at = offset; at < end; at += MAX_REPLY_BYTES)
      blocks.push(this.ask(url, at, Math.min(MAX_REPLY_BYTES, end - at)));
    return Buffer.concat(blocks);
  }

  close(): void {
    for (const descriptor of Object.values(this.pipes ?? {})) fs.closeSync(descriptor);
    this.pipes = undefined;
  }

  /** A length of 0 asks for the file's entry. */
  private ask(url: string, offset: number, length: number): Buffer {
    const open = (name: string, flags: number): number => fs.openSync(path.join(this.folderOfPipes(), name), flags);
    this.pipes ??= {
      requests: open("requests", fs.constants.O_WRONLY),
      replies: open("replies", fs.constants.O_RDONLY),
    };
    const [head, name] = [Buffer.alloc(16), Buffer.from(url)];
    head.writeBigInt64BE(BigInt(offset));
    head.writeInt32BE(length, 8);
    head.writeInt32BE(name.length, 12);
    fs.writeFileSync(this.pipes.requests, Buffer.concat([head, name]));
    const status = readExactly(this.pipes.replies, 5);
    const reply = readExactly(this.pipes.replies, status.readInt32BE(1));
    if (status[0]) throw new StorageError(this.redact(reply.toString()));
    return reply;
  }
}

function readExactly(descriptor: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  for (let filled = 0; filled < length; ) {
    const count = fs.readSync(descriptor, bytes, filled, length - filled, null);
    if (count === 0) throw new Error("Spark has ended");
    filled += count;
  }
  return bytes;
}
