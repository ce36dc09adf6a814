import path from "node:path";
import { isAsking, Project, type Snapshot, takeSnapshot } from "../../engine/index.ts";
import { type AskOptions, askUntilInterrupted } from "./asking.ts";
import { frontEnd } from "./front-end.ts";
import { job, tell } from "./terminal.ts";

export function openProject(dir: string): Project {
  return new Project(path.resolve(dir), {
    trusted: true,
    isLive: false,
    log: frontEnd.log,
    explain: tell,
  });
}

/** Runs the project's LFs once, and the on-demand ones too if the options say so. */
export async function snapshotOf(dir: string, options: AskOptions = {}): Promise<Snapshot> {
  const project = openProject(dir);
  try {
    return await takeSnapshot(
      project,
      job,
      isAsking(options) ? () => askUntilInterrupted(project, options) : undefined,
    );
  } finally {
    project.close();
  }
}
