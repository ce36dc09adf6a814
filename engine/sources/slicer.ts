// Slices are named subsets of the rows, written among the LFs. This is the one place where they run.

import type { AnswerSpace } from "../analysis/answers.ts";
import { allFinished, type Job } from "../core/job.ts";
import { describeLocation, type Location } from "../core/location.ts";
import { type Problem, type ProblemCode, problem } from "../core/problem.ts";
import { compareNames, quoted } from "../core/wording.ts";
import { languages } from "./languages.ts";
import type { Runner, RunRequest } from "./lf-files/runner.ts";
import { runFiles } from "./lf-files/source.ts";
import type { RunResult, SliceRun } from "./result.ts";
import type { Source, SourceContext } from "./source.ts";

/** The kinds of problem that would speak of an LF's votes. */
const BREAKAGES: ProblemCode[] = ["lf-error", "lf-timeout", "bad-vote", "not-separable"];

/**
 * Runs the slices of some LF files, with runners and workers of its own. The runners of LFs leave slices out, so no
 * slice can vote, share a variable with a running LF, or stop a label by failing.
 */
export class Slicer implements Source {
  readonly confirmations: Source["confirmations"];
  private readonly runners: { runner: Runner; files: RegExp }[];

  constructor(private readonly context: SourceContext) {
    // A slice says yes or no of a row, whatever the project's LFs answer.
    const answers: AnswerSpace = { ...context.answers, shape: "one" };
    this.runners = languages
      .filter(({ needsTrust }) => context.trusted || !needsTrust)
      .map(({ files, createRunner }) => ({ files, runner: createRunner({ ...context, answers, runsSlices: true }) }));
    this.confirmations = this.runners.flatMap(({ runner }) => runner.confirmation ?? []);
  }

  async run({ files, unsaved }: RunRequest, job: Job): Promise<void> {
    await allFinished(
      this.runners.map(({ runner, files: names }) =>
        runFiles(runner, { files: files.filter((file) => names.test(file)), unsaved }, this.context, job),
      ),
    );
  }

  /** It has no LFs. `known` are the problems that the LFs' runners have found in the same files. */
  result(known: Problem[] = []): RunResult & { slices: SliceRun[] } {
    const results = this.runners.map(({ runner }) => runner.result());
    const problems = results.flatMap((result) => result.problems);
    const ran = results.flatMap(({ lfs }) =>
      lfs.map(({ name, location, state, errors, column }): SliceRun => {
        return {
          name,
          state,
          errors,
          location: location as Location,
          items: column.rows,
        };
      }),
    );
    const slices = new Map<string, SliceRun>();
    for (const slice of [...ran, ...neverRun(ran, problems)].sort(byPlace)) {
      const first = slices.get(slice.name);
      if (!first) slices.set(slice.name, slice);
      else problems.push(nameClash(first, slice));
    }
    const keyOf = ({ location, message }: Problem): string => JSON.stringify([location, message]);
    const distinct = new Map(problems.map((each) => [keyOf(each), each]));
    for (const each of known) distinct.delete(keyOf(each));
    return { lfs: [], slices: [...slices.values()], problems: [...distinct.values()].map(asWarning) };
  }

  /** What has kept a slice from running on every row. `result` gives these as warnings. */
  errors(): Problem[] {
    return this.runners
      .flatMap(({ runner }) => runner.result().problems)
      .filter(({ severity }) => severity === "error");
  }

  inputFiles(): string[] {
    return this.runners.flatMap(({ runner }) => runner.inputFiles());
  }

  changedOnDisk(checksAll: boolean): boolean {
    return this.runners.some(({ runner }) => runner.changedOnDisk(checksAll));
  }

  close(): void {
    for (const { runner } of this.runners) runner.close();
  }
}

/** Runs the slices on other rows, such as the test set's. */
export async function sliceOnce(context: SourceContext, request: RunRequest, job: Job): Promise<SliceRun[]> {
  const slicer = new Slicer({ ...context, isLive: false });
  try {
    await slicer.run(request, job);
    return slicer.result().slices;
  } finally {
    slicer.close();
  }
}

/** A slice that has been broken from the start is named only by its problem, and must not go missing from a report. */
function neverRun(ran: SliceRun[], problems: Problem[]): SliceRun[] {
  const places = new Map(problems.flatMap(({ lfs, location }) => lfs.map((name) => [name, location])));
  for (const { name } of ran) places.delete(name);
  return [...places].flatMap(([name, location]) =>
    location ? { name, location, state: "stopped", errors: 1, items: new Uint32Array() } : [],
  );
}

function byPlace({ location: a }: SliceRun, { location: b }: SliceRun): number {
  return compareNames(a.file, b.file) || (a.cell ?? 0) - (b.cell ?? 0) || (a.line ?? 0) - (b.line ?? 0);
}

function nameClash(first: SliceRun, { name, location }: SliceRun): Problem {
  const message = `Two slices are named ${quoted(name)}: this one and ${describeLocation(first.location)}. Rename one.`;
  return problem("broken-slice", message, location);
}

/** A slice can't make a label wrong, so its errors stop nothing. An LF may have the same name, so none is named. */
function asWarning(found: Problem): Problem {
  const code = BREAKAGES.includes(found.code) ? "broken-slice" : found.code;
  return { ...found, code, severity: "warning", lfs: [] };
}
