import { isDeepStrictEqual } from "node:util";
import { BackgroundWork } from "../../core/background-work.ts";
import type { Job } from "../../core/job.ts";
import { VoteCache } from "../../storage/vote-cache.ts";
import type { LfAnswer } from "../lf-files/answer-column.ts";
import type {
  Caller,
  CallOptions,
  Confirmation,
  Runner,
  RunnerContext,
  RunRequest,
  TextRange,
} from "../lf-files/runner.ts";
import type { LfRun, RunResult } from "../result.ts";
import { type CallableLf, GuestCaller } from "./caller.ts";
import { ColdOutcomes } from "./cold-outcomes.ts";
import { InstalledFiles } from "./installed.ts";
import type { GuestLanguage, Lf } from "./language.ts";
import { LfFile } from "./lf-file.ts";
import { type Limits, limitsOfMachine } from "./limits.ts";
import { loadInOrder } from "./loading.ts";
import { fingerprintOfEncoder } from "./meaning/comparer.ts";
import { FIRST_SLOT, WorkerPool } from "./pool.ts";
import { Scheduler } from "./scheduler.ts";

/** A load that takes this much more memory has brought in a model, which there may not be room for in every worker. */
const MODEL_MEGABYTES = 100;

/**
 * Runs LFs in worker processes. The first run is cold. After an edit, the same workers rerun only the LFs whose
 * fingerprints have changed, and `confirm` then checks that guess by rerunning the files whole, in fresh workers.
 */
export class GuestRunner implements Runner, Confirmation {
  readonly confirmation: Confirmation = this;
  isConfirmed = false;
  packageRevision = 0;
  private files = new Map<string, LfFile>();
  /** The digests of the code that may have changed globals or packages in the workers. */
  private sideEffects = "";
  /** Which code the workers have run so far: none, only the present version, or an older one too. */
  private codeRun: "none" | "present" | "older" = "none";
  /** Whether the last `run` has come to its end. */
  private hasEnded = false;
  /** Whether a cold run has changed the result since the last `run`. */
  private isCorrected = false;
  private coldRun?: BackgroundWork<void>;
  private installed: InstalledFiles;
  /** The digests of the packages that on-demand files import, by their entries. */
  private readonly packageDigests = new Map<string, string>();
  private readonly pool: WorkerPool;
  private readonly cache: VoteCache;
  private readonly coldOutcomes?: ColdOutcomes;
  /** Finds what an LF matches in a row. */
  private readonly tracer: GuestCaller;

  constructor(
    private readonly context: RunnerContext,
    private readonly language: GuestLanguage,
    private readonly limits: Limits = limitsOfMachine(context.memory, context.cores),
  ) {
    const { isLive, isSample, onlyDefines, timeout: seconds } = context;
    this.pool = new WorkerPool(context, language, limits);
    this.installed = new InstalledFiles(language);
    this.cache = new VoteCache(context);
    if ((isLive || this.cache.disk) && !isSample && !onlyDefines)
      this.coldOutcomes = new ColdOutcomes(context, language, this.cache);
    const options = { mayUseNetwork: false, traces: true, seconds };
    this.tracer = new GuestCaller(context, language, (name) => this.callableLfs().get(name), options, limits.megabytes);
  }

  async run({ files, unsaved }: RunRequest, job: Job): Promise<void> {
    const { context, pool } = this;
    [this.hasEnded, this.isCorrected] = [false, false];
    this.cache.postpone();
    if (!isDeepStrictEqual(files, [...this.files.keys()])) this.noteChange();
    // A package may keep what it read for a file that is gone, and nothing would follow that any more.
    if (this.all.some(({ path, reads }) => reads.files.length > 0 && !files.includes(path))) pool.stopUsed();
    this.files = new Map(
      files.map((path) => [path, this.files.get(path) ?? new LfFile(context, path, this.installed)]),
    );
    // Every run evaluates the files anew, so that no state of an earlier run is in them.
    for (const worker of pool.living) worker.loaded.clear();
    this.forgetIfDiskChanged();
    if (this.all.some(({ lacksEncoder }) => lacksEncoder)) await this.forgetIfEncoderHasCome(job);
    await this.compile(unsaved);
    this.forgetIfSideEffectsChanged();

    const isCold = this.codeRun !== "older" && !this.isConfirmed && !context.isSample;
    if (this.codeRun === "none" && files.length > 0) this.codeRun = "present";
    await this.vote(this.all, pool, isCold, job);
    this.isConfirmed ||= isCold;
    this.hasEnded = true;
    if (!context.isLive) pool.stop();
    this.writeSoon();
  }

  async confirm(job: Job): Promise<boolean> {
    if (this.hasEnded && !this.isConfirmed && !this.pool.isClosed) {
      this.coldRun ??= new BackgroundWork("", (own) => this.runCold(own));
      const { coldRun } = this;
      await coldRun.result(job).catch((error: unknown) => {
        if (job.signal?.aborted) throw error;
        if (coldRun !== this.coldRun) return;
        this.coldRun = undefined;
        throw error;
      });
    }
    return this.isCorrected;
  }

  renew(): void {
    if (this.files.size === 0) return;
    this.coldOutcomes?.forgetVarying();
    this.isConfirmed = false;
    this.codeRun = "older";
  }

  result(): RunResult {
    const counted = countedLfs(this.all);
    const results = this.all.map((file) =>
      this.context.onlyDefines ? file.definitions(counted, this.packageDigests) : file.result(counted),
    );
    return {
      lfs: withUnlistedUnused(
        results.flatMap(({ lfs }) => lfs),
        counted,
      ),
      problems: results.flatMap(({ problems }) => problems),
    };
  }

  /** Nothing is shown if the traced LF comes to another vote than in the real run. */
  async matches(name: string, row: number, vote: LfAnswer): Promise<TextRange[]> {
    const result = await this.tracer.call(name, this.context.rows.at(row));
    return "vote" in result && String(result.vote) === String(vote) ? result.spans : [];
  }

  caller(options: CallOptions): Caller {
    const found = this.callableLfs();
    return new GuestCaller(this.context, this.language, (name) => found.get(name), options, this.limits.megabytes);
  }

  inputFiles(): string[] {
    return this.all.flatMap(({ compilation, reads }) => [...(compilation?.sources.keys() ?? []), ...reads.files]);
  }

  changedOnDisk(checksAll = false): boolean {
    return (
      this.installed.changed(checksAll) ||
      this.all.some(
        ({ compilation, reads }) =>
          reads.changed() || compilation?.inputs.changed() || compilation?.packageInputs.changed(),
      )
    );
  }

  statefulLfs(): string[] {
    return [...countedLfs(this.all)].flatMap(({ name, remembers }) => (remembers ? name : []));
  }

  filesWithSlices(): string[] {
    return this.all.flatMap(({ path, hasSlices }) => (hasSlices ? path : []));
  }

  close(): void {
    this.stopColdRun();
    this.language.close?.();
    this.tracer.close();
    this.pool.close();
    this.cache.flush();
  }

  private get all(): LfFile[] {
    return [...this.files.values()];
  }

  /** Compiles the files that have changed, and starts the first worker meanwhile. */
  private async compile(unsaved: ReadonlyMap<string, string>): Promise<void> {
    const outdated = this.all.filter((file) => file.needsCompiling(unsaved));
    if (outdated.length === 0) return;
    // A keystroke stops the cold run, to get the cores at once. A save changes no text, and lets it go on.
    const isTyped = ([file, text]: [string, string]): boolean => (unsaved.get(file) ?? text) !== text;
    if (outdated.some(({ compilation }) => [...(compilation?.sources ?? [])].some(isTyped))) this.stopColdRun();
    if ((await this.language.canLaunch()) && !this.pool.isClosed) this.pool.start(FIRST_SLOT);
    await Promise.all(
      outdated.map(async (file) => {
        if (file.takeCompilation(await this.language.compile(file.path, unsaved))) this.noteChange();
      }),
    );
  }

  /** Loads the files, and runs the LFs that have no outcome. Only cold runs read and fill the cache. */
  private async vote(files: LfFile[], pool: WorkerPool, isCold: boolean, job: Job): Promise<void> {
    const { installed } = this;
    const { context } = pool;
    const cache = isCold ? this.coldOutcomes : undefined;
    // Packages are stamped before a worker can import them.
    for (const entry of cache ? files.flatMap(({ compilation }) => compilation?.packageInputs.files ?? []) : [])
      await installed.follow(entry);
    const before = pool.firstMegabytes;
    const wantsExternals = cache !== undefined || context.onlyDefines;
    await loadInOrder(pool, FIRST_SLOT, { files, isNeeded: (file) => !file.isDefined, wantsExternals }, job);
    if (pool.firstMegabytes > before + MODEL_MEGABYTES) pool.size = undefined;
    if (context.onlyDefines) {
      for (const entry of files.flatMap(({ externals }) => Object.values(externals?.packages ?? {})))
        this.packageDigests.set(entry, await installed.digestOf(entry, context.cache));
      for (const file of files.filter(({ lfs }) => lfs.some(({ mayUseMeaning }) => mayUseMeaning)))
        file.encoder = await fingerprintOfEncoder(context, job);
      return;
    }

    const counted = countedLfs(files);
    await cache?.restore(files, counted, installed, job);
    await new Scheduler(pool, files, counted, isCold, job).run();
    // Workers that were killed for a cancelled run look like code that crashed.
    if (pool !== this.pool) job.signal?.throwIfAborted();
    cache?.keep(files, counted, installed);
  }

  private async runCold(job: Job): Promise<void> {
    // What the LFs print is in the log already.
    const pool = new WorkerPool({ ...this.context, isLive: false, log: () => {} }, this.language, this.limits);
    const copies = this.all.map((file) => file.coldCopy());
    job.signal?.addEventListener("abort", () => pool.close());
    await this.vote(copies, pool, true, job).finally(() => pool.close());
    job.signal?.throwIfAborted();

    const guessed = this.result();
    if (this.all.map((file, at) => file.adopt(copies[at])).includes(true)) {
      this.pool.stopUsed();
      this.tracer.restart();
    }
    this.isCorrected ||= !isDeepStrictEqual(guessed, this.result());
    [this.isConfirmed, this.coldRun] = [true, undefined];
    this.writeSoon();
  }

  private stopColdRun(): void {
    const { coldRun } = this;
    this.coldRun = undefined;
    coldRun?.cancel();
  }

  /** Call this for any change to what the votes depend on. */
  private noteChange(): void {
    this.stopColdRun();
    this.isConfirmed = false;
    if (this.codeRun === "present") this.codeRun = "older";
  }

  private writeSoon(): void {
    this.cache.writeSoon(this.all.every(({ compilation }) => compilation?.unsaved.size === 0));
  }

  /** A package keeps what it has read, and may have read it for several LF files: so all that use one start afresh. */
  private forgetIfDiskChanged(): void {
    const isReinstalled =
      this.installed.isOutdated || this.all.some(({ compilation }) => compilation?.packageInputs.changed());
    const outdated = this.all.filter(
      ({ reads, compilation, program, failure }) =>
        reads.changed() ||
        // What it failed to load may have been installed since.
        (program && failure && compilation?.inputs.changed()),
    );
    if (!isReinstalled && outdated.length === 0) return;
    this.noteChange();
    this.tracer.restart();
    this.pool.stop();
    const forgotten = this.all.filter(
      (file) => isReinstalled || outdated.includes(file) || file.program?.importsPackages,
    );
    for (const file of forgotten) file.forgetOutcomes();
    // The cache knows files by their contents, but code that varies may have read a file's times or a link's target.
    this.coldOutcomes?.forgetVarying();
    if (isReinstalled) {
      this.packageRevision++;
      this.installed = new InstalledFiles(this.language);
      for (const file of this.all) file.installed = this.installed;
      this.coldOutcomes?.forgetAll();
    }
    // Nothing is left of an earlier run, so this one needs no confirming.
    if (forgotten.length === this.all.length) this.codeRun = "none";
  }

  private async forgetIfEncoderHasCome(job: Job): Promise<void> {
    if (!(await fingerprintOfEncoder(this.context, job))) return;
    this.noteChange();
    for (const file of this.all) if (file.lacksEncoder) file.forgetOutcomes();
    this.coldOutcomes?.forgetAll();
  }

  /** Code that changes globals or packages can change any LF's votes, and its effects outlast it. */
  private forgetIfSideEffectsChanged(): void {
    const sideEffects = this.all.flatMap((file) => file.sideEffects ?? []).join();
    if (sideEffects === this.sideEffects) return;
    this.sideEffects = sideEffects;
    this.pool.stopUsed();
    for (const file of this.all) file.forgetOutcomes();
  }

  /** Gives the LFs by name. Of two with one name, it takes the one that an applier is given, or else the first. */
  private callableLfs(): Map<string, CallableLf> {
    const counted = countedLfs(this.all);
    const found = new Map<string, CallableLf>();
    for (const file of this.all.filter(({ isDefined }) => isDefined)) {
      const runnable = file.runnable(this.context.timeout);
      for (const lf of file.lfs.filter((each) => counted.has(each) && !each.isBroken))
        if (runnable && (!found.has(lf.name) || (lf.listedAt && !found.get(lf.name)?.lf.listedAt)))
          found.set(lf.name, { ...runnable, lf });
    }
    return found;
  }
}

/** An LF that several files export counts once: as an applier is given it, or else as its own file gives it. */
function countedLfs(files: LfFile[]): Set<Lf> {
  const byOrigin = new Map<string, { lf: Lf; rank: number }>();
  for (const file of files)
    for (const lf of file.lfs) {
      // "Unused" counts in its favour: a script whose list leaves the LF out overrules a module that only defines it.
      const rank =
        (lf.listedAt ? 8 : 0) +
        (lf.isBroken ? 0 : 4) +
        (lf.isUnused ? 2 : 0) +
        Number(lf.location.file === file.start.file);
      if (rank > (byOrigin.get(lf.origin)?.rank ?? -1)) byOrigin.set(lf.origin, { lf, rank });
    }
  return new Set([...byOrigin.values()].map(({ lf }) => lf));
}

/** If an applier's list takes some LFs from a file, that file's other LFs are unused. */
function withUnlistedUnused(lfs: LfRun[], counted: Set<Lf>): LfRun[] {
  const listedFiles = new Set<string | undefined>(
    [...counted].flatMap(({ listedAt, location }) => (listedAt ? location.file : [])),
  );
  return lfs.map((lf) => (!lf.listedAt && listedFiles.has(lf.location?.file) ? { ...lf, isUnused: true } : lf));
}
