import { setImmediate } from "node:timers/promises";

export interface Progress {
  message: string;
  /** From 0 to 1, where it is known. */
  fraction?: number;
}

/** How a front end follows and cancels long work. */
export interface Job {
  signal?: AbortSignal;
  /** After `signal`, some work waits for answers that are paid for. This ends that wait too. */
  givenUp?: AbortSignal;
  report?: (progress: Progress) => void;
  /** Tells the user something that must be seen even where progress isn't shown. */
  announce?: (message: string) => void;
}

/** Lets the process answer other messages in the middle of long work, and throws once it is cancelled. */
export async function checkpoint(job: Job, message: string, fraction?: number): Promise<void> {
  job.report?.({ message, fraction });
  await setImmediate();
  job.signal?.throwIfAborted();
}

const ITEMS_PER_CHECKPOINT = 500;

/** Like `Array.map`, with a checkpoint now and then. */
export async function mapInSteps<Item, Result>(
  items: readonly Item[],
  job: Job,
  message: string,
  convert: (item: Item, index: number) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const [index, item] of items.entries()) {
    if (index % ITEMS_PER_CHECKPOINT === 0) await checkpoint(job, message, index / items.length);
    results.push(convert(item, index));
  }
  return results;
}

/** Like `Promise.all`, but rejects only once all have ended, so that no work is left running behind the caller. */
export async function allFinished(work: Promise<unknown>[]): Promise<void> {
  for (const outcome of await Promise.allSettled(work)) if (outcome.status === "rejected") throw outcome.reason;
}
