import type { Job } from "../core/job.ts";

/** Long enough for the next keystroke's refresh to ask again. */
const UNWANTED_AFTER_MS = 10_000;

/**
 * Work that several jobs may wait for. It outlives a cancelled wait, and stops once nobody has waited for a while. After
 * a stop or a failure, the next wait starts it again.
 */
export class SharedWork<Result> {
  /** Set once the work has succeeded. */
  result?: Result;
  private attempt?: { done: Promise<Result>; stop: AbortController };
  private readonly waits = new Set<{ job: Job }>();
  private timer?: NodeJS.Timeout;

  constructor(private readonly work: (job: Job) => Promise<Result>) {}

  async wait(job: Job): Promise<Result> {
    const { signal } = job;
    signal?.throwIfAborted();
    if (this.result !== undefined) return this.result;
    const [wait, ended] = [{ job }, new AbortController()];
    this.waits.add(wait);
    clearTimeout(this.timer);
    try {
      return await new Promise<Result>((resolve, reject) => {
        signal?.addEventListener("abort", () => reject(signal.reason), { signal: ended.signal });
        (this.attempt ?? this.start()).done.then(resolve, reject);
      });
    } finally {
      ended.abort();
      this.waits.delete(wait);
      if (this.waits.size === 0 && this.attempt) this.timer = setTimeout(() => this.stop(), UNWANTED_AFTER_MS).unref();
    }
  }

  stop(): void {
    this.attempt?.stop.abort();
    this.attempt = undefined;
  }

  private start(): NonNullable<typeof this.attempt> {
    const stop = new AbortController();
    const done = this.work({
      signal: stop.signal,
      report: (progress) => {
        for (const report of new Set([...this.waits].map(({ job }) => job.report))) report?.(progress);
      },
    })
      .then((result) => {
        this.result = result;
        return result;
      })
      .finally(() => {
        if (this.attempt?.stop === stop) this.attempt = undefined;
      });
    this.attempt = { done, stop };
    return this.attempt;
  }
}
