import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { hashOf } from "../core/hash.ts";

export function relativePath(root: string, file: string): string {
  return path.relative(root, file).replaceAll(path.sep, "/");
}

/** Whether a path is the folder or lies below it. Links are not followed. */
export function isInside(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}

/** Gives `undefined` where the file system refuses the work, as for a missing file. Any other error is thrown. */
export function tryOnDisk<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code) throw error;
    return undefined;
  }
}

/** A stamp changes whenever its file does. Tools can restore a file's size and mtime, but not its ctime. */
export function stampOf(file: string): string {
  const stats = tryOnDisk(() => fs.statSync(file, { bigint: true }));
  return stats ? `${stats.size}:${stats.mtimeNs}:${stats.ctimeNs}:${stats.ino}` : "missing";
}

/** Follows the links in as much of a path as exists. */
export function realPathOf(file: string): string {
  const [real, folder] = [tryOnDisk(() => fs.realpathSync(file)), path.dirname(file)];
  return real ?? (folder === file ? file : path.join(realPathOf(folder), path.basename(file)));
}

/** Hashes a regular file of any size. Anything else has no digest, since reading a pipe may never end. */
export function digestOfFile(file: string): string | undefined {
  const stats = tryOnDisk(() => fs.statSync(file));
  if (!stats?.isFile()) return undefined;
  return tryWithFile(file, "r", (descriptor) => {
    const [hash, block] = [createHash("sha1"), Buffer.allocUnsafe(Math.min(stats.size + 1, 2 ** 20))];
    for (let length = fs.readSync(descriptor, block); length > 0; length = fs.readSync(descriptor, block))
      hash.update(block.subarray(0, length));
    return hash.digest("base64");
  });
}

/** Opens a file for `work`, and closes it again. It treats errors as `tryOnDisk` does. */
export function tryWithFile<Result>(
  file: string,
  flags: string,
  work: (descriptor: number) => Result,
): Result | undefined {
  return tryOnDisk(() => {
    const descriptor = fs.openSync(file, flags);
    try {
      return work(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  });
}

/** The files that a result was computed from, each as it was just before it was read. */
export class Inputs {
  private readonly stamps = new Map<string, string>();
  private unchecked = this.stamps.entries();
  private next?: [file: string, stamp: string];

  add(file: string, stamp: string = stampOf(file)): void {
    if (!this.stamps.has(file)) this.stamps.set(file, stamp);
  }

  has(file: string): boolean {
    return this.stamps.has(file);
  }

  addAll({ stamps }: Inputs): void {
    for (const [file, stamp] of stamps) this.add(file, stamp);
  }

  get files(): string[] {
    return [...this.stamps.keys()];
  }

  get entries(): [file: string, stamp: string][] {
    return [...this.stamps];
  }

  /** Looks at only so many files, and goes on from there the next time. A change is reported until it is undone. */
  someChanged(count: number): boolean {
    for (let checked = 0; checked < Math.min(count, this.stamps.size); checked++) {
      this.next ??= this.unchecked.next().value;
      if (!this.next) {
        this.unchecked = this.stamps.entries();
        this.next = this.unchecked.next().value as [string, string];
      }
      if (stampOf(this.next[0]) !== this.next[1]) return true;
      this.next = undefined;
    }
    return false;
  }

  changed(): boolean {
    for (const [file, stamp] of this.stamps) if (stampOf(file) !== stamp) return true;
    return false;
  }
}

const IN_USE = "another program has it open. Close it there, for example in Excel, and try again";
const FILE_ERRORS: Record<string, string> = {
  ENOENT: "there is no such file or folder",
  ENOTDIR: "a part of the path is not a folder",
  EEXIST: "a file is in the way",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  EBUSY: IN_USE,
  EROFS: "the disk is read-only",
  ENOSPC: "the disk is full",
  EDQUOT: "your quota on the disk is used up",
  EFBIG: "the file would be larger than the system allows",
};

/** Windows renames nothing onto a file that is open, and then reports the same as for a file that is read-only. */
export function mayBeInUse(error: unknown): boolean {
  const { code, syscall } = error as NodeJS.ErrnoException;
  return process.platform === "win32" && syscall === "rename" && ["EPERM", "EACCES", "EBUSY"].includes(code ?? "");
}

export function describeFileError(error: unknown): string {
  if (mayBeInUse(error)) return `it is read-only, or ${IN_USE}`;
  const { code = "", message } = error as NodeJS.ErrnoException;
  return FILE_ERRORS[code] ?? message;
}

/** Hashes an environment variable, so that a change shows although the value, which may be a password, is not stored. */
export function digestOfVariable(name: string): string {
  return hashOf([name, process.env[name] ?? null]);
}
