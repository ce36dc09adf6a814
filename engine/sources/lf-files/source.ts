import type { Job } from "../../core/job.ts";
import type { LfRun, RunResult } from "../result.ts";
import type { Source, SourceContext, SourceKind } from "../source.ts";
import { highlightsOf } from "./highlights.ts";
import type { Language } from "./language.ts";
import type { Runner, RunRequest } from "./runner.ts";

/** The LF files of one language, which run as the user types. */
export function lfFiles(language: Language): SourceKind {
  return {
    name: language.name,
    dependsOn: "code",
    runs: "live",
    create: (context) => (language.createSource ?? sourceOfFiles)(language, context),
  };
}

function sourceOfFiles(language: Language, context: SourceContext): Source {
  if (language.needsTrust && !context.trusted)
    return { run: async () => {}, result: () => ({ lfs: [], problems: [] }) };
  return sourceOfRunner(language, language.createRunner(context), context);
}

export function sourceOfRunner(language: Language, runner: Runner, context: SourceContext): Source {
  /** The LFs as they were last given, with their answers. */
  let given: LfRun[] = [];
  return {
    // A rule's own text says whether it asks, so `onDemand` makes no difference to a file of rules.
    run: ({ files, onDemand, unsaved }, job) => {
      const own = files.filter(
        (file) => language.files.test(file) && !(language.needsTrust && onDemand.includes(file)),
      );
      return runFiles(runner, { files: own, unsaved }, context, job);
    },
    result() {
      const result = runner.result();
      given = result.lfs;
      return withVotesOnItems(result, context);
    },
    inputFiles: () => runner.inputFiles(),
    changedOnDisk: (checksAll) => runner.changedOnDisk(checksAll),
    revision: () => runner.confirmation?.packageRevision ?? 0,
    confirmations: runner.confirmation && [runner.confirmation],
    async matches(name, row, vote) {
      const lf = given.find((each) => each.name === name);
      return lf ? highlightsOf(runner, context, lf, row, vote) : [];
    },
    statefulLfs: () => runner.statefulLfs?.() ?? [],
    filesWithSlices: () => runner.filesWithSlices(),
    close: () => runner.close(),
  };
}

export async function runFiles(
  runner: Runner,
  request: RunRequest,
  { isLive }: SourceContext,
  job: Job,
): Promise<void> {
  await runner.run({ ...request, unsaved: new Map(request.unsaved) }, job);
  // An editor confirms the votes when the user pauses. A command has no later chance.
  if (!isLive) await runner.confirmation?.confirm(job);
}

/** Runners know nothing of tasks: they give each LF's answers. */
export function withVotesOnItems(run: RunResult, { task }: SourceContext): RunResult {
  return { ...run, lfs: run.lfs.map((lf) => ({ ...lf, column: task.votesOf(lf.column) })) };
}
