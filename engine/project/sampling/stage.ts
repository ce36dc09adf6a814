import type { VoteColumn } from "../../analysis/votes.ts";
import { OneAtATime } from "../../core/one-at-a-time.ts";
import { contextOn, LfApplier } from "../../sources/applier.ts";
import type { LfRun, RunResult } from "../../sources/result.ts";
import type { Code, SourceContext } from "../../sources/source.ts";
import type { Loaded } from "../snapshot.ts";
import { requestOf } from "../snapshot.ts";

/** Runs the sources on some sampled rows, in workers of their own, which stay warm between edits. */
export class Stage {
  private readonly applier: LfApplier;
  private readonly runs = new OneAtATime();
  /** The votes from before the run in progress. Until it has loaded the new code, runners still call them fresh. */
  private older?: Set<VoteColumn>;
  private signal?: AbortSignal;

  constructor(
    context: SourceContext,
    readonly loaded: Loaded,
  ) {
    this.applier = new LfApplier(
      { ...contextOn(context, loaded.dataset), cache: undefined, isSample: true },
      ({ runs, dependsOn, hasUseForSamples = false }) => runs === "live" && (dependsOn !== "gold" || hasUseForSamples),
    );
  }

  get isDone(): boolean {
    return !this.older;
  }

  /** `loaded` has the same rows as at first, under the present config and gold. */
  run(code: Code, signal: AbortSignal, loaded: Loaded = this.loaded): Promise<void> {
    return this.runs.run(async () => {
      signal.throwIfAborted();
      this.older = new Set(this.applier.resultOfCode().lfs.map(({ column }) => column));
      this.signal = signal;
      await this.applier.run(requestOf(loaded, code), { signal });
      this.older = undefined;
    });
  }

  /** Only votes of the present code are fresh in the result. It is empty once the run is cancelled. */
  result(): RunResult {
    if (this.signal?.aborted !== false) return { lfs: [], problems: [] };
    const run = this.applier.result();
    const isOlder = ({ state, column }: LfRun): boolean => state === "fresh" && this.older?.has(column) === true;
    return { ...run, lfs: run.lfs.map((lf) => (isOlder(lf) ? { ...lf, state: "stale" } : lf)) };
  }

  close(): void {
    this.applier.close();
  }
}
