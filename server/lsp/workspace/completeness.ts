import { blocksLabels, describeLocation, type Problem, type Snapshot } from "../../../engine/index.ts";

/** Why a snapshot's figures are not those of all the LFs as they now stand. */
export interface Incompleteness {
  state: "running" | "broken";
  /** Whether no LF has votes yet, so that any figure about the votes would be a false zero. */
  lacksVotes: boolean;
  message: string;
}

/** `isRunning` says that the snapshot is from the middle of a refresh. Gives nothing where the figures are whole. */
export function incompletenessOf({ lfs, run }: Snapshot, isRunning: boolean): Incompleteness | undefined {
  const lacksVotes = !lfs.some(({ state }) => state === "fresh" || state === "stale");
  const blocking = run.problems.filter(blocksLabels);
  // An error of the last refresh may be the one that this refresh is about to clear.
  if (isRunning) {
    const message = lacksVotes ? "The LFs are running…" : "The LFs are running, so these figures may change.";
    return { state: "running", lacksVotes, message };
  }
  return blocking.length > 0 ? { state: "broken", lacksVotes, message: describe(blocking, lacksVotes) } : undefined;
}

function describe(blocking: Problem[], lacksVotes: boolean): string {
  if (blocking.some(({ code }) => code === "untrusted"))
    return "LFs that are code don't vote until you trust this workspace.";
  const [{ location }] = blocking;
  const error = location ? `the error at ${describeLocation(location)}` : "the error in Problems";
  return lacksVotes ? `No LF votes until ${error} is fixed.` : `Some votes are old or missing until ${error} is fixed.`;
}
