// The one way in which work runs in threads. The other side is thread-entry.ts.
import { createRequire } from "node:module";
import { MessagePort } from "node:worker_threads";
import type { Piscina } from "piscina";
import type { Job, Progress } from "../core/job.ts";
import { InputError } from "../core/problem.ts";
import type { Call, Operations, Returned } from "./thread-entry.ts";

interface ThreadOptions {
  /** By default there is one thread, which may then keep state from one call to the next. */
  count?: number;
  /** Each thread finds it as `workerData`. */
  data?: unknown;
  /** Limits each thread's heap. */
  megabytes?: number;
}

/**
 * Piscina tries `require` on the entry before `import`, and Node aborts the whole process if a thread is ended while it
 * requires an ES module. Versions that can't require one don't know the flag.
 */
const NODE_FLAGS = process.features.require_module ? ["--no-experimental-require-module"] : [];

/** Threads that run the operations of one entry module. They keep the process alive only while a call is under way. */
export class Threads<Offered extends Operations> {
  private readonly pool: Promise<Piscina>;
  /** Why no more calls are taken. */
  private ending?: Error;

  /** `entry` names a built module, as the "imports" of package.json do. */
  constructor(entry: string, { count = 1, data, megabytes }: ThreadOptions = {}) {
    // Most commands need no thread, and shouldn't wait for the library to load.
    this.pool = import("piscina").then(({ Piscina }) =>
      new Piscina({
        filename: createRequire(import.meta.url).resolve(entry),
        workerData: data,
        execArgv: NODE_FLAGS,
        resourceLimits: { maxOldGenerationSizeMb: megabytes },
        minThreads: count,
        maxThreads: count,
        // Every call goes at once to the least busy thread, so that no thread idles while the main one is busy.
        concurrentTasksPerWorker: Number.POSITIVE_INFINITY,
        atomics: "disabled",
        recordTiming: false,
      })
        // Piscina would replace a thread that has died, but the new one would lack its state.
        .on("workerDestroy", () => this.close())
        .on("error", (error: Error) => {
          this.ending = error;
        }),
    );
  }

  /** Calls begin in the order in which they are made. Cancelling the job ends all the threads at once. */
  async run<Name extends keyof Offered & string>(
    name: Name,
    args: Parameters<Offered[Name]>,
    { signal, report }: Job = {},
  ): Promise<Awaited<ReturnType<Offered[Name]>>> {
    const pool = await this.pool;
    signal?.throwIfAborted();
    if (this.ending) throw this.ending;
    const transferList = (args as unknown[]).filter((arg) => arg instanceof MessagePort);
    const cancel = (): Promise<void> => this.close();
    const onProgress = (progress: Progress): void => report?.(progress);
    signal?.addEventListener("abort", cancel);
    if (report) pool.on("message", onProgress);
    try {
      const { value, inputError }: Returned = await pool.run({ name, args } satisfies Call, { transferList });
      if (inputError) throw Object.assign(new InputError(inputError.reason, inputError.location), inputError);
      return value as Awaited<ReturnType<Offered[Name]>>;
    } catch (error) {
      signal?.throwIfAborted();
      throw error;
    } finally {
      signal?.removeEventListener("abort", cancel);
      pool.off("message", onProgress);
    }
  }

  /** Calls that are under way reject, and so do later ones. */
  async close(): Promise<void> {
    if (this.ending) return;
    this.ending = new Error("The thread has ended.");
    const pool = await this.pool;
    pool.options.minThreads = 0;
    await pool.destroy();
  }
}
