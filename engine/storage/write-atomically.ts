// Files and folders are written under a hidden name and then renamed, so they appear whole or not at all. The package
// write-file-atomic won't do: it takes a write that a full disk has cut short for a whole one.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import pRetry from "p-retry";
import { onExit } from "signal-exit";
import { mayBeInUse, tryOnDisk } from "./files.ts";

/** A draft's name tells its machine and process, so that another process can see that it is abandoned. */
const PREFIX = `.lflens-${encodeURIComponent(os.hostname())}-`;
const SUFFIX = /^(?<pid>\d+)-[\da-f-]{36}\.part$/;

/** A hidden path in a folder. Whatever is there is removed when the draft is discarded, or the process exits. */
export class Draft {
  readonly path: string;
  private readonly stopWatchingExit = onExit(() => remove(this.path));

  constructor(folder: string) {
    this.path = path.join(folder, `${PREFIX}${process.pid}-${randomUUID()}.part`);
  }

  discard(): void {
    this.stopWatchingExit();
    remove(this.path);
  }
}

/** Gives `work` the path of a draft in the folder, and removes whatever it leaves there. */
export async function withDraft<Result>(folder: string, work: (draft: string) => Promise<Result>): Promise<Result> {
  prepareFolder(folder);
  const draft = new Draft(folder);
  try {
    return await work(draft.path);
  } finally {
    draft.discard();
  }
}

export function writeAtomically(file: string, chunks: Iterable<string> | AsyncIterable<string>): Promise<void> {
  return withDraft(path.dirname(file), async (draft) => {
    const mode = fs.statSync(file, { throwIfNoEntry: false })?.mode;
    await pipeline(chunks, fs.createWriteStream(draft, { mode, flush: true }));
    await renameWhenFree(draft, file);
  });
}

/** On Windows, a virus scanner or a sync client opens each new file for a moment. This waits about 2 s for it. */
export function renameWhenFree(from: string, to: string): Promise<void> {
  const shouldRetry = ({ error }: { error: Error }): boolean => mayBeInUse(error);
  return pRetry(() => fs.promises.rename(from, to), { retries: 6, minTimeout: 30, shouldRetry });
}

/** Makes the folder, and removes the drafts that killed processes have left in it. */
export function prepareFolder(folder: string): void {
  fs.mkdirSync(folder, { recursive: true });
  for (const name of tryOnDisk(() => fs.readdirSync(folder)) ?? []) {
    const pid = name.startsWith(PREFIX) && SUFFIX.exec(name.slice(PREFIX.length))?.groups?.pid;
    if (pid && hasEnded(Number(pid))) remove(path.join(folder, name));
  }
}

/** A draft that can't be removed only takes space, and a later write tries again. */
function remove(draft: string): void {
  tryOnDisk(() => fs.rmSync(draft, { force: true, recursive: true, maxRetries: 5 }));
}

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}
