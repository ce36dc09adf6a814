import { allFinished, type Job } from "../core/job.ts";
import { OneAtATime } from "../core/one-at-a-time.ts";
import { InputError } from "../core/problem.ts";
import { languageOf } from "../sources/languages.ts";
import type { TextRange } from "../sources/lf-files/runner.ts";
import type { LfRun } from "../sources/result.ts";
import type { Asked, Asking, Quote, SourceRequest } from "../sources/source.ts";
import { slowestLf } from "./advice/slow-lfs.ts";
import { readConfig } from "./config/config.ts";
import { loadFrames } from "./dataset/frames/frames.ts";
import type { Earlier } from "./edits/baseline.ts";
import { GitHead } from "./edits/git-head.ts";
import type { Load, ProjectOptions } from "./loader.ts";
import { Loader } from "./loader.ts";
import { rowChooser } from "./rows-to-ask.ts";
import { analysePartial, isAsGood, type PartialFigures } from "./sampling/partial-figures.ts";
import { isAwaited } from "./sampling/sampler.ts";
import { analyse, type Snapshot } from "./snapshot.ts";

export type Matched = TextRange & { lf: string };

/** The version of the code that edits are compared with. */
export type CompareWith = "saved" | "HEAD";

/** A project over time. `refresh` gives a snapshot of it, from which every figure, export and model is made. */
export class Project {
  readonly head: GitHead;
  private readonly loader: Loader;
  private readonly unsaved = new Map<string, string>();
  private mustLoad = true;
  /** What reading the disk gave. Missing while it is being read. */
  private current?: Load | InputError;
  /** The latest figures, whole or partial. */
  private latest?: Snapshot;
  /** The refresh in progress, once its sources run. */
  private running?: { request: SourceRequest; signal: AbortSignal };
  private asking?: { job: Job; givenUp: AbortController; asked: Promise<Asked> };
  private readonly refreshes = new OneAtATime();
  private readonly rowLoads = new OneAtATime();

  constructor(
    readonly root: string,
    readonly options: ProjectOptions,
  ) {
    this.head = new GitHead(root);
    this.loader = new Loader(root, options);
  }

  /**
   * Uses the editor's text for a file in place of the disk's; `undefined` goes back to the disk's.
   * Returns whether the figures may have changed.
   */
  setUnsavedText(file: string, text: string | undefined): boolean {
    if (this.unsaved.get(file) === text) return false;
    if (text === undefined) this.unsaved.delete(file);
    else this.unsaved.set(file, text);
    const { isReading, last } = this.loader;
    return (isReading && languageOf(file) !== undefined) || (last?.applier.mayUse(file) ?? false);
  }

  /**
   * Returns whether anything has changed on disk. Until this finds a change, refreshes don't look at config, data or
   * packages again. Without `checksAll`, each call looks at only some of the files of installed packages.
   */
  checkDisk(checksAll = false): boolean {
    if (this.load?.loaded.dataset.rows.isDamaged || this.loader.changedOnDisk(checksAll)) {
      this.mustLoad = true;
      return true;
    }
    return this.load?.applier.changedOnDisk(checksAll) ?? false;
  }

  /**
   * Runs the LFs that need it, and gives the figures. After an edit in a live project they rest on a guess at which LFs
   * the edit affects, until `confirm`. Throws an InputError for bad config or data.
   */
  refresh(job: Job = {}): Promise<Snapshot> {
    this.load?.baseline.pause();
    return this.refreshes.run(async () => {
      job.signal?.throwIfAborted();
      return this.run(await this.loadIfNeeded(job), job);
    });
  }

  /**
   * Checks the last refresh against a cold run of the files that have changed. Returns whether that has corrected
   * anything, which the next refresh then gives at once. Cancelling ends only the wait; a refresh of other code ends
   * the work.
   */
  async confirm(job: Job = {}): Promise<boolean> {
    return (await this.load?.applier.confirm(job)) ?? false;
  }

  /** The next `confirm` also reruns the files that use the clock or chance, as a command would. */
  renewConfirmation(): void {
    this.load?.applier.renewConfirmation();
  }

  /**
   * Runs the scripts whose rows are missing or out of date or, with `isForced`, all that supply rows. Call it only on
   * the user's command, since they run without guards. Gives the frames that it has loaded.
   */
  loadRows(job: Job, isForced = false): Promise<string[]> {
    return this.rowLoads.run(async () => loadFrames(this.loader.frameHost(await readConfig(this.root)), job, isForced));
  }

  /** The next refresh runs every LF afresh, as when the editor has chosen another interpreter. */
  forgetVotes(): void {
    this.loader.forgetVotes();
    this.mustLoad = true;
  }

  /** What it would take to ask the LFs that run on demand, as of the last refresh. */
  quotes(lfs?: string[], asking: Asking = {}): Quote[] {
    if (!this.loader.last) return [];
    return this.loader.last.applier.quotes({ ...asking, lfs, rowsOf: rowChooser(this.latest) });
  }

  /** Asks those LFs, and stores their answers for the next refresh. When cancelled, it gives what it has got. */
  async ask(asking: Asking, job: Job): Promise<Asked> {
    await this.giveUpCancelledCalls();
    if (!this.loader.last) return { answered: 0, problems: [] };
    if (this.asking) throw new InputError("LFs of this project are being asked already. Wait for that, or cancel it.");
    const givenUp = new AbortController();
    const asked = this.loader.last.applier
      .ask({ ...asking, rowsOf: rowChooser(this.latest) }, { ...job, givenUp: givenUp.signal })
      .finally(() => {
        this.asking = undefined;
      });
    this.asking = { job, givenUp, asked };
    return asked;
  }

  /** Stops waiting for the calls that were under way when `ask` was cancelled. Their rows stay unanswered. */
  async giveUpCancelledCalls(): Promise<void> {
    if (!this.asking?.job.signal?.aborted) return;
    this.asking.givenUp.abort();
    await Promise.allSettled([this.asking.asked]);
  }

  /** The LFs that the refresh in progress has yet to run. */
  awaited(): LfRun[] {
    return this.load && this.running ? this.load.applier.result().lfs.filter(isAwaited) : [];
  }

  /** Whether the edit's own work is done, and the refresh waits only for the first votes of a source such as `meaning`, or for the pictures' vectors. */
  get awaitsOnlyFirstVotes(): boolean {
    if (!this.load?.applier.hasRunCode) return false;
    return this.load.loaded.pictures?.isPreparing || this.awaited().some(({ state }) => state === "running");
  }

  /** Runs those LFs on a sample too, until the refresh ends. */
  sample(awaited: LfRun[]): void {
    if (this.running) this.load?.sampler.grow(awaited, this.running.request, this.load.loaded, this.running.signal);
  }

  /** The figures in the middle of a refresh. Without `mayRefit`, only the samples are new. */
  partialFigures(mayRefit: boolean): PartialFigures | undefined {
    const preview = this.loader.preview?.partialFigures();
    if (!this.load) return preview;
    const { loaded, applier, sampler } = this.load;
    const run = !mayRefit && this.latest?.gold === loaded.gold ? this.latest.run : applier.result();
    const samples = sampler.samples(run, loaded);
    if (preview && !isAsGood(run, samples, preview)) return preview;
    this.loader.preview?.close();
    this.latest = analysePartial(loaded, run, applier.inputFiles(), this.latest);
    return { snapshot: this.latest, samples };
  }

  /**
   * Gets the votes of the version that edits are compared with. Call it once a refresh has ended; `signal` says that
   * another has begun. Throws an InputError where there is no such version.
   */
  async updateBaseline(snapshot: Snapshot, compareWith: CompareWith, signal?: AbortSignal): Promise<void> {
    if (!this.load) return;
    if (compareWith === "HEAD" && !this.options.trusted) throw new InputError("git runs only in a trusted workspace.");
    const { request, applier, baseline } = this.load;
    const present = { code: { ...request, unsaved: new Map(this.unsaved) }, applier, snapshot };
    const version =
      compareWith === "HEAD"
        ? await this.head.version(request.config.lfs, request.files, applier.inputFiles())
        : { name: compareWith };
    if (!signal?.aborted) await baseline.update({ ...request, ...version }, present);
  }

  /** That version, where its votes are known. */
  baseline(): Earlier | undefined {
    return this.load?.baseline.earlier(this.load.loaded, this.load.applier);
  }

  /** The text that each LF which votes on a row has matched there, where that can be known. */
  async matches(
    { dataset, table, canonicalLfs }: Snapshot,
    row: number,
    job: Job = {},
    only?: string,
  ): Promise<Matched[]> {
    const { last } = this.loader;
    const { lfs, classes } = table.patterns[table.ofRow[row]];
    const found: Matched[] = [];
    if (last?.loaded.dataset !== dataset) return found;
    for (const [at, lf] of lfs.entries()) {
      job.signal?.throwIfAborted();
      const { name } = canonicalLfs[lf];
      if (only !== undefined && name !== only) continue;
      for (const range of await last.applier.matches(name, row, classes[at])) found.push({ ...range, lf: name });
    }
    return found;
  }

  close(): void {
    this.loader.close();
  }

  /** The present load, unless it has failed or is still being read. */
  get load(): Load | undefined {
    return this.current instanceof InputError ? undefined : this.current;
  }

  /** Bad config or data is remembered like a good load, so that it isn't read again on every keystroke. */
  private async loadIfNeeded(job: Job): Promise<Load> {
    if (this.mustLoad || !this.current) {
      this.mustLoad = false;
      this.current = undefined;
      this.current = await this.loader.load(this.unsaved, job).catch((error: unknown) => {
        if (!job.signal?.aborted) this.loader.stopReading();
        return error instanceof InputError ? error : Promise.reject(error);
      });
    }
    if (this.current instanceof InputError) throw this.current;
    return this.current as Load;
  }

  private async run({ applier, loaded, outdated, ...load }: Load, job: Job): Promise<Snapshot> {
    const request = { ...load.request, unsaved: new Map(this.unsaved) };
    const end = new AbortController();
    job.signal?.addEventListener("abort", () => end.abort(), { signal: end.signal });
    this.running = { request, signal: end.signal };
    try {
      await allFinished([applier.run(request, job), loaded.pictures?.prepare(job) ?? Promise.resolve()]);
    } finally {
      this.running = undefined;
      end.abort();
      this.loader.stopReading();
    }
    job.signal?.throwIfAborted();
    const snapshot = analyse(loaded, applier.result(), applier.inputFiles());
    this.latest = snapshot;
    // Times vary, and the command line's output must not.
    const slow = this.loader.isLive ? slowestLf(snapshot.allLfs, loaded.dataset.rows.length) : [];
    const runOn: Snapshot["runOn"] = (data, other) => applier.runOn(data, request, other);
    return {
      ...snapshot,
      problems: [...outdated, ...snapshot.problems, ...slow],
      runOn,
      sliceOn: applier.sliceRunner(request),
    };
  }
}
