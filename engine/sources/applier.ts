import { sum } from "../analysis/math/arithmetic.ts";
import type { Job } from "../core/job.ts";
import { allFinished } from "../core/job.ts";
import { type Problem, problem } from "../core/problem.ts";
import { compareNames } from "../core/wording.ts";
import { relativePath } from "../storage/files.ts";
import { sourceKinds } from "./index.ts";
import { joinResults } from "./join-results.ts";
import { languageOf } from "./languages.ts";
import type { Confirmation, TextRange } from "./lf-files/runner.ts";
import type { LfRun, RunResult, SliceRun } from "./result.ts";
import { type Slicer, sliceOnce } from "./slicer.ts";
import type {
  Asked,
  AskRequest,
  Quote,
  Source,
  SourceContext,
  SourceData,
  SourceKind,
  SourceRequest,
} from "./source.ts";

/** Runs a project's sources, and lists all their LFs as one. Every vote reaches the vote matrix through here. */
export class LfApplier {
  private readonly sources: { kind: SourceKind; source: Source }[];
  private request?: SourceRequest;
  private isRunning = false;
  /** Whether the LF files have run, in the run in progress. Other sources may still be at work. */
  hasRunCode = false;

  /** `isWanted` leaves out the kinds that can't run on these rows, or need not. Without a `slicer`, no slice runs. */
  constructor(
    readonly context: SourceContext,
    isWanted: (kind: SourceKind) => boolean = () => true,
    private readonly slicer?: Slicer,
  ) {
    this.sources = sourceKinds.filter(isWanted).map((kind) => ({ kind, source: kind.create(context) }));
  }

  /** The sources run side by side, so that a slow one doesn't hold up another's figures. */
  async run(request: SourceRequest, job: Job): Promise<void> {
    this.request = request;
    this.isRunning = true;
    this.hasRunCode = false;
    const runs = this.sources.map(({ source }) => source.run(request, job));
    const ofCode = allFinished(runs.filter((_, at) => this.sources[at].kind.dependsOn === "code")).then(() => {
      this.hasRunCode = true;
    });
    await allFinished([...runs, ofCode, this.runSlices(request, ofCode, job)]).finally(() => {
      this.isRunning = false;
    });
  }

  /** Loading the LF files shows which of them have slices. Those that had some before need not wait for that. */
  private async runSlices(request: SourceRequest, ofCode: Promise<void>, job: Job): Promise<void> {
    if (!this.slicer) return;
    const before = this.withSliceFiles(request);
    await allFinished([this.slicer.run(before, job), ofCode]);
    const now = this.withSliceFiles(request);
    if (String(now.files) !== String(before.files)) await this.slicer.run(now, job);
  }

  private withSliceFiles(request: SourceRequest): SourceRequest {
    const withSlices = new Set(this.all.flatMap((source) => source.filesWithSlices?.() ?? []));
    return { ...request, files: request.files.filter((file) => withSlices.has(file)) };
  }

  /** What is known now, also in the middle of a run. With `ofCode`, as if the LF files were another version. */
  result(ofCode: RunResult = this.resultOfCode()): RunResult {
    const run = this.resultOfLfs(ofCode);
    if (!this.slicer) return run;
    const { slices, problems } = this.slicer.result(run.problems);
    return { ...run, slices, problems: [...run.problems, ...problems] };
  }

  private resultOfLfs(ofCode: RunResult): RunResult {
    const others = this.sources.flatMap(({ kind, source }) => (kind.dependsOn === "code" ? [] : { kind, source }));
    const run = joinResults([
      { run: ofCode },
      ...others.map(({ kind, source }) => ({ origin: kind.name, run: source.result() })),
    ]);
    if (!this.request || run.lfs.length > 0 || run.problems.length > 0) return run;
    const { config, locate } = this.request;
    const message = `There are no LFs yet. Write one in a file that matches ${JSON.stringify(config.lfs)}.`;
    return { ...run, problems: [problem("no-lfs", message, locate("lfs"))] };
  }

  /** The part of the result that comes from LF files. */
  resultOfCode(): RunResult {
    const results = this.sources.flatMap(({ kind, source }) => (kind.dependsOn === "code" ? source.result() : []));
    return {
      lfs: results.flatMap(({ lfs }) => lfs).sort(byPlace),
      problems: [...this.filesNotRun(), ...results.flatMap(({ problems }) => problems)],
      dependencies: results.flatMap(({ dependencies = [] }) => dependencies),
    };
  }

  /** Runs the same code on other rows, such as the test set's, in workers of their own. */
  async runOn(dataset: SourceData, request: SourceRequest, job: Job): Promise<LfRun[]> {
    const context = { ...contextOn(this.context, dataset), isLive: false };
    const others = new LfApplier(context, ({ dependsOn }) => dependsOn !== "gold");
    try {
      await others.run(request, job);
      return others.result().lfs;
    } finally {
      others.close();
    }
  }

  /** Gives a function that runs the present slices on other rows. */
  sliceRunner(request: SourceRequest): (dataset: SourceData, job: Job) => Promise<SliceRun[]> {
    const own = this.withSliceFiles(request);
    return (dataset, job) => sliceOnce(contextOn(this.context, dataset), own, job);
  }

  /** Whether the votes are those of a cold run, and rest on no guess at what an edit has left alone. */
  get isConfirmed(): boolean {
    return this.confirmations.every(({ isConfirmed }) => isConfirmed);
  }

  /** Checks the last run against a cold one. Gives true as soon as any source's result has changed; then run again. */
  confirm(job: Job): Promise<boolean> {
    return new Promise((resolve, reject) => {
      const all = this.confirmations.map(async (each) => (await each.confirm(job)) && resolve(true));
      Promise.all(all).then(() => resolve(false), reject);
    });
  }

  renewConfirmation(): void {
    for (const each of this.confirmations) each.renew();
  }

  quotes(request: AskRequest): Quote[] {
    return this.all.flatMap((source) => source.quotes?.(request) ?? []);
  }

  async ask(request: AskRequest, job: Job): Promise<Asked> {
    const asked = await Promise.all(this.all.flatMap((source) => source.ask?.(request, job) ?? []));
    return {
      answered: sum(asked.map(({ answered }) => answered)),
      problems: asked.flatMap(({ problems }) => problems),
    };
  }

  async matches(lf: string, row: number, vote: number): Promise<TextRange[]> {
    return (await Promise.all(this.all.map((source) => source.matches?.(lf, row, vote) ?? []))).flat();
  }

  get revision(): number {
    return sum(this.all.map((source) => source.revision?.() ?? 0));
  }

  statefulLfs(): string[] {
    return this.all.flatMap((source) => source.statefulLfs?.() ?? []);
  }

  inputFiles(): string[] {
    return [...new Set([...(this.request?.files ?? []), ...this.all.flatMap((source) => source.inputFiles?.() ?? [])])];
  }

  /** Whether the votes may depend on the file. In the middle of a run, any file of code may turn out to be imported. */
  mayUse(file: string): boolean {
    return this.inputFiles().includes(file) || (this.isRunning && languageOf(file) !== undefined);
  }

  changedOnDisk(checksAll = false): boolean {
    return this.all.some((source) => source.changedOnDisk?.(checksAll));
  }

  close(): void {
    for (const source of this.all) source.close?.();
  }

  private get all(): Source[] {
    return [...this.sources.map(({ source }) => source), ...(this.slicer ? [this.slicer] : [])];
  }

  private get confirmations(): Confirmation[] {
    return this.all.flatMap(({ confirmations = [] }) => confirmations);
  }

  private filesNotRun(): Problem[] {
    const { root, trusted } = this.context;
    return (this.request?.files ?? []).flatMap((file) => {
      const [language, location] = [languageOf(file), { file: relativePath(root, file), line: 1 }];
      if (!language)
        return problem(
          "lf-error",
          'LF files are .ts, .js, .py, .ipynb or .lfr. Leave this file out of "lfs" in lflens.json.',
          location,
        );
      if (trusted || !language.needsTrust) return [];
      return problem(
        "untrusted",
        "These LFs are code, and this workspace is not trusted, so they don't run. Trust it to see their figures.",
        location,
      );
    });
  }
}

/** The same context on other rows, such as a sample or the test set. What users' code prints there is dropped. */
export function contextOn(context: SourceContext, dataset: SourceData = context.dataset): SourceContext {
  return { ...context, dataset, rows: dataset.rows, log: () => {}, explain: () => {} };
}

/** By file and line. LFs that a Python script hands to an applier come first, in the order of that list. */
function byPlace(first: LfRun, second: LfRun): number {
  const [a, b] = [first, second].map(({ listedAt, location }) => ({
    file: listedAt?.file ?? location?.file ?? "",
    place: listedAt ? [0, listedAt.index] : [1 + (location?.cell ?? 0), location?.line ?? 0],
  }));
  return compareNames(a.file, b.file) || a.place[0] - b.place[0] || a.place[1] - b.place[1];
}
