import {
  type CompareWith,
  counted,
  type EncoderDownload,
  encoderAwaitedBy,
  InputError,
  type Job,
  type LfFigures,
  messageOf,
  type Progress,
  Project,
  RowsNotLoaded,
  type Shown,
  type Snapshot,
  View,
} from "../../../engine/index.ts";
import { PrintLimiter } from "../../print-limiter.ts";
import { type Incompleteness, incompletenessOf } from "./completeness.ts";
import { InterimFigures } from "./interim-figures.ts";

/** What the editor has set, and how to reach it. */
export interface Editor {
  trusted: boolean;
  compareWith: CompareWith;
  /** The interpreter that the editor has chosen for a project. */
  askForPython?(root: string): Promise<string | null>;
  log(line: string): void;
  onFigures(): void;
  onProgress(): void;
}

/** An edit after a pause runs at once. Edits that come closer than this, as from a paste or a format, join in one run. */
const BURST_MS = 20;
/** A pause in typing of this length starts the cold run that confirms the figures. */
const IDLE_MS = 1000;
const POLL_MS = 500;
/** After a slow check of the disk, polling rests for this many times as long as the check took. */
const IDLE_TO_BUSY_RATIO = 20;

/** Keeps one project's figures up to date with the editor and the disk. */
export class LiveProject {
  readonly engine: Project;
  view?: View;
  /** The revision grows with each new view. */
  revision = 0;
  /** Set while the view lacks the present votes of some LFs. */
  incomplete?: Incompleteness;
  /** Why edits can't be compared with anything. */
  noBaseline?: string;
  private readonly muted = new Set<string>();
  private usesEditorsPython = false;
  private viewOutdated = new AbortController();
  failure?: InputError;
  progress?: Progress;
  /** This resolves once there is something to show. */
  readonly hasStarted: Promise<void>;
  private markStarted = (): void => {};
  private readonly prints: PrintLimiter;
  private loggedDataset?: Snapshot["dataset"];
  private running?: AbortController;
  /** Whether `snapshot` and `failure` are those of the present text and disk. */
  private isSettled = false;
  private isClosed = false;
  /** Jobs that wait for the figures to settle. */
  private readonly waiting = new Map<Job, () => void>();
  private scheduledAt = -BURST_MS;
  private timers: { refresh?: NodeJS.Timeout; poll?: NodeJS.Timeout; idle?: NodeJS.Timeout } = {};

  constructor(
    readonly root: string,
    private readonly editor: Editor,
  ) {
    this.prints = new PrintLimiter(editor.log);
    this.engine = new Project(root, {
      trusted: editor.trusted,
      log: this.prints.add,
      explain: (line) => editor.log(`${root}: ${line}`),
      askForPython: async () => {
        this.usesEditorsPython = true;
        return (await editor.askForPython?.(root)) ?? undefined;
      },
    });
    this.hasStarted = new Promise((resolve) => {
      this.markStarted = resolve;
    });
    this.schedule();
    this.pollIn(POLL_MS);
  }

  get snapshot(): Shown | undefined {
    return this.view?.snapshot;
  }

  /** Whether the rows that are shown are only a preview of the corpus. */
  get isPreviewing(): boolean {
    return this.view?.interim.estimatedRows !== undefined;
  }

  get needsTrust(): boolean {
    return this.snapshot?.problems.some(({ code }) => code === "untrusted") ?? false;
  }

  /** The download that some LFs wait for. */
  get missingEncoder(): EncoderDownload | undefined {
    return this.editor.trusted && this.snapshot ? encoderAwaitedBy(this.snapshot) : undefined;
  }

  get rowsToLoad(): "unloaded" | "outdated" | undefined {
    if (this.failure) return this.failure instanceof RowsNotLoaded ? "unloaded" : undefined;
    return this.snapshot?.problems.some(({ code }) => code === "outdated-rows") ? "outdated" : undefined;
  }

  /** This aborts as soon as a change calls for new figures, which is before they outdate the view. */
  get changed(): AbortSignal {
    return this.isSettled && this.running ? this.running.signal : AbortSignal.abort();
  }

  get caveat(): string | undefined {
    if (this.rowsToLoad === "unloaded") return this.failure?.message;
    if (this.rowsToLoad === "outdated") return "The script's rows are out of date. Run Load Rows to load them again.";
    if (this.failure) return `Nothing is updated until this is fixed: ${this.failure.message}`;
    if (!this.view || this.isPreviewing) return "Reading the rows…";
    if (this.incomplete?.state === "broken" && this.missingEncoder)
      return "Some LFs don't vote until you run Download Encoder.";
    return this.incomplete?.message;
  }

  /** This signal fires when `view` gives way to a newer one. */
  get outdated(): AbortSignal {
    return this.viewOutdated.signal;
  }

  /** This runs the user's script, which may write and download, so call it only on the user's command. */
  async loadRows(job: Job, isForced: boolean): Promise<string[]> {
    this.prints.reset();
    const loaded = await this.engine.loadRows(job, isForced);
    this.checkDisk();
    return loaded;
  }

  changePython(): void {
    if (!this.usesEditorsPython) return;
    this.engine.forgetVotes();
    this.schedule();
  }

  /** Without names, it unmutes all. */
  mute(lfs: string[] | undefined, isMuted: boolean): void {
    for (const name of lfs ?? [...this.muted]) this.muted[isMuted ? "add" : "delete"](name);
    this.publish(this.view?.whole, this.failure, this.incomplete?.state === "running" ? this.view?.interim : undefined);
  }

  setUnsavedText(file: string, text: string | undefined): void {
    if (this.engine.setUnsavedText(file, text)) this.schedule();
  }

  /** The disk is polled, since that works in any editor, and for files outside the workspace too. */
  checkDisk(checksAll = false): void {
    const started = performance.now();
    const hasHeadMoved = this.isSettled && this.editor.compareWith === "HEAD" && this.engine.head.hasMoved();
    if (this.engine.checkDisk(checksAll) || (hasHeadMoved && !this.failure)) this.schedule();
    this.pollIn(checksAll ? POLL_MS : Math.max(POLL_MS, IDLE_TO_BUSY_RATIO * (performance.now() - started)));
  }

  /**
   * Waits for the figures that a cold run on the editor's text would give, with no LF muted. The user can go on editing
   * meanwhile. `isForResults` also reruns the LFs that use the clock or chance, as the command line would.
   */
  async settled(job: Job, isForResults = false): Promise<Snapshot> {
    this.checkDisk(true);
    let mustRenew = isForResults;
    for (;;) {
      const snapshot = await this.refreshed(job);
      const { signal } = this.running as AbortController;
      if (mustRenew) this.engine.renewConfirmation();
      mustRenew = false;
      await this.confirm(job);
      if (!signal.aborted) return snapshot;
    }
  }

  private async refreshed(job: Job): Promise<Snapshot> {
    while (!this.isSettled && !this.isClosed && !job.signal?.aborted)
      await new Promise<void>((resolve) => {
        this.waiting.set(job, resolve);
        job.signal?.addEventListener("abort", () => resolve());
      });
    this.waiting.delete(job);
    job.signal?.throwIfAborted();
    if (!this.isClosed && this.view && !this.failure) return this.view.whole;
    throw this.failure ?? new InputError("The project was closed.");
  }

  /** Checks the cached votes against a cold run. Nothing is published unless they differ, so nothing flickers. */
  private async confirm(job: Job): Promise<void> {
    if ((await this.engine.confirm(job)) && this.isSettled && !this.isClosed) this.schedule();
  }

  private async confirmWhenIdle(snapshot: Snapshot, signal: AbortSignal): Promise<void> {
    await this.confirm({}).catch((error: unknown) => this.editor.log(`${this.root}: ${toFailure(error).message}`));
    if (signal.aborted) return;
    const shown = this.engine.baseline();
    await this.publishIfBaselineChanges(snapshot, signal, shown, this.updateBaseline(snapshot, signal));
  }

  close(): void {
    this.isClosed = true;
    for (const timer of Object.values(this.timers)) clearTimeout(timer);
    this.running?.abort();
    this.engine.close();
    this.markStarted();
    for (const wake of this.waiting.values()) wake();
  }

  private pollIn(delay: number): void {
    clearTimeout(this.timers.poll);
    this.timers.poll = setTimeout(() => this.checkDisk(), delay);
  }

  /** Cancels the refresh that is running, and schedules a new one. */
  schedule(): void {
    this.isSettled = false;
    this.running?.abort();
    clearTimeout(this.timers.refresh);
    clearTimeout(this.timers.idle);
    const now = performance.now();
    this.timers.refresh = setTimeout(() => void this.refresh(), now - this.scheduledAt < BURST_MS ? BURST_MS : 0);
    this.scheduledAt = now;
  }

  private async refresh(): Promise<void> {
    this.running = new AbortController();
    const { signal } = this.running;
    const started = performance.now();
    const report = (progress: Progress): void => {
      this.progress = progress;
      this.editor.onProgress();
      for (const job of this.waiting.keys()) job.report?.(progress);
    };
    const interim = new InterimFigures(this.engine, signal, (partialFigures) => {
      // The progress tells the client that these figures are not final.
      this.progress ??= { message: "Running the LFs" };
      this.publish(partialFigures.snapshot, undefined, partialFigures);
    });
    this.prints.reset();

    const outcome = await this.engine.refresh({ signal, report }).catch(toFailure);
    interim.end();
    if (signal.aborted) return;
    this.progress = undefined;
    this.isSettled = true;
    if (outcome instanceof InputError) {
      if (outcome !== this.failure) this.editor.log(`${this.root}: ${outcome.message}`);
      this.publish(this.view && !this.isPreviewing ? markedStale(this.view.whole) : undefined, outcome);
    } else {
      const { dataset, lfs } = outcome;
      const summary = `${counted(dataset.corpusSize, "row")}, ${counted(lfs.length, "LF")}, ${Math.round(performance.now() - started)} ms`;
      if (dataset !== this.loggedDataset) this.editor.log(`${this.root}: ${summary}`);
      this.loggedDataset = dataset;
      // The baseline is mostly known at once. Where it is not, the figures don't wait for it.
      const updated = this.updateBaseline(outcome, signal);
      this.publish(outcome, undefined);
      void this.publishIfBaselineChanges(outcome, signal, this.engine.baseline(), updated);
      this.timers.idle = setTimeout(() => void this.confirmWhenIdle(outcome, signal), IDLE_MS);
    }
    for (const wake of this.waiting.values()) wake();
  }

  /** Updates the version that edits are compared with. Gives the reason if there is none. */
  private updateBaseline(snapshot: Snapshot, signal: AbortSignal): Promise<string | undefined> {
    return this.engine.updateBaseline(snapshot, this.editor.compareWith, signal).then(() => undefined, messageOf);
  }

  /** `shown` is the baseline that the present view was made with. */
  private async publishIfBaselineChanges(
    snapshot: Snapshot,
    signal: AbortSignal,
    shown: ReturnType<Project["baseline"]>,
    updated: Promise<string | undefined>,
  ): Promise<void> {
    const noBaseline = await updated;
    if (signal.aborted || (noBaseline === this.noBaseline && shown === this.engine.baseline())) return;
    this.noBaseline = noBaseline;
    this.publish(snapshot, undefined);
  }

  private publish(snapshot: Snapshot | undefined, failure: InputError | undefined, interim?: View["interim"]): void {
    const baseline = failure || this.noBaseline ? undefined : this.engine.baseline();
    this.view = snapshot && new View(snapshot, this.muted, baseline, interim);
    this.incomplete = snapshot && incompletenessOf(snapshot, interim !== undefined);
    this.revision++;
    this.viewOutdated.abort();
    this.viewOutdated = new AbortController();
    this.failure = failure;
    this.markStarted();
    this.editor.onFigures();
  }
}

function toFailure(error: unknown): InputError {
  return error instanceof InputError ? error : new InputError(`LF Lens failed unexpectedly: ${messageOf(error)}`);
}

function markedStale(snapshot: Snapshot): Snapshot {
  const [allLfs, lfs] = [snapshot.allLfs, snapshot.lfs].map((all) =>
    all.map((lf): LfFigures => (lf.state === "fresh" ? { ...lf, state: "stale" } : lf)),
  );
  const slices = snapshot.slices.map((slice) =>
    slice.state === "fresh" ? { ...slice, state: "stale" as const } : slice,
  );
  return { ...snapshot, problems: [], allLfs, lfs, slices };
}
