import type { Job } from "../../core/job.ts";
import { dataWarnings, requireEveryLf, requireNoBrokenLf, type Snapshot } from "../snapshot.ts";
import { checkModel } from "./model-checks.ts";
import type { CheckReport } from "./result.ts";
import { checkVotes } from "./vote-checks.ts";

export interface CheckOptions {
  /** In place of `checks.baseline`: a run's number, or an exported model's folder, absolute or from the project's. */
  baseline?: number | string;
}

/** Tests a project against the "checks" in its config. A figure that can't be measured fails its check. */
export async function runChecks(snapshot: Snapshot, options: CheckOptions, job: Job): Promise<CheckReport> {
  requireNoBrokenLf(snapshot);
  const { baseline = snapshot.config.checks.baseline } = options;
  const ofModel = await checkModel(snapshot, { ...snapshot.config.checks, baseline }, job);
  // An end model can learn from gold alone.
  if (ofModel.length === 0) requireEveryLf(snapshot);
  const checks = [...checkVotes(snapshot), ...ofModel];
  return { passed: checks.every(({ passed }) => passed), checks, warnings: dataWarnings(snapshot) };
}
