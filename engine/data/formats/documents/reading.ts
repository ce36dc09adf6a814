// Has documents read in threads, within limits of time and memory, and caches the results by content.
import { createHash } from "node:crypto";
import { availableParallelism } from "node:os";
import { limits } from "../../../core/limits.ts";
import { Threads } from "../../../execution/threads.ts";
import type { Cache } from "../../../storage/cache.ts";
import type { DocumentFormat, Reading } from "./document.ts";
import type { Operations } from "./worker.ts";

const READER_THREADS = Math.min(4, availableParallelism());
/** How long threads are kept for further documents. */
const IDLE_MS = 10_000;

const idle: Threads<Operations>[] = [];
const waiting: (() => void)[] = [];
let busy = 0;
let idleTimer: NodeJS.Timeout | undefined;

/** Reads documents in one go, and gives a result for each. One that passes a limit doesn't spoil the others. */
export async function readDocuments(
  format: DocumentFormat,
  all: Uint8Array[],
  { encoding, cache }: { encoding?: string; cache?: Cache } = {},
): Promise<Reading[]> {
  const digests = cache && all.map((bytes) => createHash("sha256").update(bytes).digest("base64"));
  const key = ["documents", format, encoding, digests];
  const cached = cache?.get<Reading[]>(key);
  if (cached) return cached;
  try {
    const readings = await inThread(format, all, encoding);
    cache?.set(key, readings);
    return readings;
  } catch (error) {
    // These refusals depend on the machine, so they aren't cached.
    const refusal = limitPassed(error as Error);
    if (refusal === undefined) throw error;
    if (all.length === 1) return [{ refusal }];
    return (await Promise.all(all.map((bytes) => readDocuments(format, [bytes], { encoding })))).flat();
  }
}

/** Gives each item's result in order. Enough later ones are under way meanwhile to keep every thread busy. */
export async function* readAhead<Item, Result>(
  items: Iterable<Item> | AsyncIterable<Item>,
  read: (item: Item) => Promise<Result>,
): AsyncGenerator<Result> {
  const pending: Promise<Result>[] = [];
  for await (const item of items) {
    const reading = read(item);
    // A failure is thrown when its turn comes, and must not count as unhandled until then.
    reading.catch(() => {});
    pending.push(reading);
    if (pending.length > 2 * READER_THREADS) yield await (pending.shift() as Promise<Result>);
  }
  for (const reading of pending) yield await reading;
}

function limitPassed({ code, name }: NodeJS.ErrnoException): string | undefined {
  if (code === "ERR_WORKER_OUT_OF_MEMORY")
    return `Reading the document takes over ${limits.documentMegabytes} MB of memory. Split it.`;
  if (name === "TimeoutError") return `Reading the document takes over ${limits.documentSeconds} seconds. Split it.`;
  return undefined;
}

/** A thread takes one call at a time, so that ending it for one document stops no other. */
async function inThread(format: DocumentFormat, all: Uint8Array[], encoding?: string): Promise<Reading[]> {
  if (busy < READER_THREADS) busy++;
  else await new Promise<void>((resume) => waiting.push(resume));
  const thread = idle.pop() ?? new Threads<Operations>("#document-worker", { megabytes: limits.documentMegabytes });
  try {
    const signal = AbortSignal.timeout(1000 * limits.documentSeconds);
    const readings = await thread.run("read", [format, all, encoding], { signal });
    idle.push(thread);
    return readings;
  } catch (error) {
    await thread.close();
    throw error;
  } finally {
    const next = waiting.shift();
    if (next) next();
    else busy--;
    clearTimeout(idleTimer);
    idleTimer = setTimeout(closeIdle, IDLE_MS).unref();
  }
}

function closeIdle(): void {
  for (const thread of idle.splice(0)) void thread.close();
}
