import path from "node:path";
import { joinSoftColumns } from "../../analysis/soft-votes.ts";
import type { VoteColumn } from "../../analysis/votes.ts";
import { checkpoint } from "../../core/job.ts";
import type { Row } from "../../core/row.ts";
import { joinColumns } from "../../sources/join-columns.ts";
import type { LfRun, RunResult } from "../../sources/result.ts";
import type { Code, SourceContext } from "../../sources/source.ts";
import { CONFIG_FILE } from "../config/config.ts";
import type { Loaded } from "../snapshot.ts";
import { drawRows, narrowed, type Sample, votesOn } from "./sample.ts";
import { Stage } from "./stage.ts";

/** The sample after each stage. The first is small enough for an LF that takes 20 ms a row. */
const SIZES = [10, 200, 2000];
/** A larger sample would come little sooner than the exact figures, and delay them. */
const MOST = { share: 1 / 4, bytes: 2 ** 24 };
/** Limits the sampled files, since each stage compiles them again. */
const MOST_FILES = 8;
const ROWS_PER_STEP = 20;
const IDLE_MS = 5 * 60_000;

/** Whether an LF may still get votes in the run in hand. */
export function isAwaited({ state, answered }: LfRun): boolean {
  return (state === "running" || state === "stale") && !answered;
}

/** Runs the LFs that a refresh waits for on a seeded sample, which grows stage by stage. */
export class Sampler {
  private readonly sizes: number[];
  private readonly drawn: number[];
  private readonly rows: Row[] = [];
  private stages: Stage[] = [];
  private growth?: { refresh: AbortSignal; files: string[]; stop: AbortController };
  private readonly exactVotes: WeakMap<VoteColumn, VoteColumn>[];
  private idleTimer?: NodeJS.Timeout;

  constructor(
    private readonly context: SourceContext,
    { dataset: { corpusSize } }: Loaded,
  ) {
    const { parts, length } = context.rows;
    const bytesPerRow = parts.reduce((sum, { bytes }) => sum + bytes, 0) / length;
    const isWorthIt = (size: number): boolean => size <= MOST.share * corpusSize && size * bytesPerRow <= MOST.bytes;
    this.sizes = SIZES.filter(isWorthIt);
    const drawn = drawRows(this.sizes.at(-1) ?? 0, corpusSize);
    // Rows on disk are fetched quickest in their order.
    this.drawn = this.sizes.flatMap((end, index) => drawn.slice(this.sizes[index - 1], end).sort((a, b) => a - b));
    this.exactVotes = this.sizes.map(() => new WeakMap());
  }

  /** Starts sampling the files of these LFs, unless it has already. The work ends with the `refresh`. */
  grow(awaited: LfRun[], code: Code, loaded: Loaded, refresh: AbortSignal): void {
    const known = this.growth?.refresh === refresh ? this.growth.files : [];
    const files = [...new Set([...known, ...filesOf(awaited, code, loaded.root)])].slice(0, MOST_FILES);
    if (awaited.length === 0 || (this.growth?.refresh === refresh && files.length === known.length)) return;
    this.growth?.stop.abort();
    this.growth = { refresh, files, stop: new AbortController() };
    const signal = AbortSignal.any([refresh, this.growth.stop.signal]);
    const own = { ...code, files: code.files.filter((file) => files.includes(file)) };
    // Whatever fails here fails in the exact run too, which reports it.
    this.runStages(own, loaded, signal).catch(() => {});
    refresh.addEventListener(
      "abort",
      () => {
        this.idleTimer = setTimeout(() => this.close(), IDLE_MS).unref();
      },
      { signal: this.growth.stop.signal },
    );
    clearTimeout(this.idleTimer);
  }

  /** The samples so far, smallest first. Each awaited LF is named in the largest one that has its votes. */
  samples(exact: RunResult, loaded: Loaded): Sample[] {
    const results = this.stages.map((stage, index) => {
      // While a larger stage is half done, its conflicts would be further off than those of the smaller sample.
      const fresh = index === 0 || stage.isDone ? stage.result().lfs.filter(({ state }) => state === "fresh") : [];
      return new Map(fresh.map((lf) => [lf.name, lf]));
    });
    const runsOf = ({ name }: LfRun): LfRun[] => {
      const runs = results.map((result) => result.get(name));
      return runs.slice(0, [...runs, undefined].indexOf(undefined)) as LfRun[];
    };
    const sampled = new Map(exact.lfs.filter(isAwaited).map((lf) => [lf, runsOf(lf)]));
    return this.sizes.flatMap((size, index) => {
      const names = new Set([...sampled].flatMap(([{ name }, runs]) => (runs.length === index + 1 ? name : [])));
      if (names.size === 0) return [];
      const drawn = this.drawn.slice(0, size);
      const lfs = exact.lfs.map((lf): LfRun => {
        const runs = sampled.get(lf) ?? [];
        if (runs.length > index) return { ...lf, ...this.joined(runs.slice(0, index + 1)) };
        const column = this.exactVotes[index].get(lf.column) ?? votesOn(lf.column, drawn);
        this.exactVotes[index].set(lf.column, column);
        return { ...lf, column, softVotes: lf.softVotes?.pick(drawn) };
      });
      return { names, run: { ...exact, lfs }, loaded: narrowed(loaded, drawn, this.rows.slice(0, size)) };
    });
  }

  close(): void {
    clearTimeout(this.idleTimer);
    this.growth?.stop.abort();
    for (const stage of this.stages) stage.close();
    this.stages = [];
  }

  private async runStages(code: Code, loaded: Loaded, signal: AbortSignal): Promise<void> {
    for (const [index, end] of this.sizes.entries()) {
      while (this.rows.length < end) {
        const start = this.rows.length;
        this.rows.push(...this.context.rows.pick(this.drawn.slice(start, Math.min(end, start + ROWS_PER_STEP))));
        await checkpoint({ signal }, "Drawing a sample");
      }
      signal.throwIfAborted();
      const start = this.sizes[index - 1] ?? 0;
      const own = narrowed(loaded, this.drawn.slice(start, end), this.rows.slice(start, end));
      this.stages[index] ??= new Stage(this.context, own);
      await this.stages[index].run(code, signal, own);
    }
  }

  /** Joins one LF's runs in the first few stages. */
  private joined(runs: LfRun[]): Pick<LfRun, "column" | "softVotes" | "errors" | "state" | "secondsPerRow"> {
    const column = joinColumns(runs.map(({ column }, index) => ({ column, start: this.sizes[index - 1] ?? 0 })));
    const errors = runs.reduce((sum, run) => sum + run.errors, 0);
    const soft = runs.flatMap(({ softVotes }) => softVotes ?? []);
    const softVotes = soft.length > 0 ? joinSoftColumns(soft) : undefined;
    return { column, softVotes, errors, state: "fresh", secondsPerRow: runs.at(-1)?.secondsPerRow };
  }
}

/** The files to run for these LFs, those being edited first. An LF made in a helper module may belong to any file. */
function filesOf(lfs: LfRun[], { files, onDemand, unsaved }: Code, root: string): string[] {
  const places = lfs.flatMap(({ location }) => (location && location.file !== CONFIG_FILE ? location.file : []));
  const own = new Set(places.map((file) => path.resolve(root, file)));
  const hasHelper = [...own].some((file) => !files.includes(file));
  return files
    .filter((file) => (hasHelper || own.has(file)) && !onDemand.includes(file))
    .sort((a, b) => Number(unsaved.has(b)) - Number(unsaved.has(a)));
}
