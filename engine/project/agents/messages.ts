// Messages may quote rows and cells. Where the project has a test set, an agent gets only those that can't quote it.

import path from "node:path";
import type { Job } from "../../core/job.ts";
import type { Location } from "../../core/location.ts";
import { InputError, type Problem, type ProblemCode } from "../../core/problem.ts";
import { AGENT_LABELS_FILE } from "../../sources/agent-labels/file.ts";
import { STATE_FOLDER } from "../../storage/state-folder.ts";
import { CONFIG_FILE, readConfig } from "../config/config.ts";
import { findFiles } from "../config/find-files.ts";
import { RowsNotLoaded } from "../dataset/frames/read-frame.ts";
import { shareableMessage } from "../report/shareable-warnings.ts";
import { type Guarded, runApart } from "./run-apart.ts";

const ASK_THE_USER = 'The message is withheld, since it may quote a test row. Ask the user to run "lflens stats".';

/** Beside the kinds that the report shares, these quote no data. */
const ABOUT_THE_PROJECT = new Set<ProblemCode>([
  "no-encoder",
  "untrusted",
  "no-lfs",
  "not-separable",
  "outdated-rows",
  "other-language",
  "dependent",
  "slow",
]);
/** These quote a row that an LF ran on, or whatever its code has made of that. */
const FROM_RUNNING = new Set<ProblemCode>(["lf-error", "lf-timeout", "bad-vote", "unstable", "broken-slice"]);

export async function visibleProblems(guarded: Guarded, job: Job): Promise<Problem[]> {
  const { root, config, problems } = guarded.snapshot;
  if (config.test === undefined) return problems;
  const repeatable = problems.some(({ code }) => FROM_RUNNING.has(code)) ? await problemsOfCode(guarded, job) : [];
  const keyOf = ({ code, lfs, location }: Problem): string => JSON.stringify([code, lfs, location]);
  const byKey = new Map(repeatable.map((each) => [keyOf(each), each]));
  const testFiles = findFiles(root, config.test);
  return problems.map((each) => {
    if (ABOUT_THE_PROJECT.has(each.code)) return each;
    if (FROM_RUNNING.has(each.code)) return byKey.get(keyOf(each)) ?? { ...each, message: ASK_THE_USER };
    return { ...each, message: shareableMessage(each), location: outside(testFiles, root, each.location) };
  });
}

/** The problems of the saved LFs, as they are without the withheld rows. */
async function problemsOfCode(guarded: Guarded, job: Job): Promise<Problem[]> {
  const { snapshot, guard, code } = guarded;
  const filesRead = snapshot.codeFiles.filter((file) => !code.files.includes(file));
  if (guard.rows.length === 0 || (await guard.findClosedFile(filesRead, job))) return [];
  if (guard.withheldCount === 0) return snapshot.problems;
  return (await runApart(guarded, code, () => {}, job)).run.problems;
}

/** An error that points into a data file may quote it. One from reading the project is taken to, unless it points elsewhere. */
export async function visibleError(root: string, error: InputError, isFromReading: boolean): Promise<InputError> {
  const { file } = error.location ?? {};
  const isOurs = file === CONFIG_FILE || file === AGENT_LABELS_FILE || file?.startsWith(`${STATE_FOLDER}/runs`);
  if (isOurs || error instanceof RowsNotLoaded || (file === undefined && !isFromReading)) return error;
  const { config } = await readConfig(root).catch(() => ({ config: undefined }));
  if (config && config.test === undefined) return error;
  const location = outside(findFiles(root, config?.test), root, error.location);
  const what = error.location && !location ? "A file of the test set" : "The data";
  return new InputError(`${what} can't be used as it is. ${ASK_THE_USER}`, location);
}

/** The name of a test file may be the id of a row. */
function outside(testFiles: string[], root: string, location: Location | undefined): Location | undefined {
  return location && testFiles.includes(path.resolve(root, location.file)) ? undefined : location;
}
