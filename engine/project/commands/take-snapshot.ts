import type { Job } from "../../core/job.ts";
import type { Problem } from "../../core/problem.ts";
import type { Project } from "../project.ts";
import { requireAskable, type Snapshot } from "../snapshot.ts";

/**
 * The project as its files are now, with which every command starts. It runs the scripts whose rows are out of date,
 * and then the LFs. `ask` then runs the on-demand ones, through `askOnDemand`.
 */
export async function takeSnapshot(project: Project, job: Job, ask?: () => Promise<Problem[]>): Promise<Snapshot> {
  await project.loadRows(job);
  // After an edit, old sources would guess which LFs it affects. New ones run them all, as a cold run does.
  if (project.checkDisk(true)) project.forgetVotes();
  const snapshot = await project.refresh(job);
  if (!ask) return snapshot;
  requireAskable(snapshot);
  const failures = await ask();
  const answered = await project.refresh(job);
  return { ...answered, problems: [...failures, ...answered.problems] };
}
