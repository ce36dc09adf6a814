import { increment } from "../../core/grouping.ts";
import type { Job } from "../../core/job.ts";
import { type Problem, problem } from "../../core/problem.ts";
import type { LfFile, Runnable } from "./lf-file.ts";
import { type LfWorker, MOST_CRASHES, type WorkResult } from "./lf-worker.ts";
import { describeCrash } from "./outcome.ts";
import type { WorkerPool } from "./pool.ts";

interface LoadOptions {
  files: LfFile[];
  isNeeded(file: LfFile): boolean;
  wantsExternals?: boolean;
}

/**
 * Evaluates the needed files in a slot's worker, and gives that worker unless no such file can be loaded. Files with
 * side effects are loaded along with any other, so that the worker is as it would be in a cold run.
 */
export async function loadInOrder(
  pool: WorkerPool,
  slot: number,
  { files, isNeeded, wantsExternals = false }: LoadOptions,
  job: Job,
): Promise<LfWorker | undefined> {
  const crashes = new Map<LfFile, number>();
  for (;;) {
    const wanted = files.filter((file) => file.program && !file.failure && (file.sideEffects || isNeeded(file)));
    if (!wanted.some(isNeeded)) return undefined;
    job.signal?.throwIfAborted();
    const worker = pool.start(slot);
    const missing = wanted.filter(({ path }) => !worker.loaded.has(path));
    if (!missing.some(isNeeded)) return worker;

    const [file] = missing;
    const runnable = file.runnable(pool.context.timeout) as Runnable;
    if (!file.isDefined) job.report?.({ message: `Loading ${file.start.file}` });
    const result = await worker.ask(
      { ...runnable.load, wantsExternals },
      { ...job, onInfluence: (each) => file.note(each) },
    );
    if (result.type === "cancelled") throw job.signal?.reason;
    if (result.type === "loaded") {
      if (!file.isDefined) file.define(runnable.program, result.definitions, result.externals);
      worker.loaded.set(file.path, runnable.program);
      continue;
    }
    if (result.type !== "crashed" || increment(crashes, file) === MOST_CRASHES)
      file.failure = failureOf(result, file, runnable);
  }
}

function failureOf(result: WorkResult, { start }: LfFile, { program, load }: Runnable): Problem {
  if (result.type === "failed") {
    const location = program.locate(program.anchor(result.thrown.frames)) ?? start;
    return problem("lf-error", `This file threw before its LFs could run: ${result.thrown.message}`, location);
  }
  if (result.type === "unanswered") return problem(result.code, `This file ${describeCrash(result)}`, start);
  if (result.type !== "stalled") return problem("lf-error", `This file ${describeCrash(result)}`, start);
  const message = `This file was stopped after ${result.seconds ?? load.seconds} s. Look for an endless loop outside its LFs.`;
  return problem("lf-timeout", message, program.locateStatement(result.row) ?? start);
}
