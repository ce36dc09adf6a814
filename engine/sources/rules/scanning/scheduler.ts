import os from "node:os";
import { checkpoint, type Job } from "../../../core/job.ts";
import { allOrStop } from "../../../execution/all-or-stop.ts";
import type { RunnerContext } from "../../lf-files/runner.ts";
import { Inspector } from "../evaluation/inspector.ts";
import { listsIn } from "./packed-conditions.ts";
import type { Pass } from "./pass.ts";
import { mainThreadScanner, type Scanner, ThreadScanner } from "./scanners.ts";

export interface Resources {
  /** With no threads, rules run in the main one. */
  threads: number;
  /** The packed size of the parts that stay in the threads between edits. Unpacked, they take half as much again. */
  keptBytes: number;
}

const KEPT_BYTES = 256 * 2 ** 20;
/** More threads gain little, since each has a heap of its own and the main thread feeds them all. */
const MOST_THREADS = 16;
/** With fewer parts, starting threads takes longer than they save. */
const FEWEST_PARTS = 4;
/** A rule gets this many time slices on one part before it has to wait for the others, and twice as many each round. */
const FIRST_TIME_SLICES = 4;

function resourcesFor({ rows: { parts }, isLive, cores = os.availableParallelism() }: RunnerContext): Resources {
  const threads = Math.min(cores, MOST_THREADS, Math.floor(parts.length / 2));
  return { threads: parts.length < FEWEST_PARTS ? 0 : threads, keptBytes: isLive ? KEPT_BYTES : 0 };
}

/** Runs the passes of many rules together, in rounds. A round reads each part of the rows once for all of them. */
export class Scheduler {
  private readonly inspector = new Inspector();
  private readonly keptParts: number;
  private threads: number;
  private scanners: Scanner[] = [];
  private isClosed = false;

  constructor(
    private readonly context: RunnerContext,
    { threads, keptBytes }: Resources = resourcesFor(context),
  ) {
    let total = 0;
    this.threads = threads;
    this.keptParts = context.rows.parts.filter(({ bytes }) => {
      total += bytes;
      return total <= keptBytes;
    }).length;
  }

  /** `names` has each pass with its rule's name. Passes that are stuck on a row wait until no other has work left. */
  async finish(names: ReadonlyMap<Pass, string>, job: Job): Promise<void> {
    const passes = [...names.keys()].filter(({ hasEnded, waitsForEncoder }) => !hasEnded && !waitsForEncoder);
    const total = passes.length * this.context.rows.length;
    const pause = (pass: Pass): Promise<void> =>
      checkpoint(job, `Running ${names.get(pass)}`, passes.reduce((sum, { row }) => sum + row, 0) / total);
    try {
      if (passes.length > 0) this.openScanners();
      for (const pass of passes) {
        await pause(pass);
        pass.compilesQuickly ??= await this.inspector.compilesQuickly(pass.query, job.signal);
      }
      for (
        let [waiting, timeSlices] = [passes, FIRST_TIME_SLICES];
        waiting.length > 0 && !this.isClosed;
        timeSlices *= 2
      ) {
        const free = waiting.filter(({ isStuck }) => !isStuck);
        if (free.length > 0) {
          const lists = [...names.keys()].flatMap((pass) => (pass.waitsForEncoder ? [] : listsIn(pass.query)));
          const queries = free.map(({ query }) => query);
          this.openScanners();
          for (const scanner of this.scanners) scanner.begin(queries, lists);
          await this.runRound(free, timeSlices, pause, job.signal);
        } else
          for (const pass of waiting) {
            await pause(pass);
            if (!this.isClosed) await pass.takeSlowRow(this.inspector, job.signal);
          }
        waiting = waiting.filter(({ hasEnded }) => !hasEnded);
      }
    } finally {
      if (!this.context.isLive) this.closeScanners();
    }
  }

  close(): void {
    this.isClosed = true;
    this.inspector.close();
    this.closeScanners();
  }

  /** A pass that doesn't finish a part sits out the rest of the round. A scanner gets a part only once it has room. */
  private async runRound(
    passes: Pass[],
    timeSlices: number,
    pause: (pass: Pass) => Promise<void>,
    signal: AbortSignal | undefined,
  ): Promise<void> {
    const { scanners, keptParts } = this;
    const { parts } = this.context.rows;
    const behind = new Set<Pass>();
    let isStopped = false;
    const stop = (): void => {
      isStopped = true;
      for (const scanner of scanners) scanner.stop();
    };

    const feed = async (scanner: Scanner, indexes: Iterable<number>): Promise<void> => {
      for (const index of indexes) {
        if (isStopped || this.isClosed || behind.size === passes.length) return;
        const part = parts[index];
        const starts = passes.flatMap((pass, condition) =>
          pass.needs(part) && !behind.has(pass) ? { condition, start: Math.max(pass.row, part.start) } : [],
        );
        if (starts.length === 0) continue;
        const results = await scanner.scan({ index, part, starts, timeSlices, keeps: index < keptParts });
        if (results.length === 0) return stop();
        for (const [at, result] of results.entries()) {
          const pass = passes[starts[at].condition];
          pass.add(result);
          if (result.end < part.start + part.length) behind.add(pass);
        }
        await pause(passes[starts[0].condition]);
      }
    };

    // A kept part always goes to the same scanner, and any other to the first that is free.
    const streamed = [...parts.keys()].slice(keptParts).values();
    signal?.addEventListener("abort", stop);
    const feeds = scanners.flatMap((scanner, place) => {
      const kept = [...parts.keys()].filter((index) => index < keptParts && index % scanners.length === place).values();
      return Array.from({ length: scanner.queueLength }, async () => {
        await feed(scanner, kept);
        await feed(scanner, streamed);
      });
    });
    await allOrStop(feeds, stop).finally(() => {
      signal?.removeEventListener("abort", stop);
      signal?.throwIfAborted();
    });
  }

  private openScanners(): void {
    const { context } = this;
    const failed = this.scanners.find(({ failure }) => failure !== undefined);
    if (failed) {
      context.explain(`A thread that ran rules has ended, so they now run on one core: ${failed.failure}`);
      this.closeScanners();
      this.threads = 0;
    }
    if (this.scanners.length > 0 || this.isClosed) return;
    this.scanners =
      this.threads > 0
        ? Array.from({ length: this.threads }, () => new ThreadScanner(context))
        : [mainThreadScanner(context)];
  }

  private closeScanners(): void {
    for (const scanner of this.scanners.splice(0)) scanner.close();
  }
}
