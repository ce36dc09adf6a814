import type { Job } from "./job.ts";

/** Long work that goes on when a wait for it is cancelled. Otherwise each keystroke would start it again. */
export class BackgroundWork<Result> {
  private readonly stop = new AbortController();
  private readonly done: Promise<Result>;
  private job?: Job;

  constructor(
    /** Tells whether the work that is wanted now is this work. */
    readonly key: string,
    work: (job: Job) => Promise<Result>,
  ) {
    this.done = work({
      signal: this.stop.signal,
      report: (progress) => this.job?.report?.(progress),
      announce: (message) => this.job?.announce?.(message),
    });
    // Whoever waits gets the failure. If nobody does, it must not count as unhandled.
    this.done.catch(() => {});
  }

  /** Cancelling ends the wait, but not the work. */
  result(job: Job): Promise<Result> {
    const { signal } = job;
    signal?.throwIfAborted();
    this.job = job;
    return new Promise<Result>((resolve, reject) => {
      signal?.addEventListener("abort", () => reject(signal.reason), { once: true });
      this.done.then(resolve, reject);
    }).finally(() => {
      if (this.job === job) this.job = undefined;
    });
  }

  cancel(): void {
    this.stop.abort();
  }
}
