import { setImmediate } from "node:timers/promises";
import type { Job } from "../../core/job.ts";
import { InputError } from "../../core/problem.ts";
import { contextOn, LfApplier } from "../../sources/applier.ts";
import type { RunResult } from "../../sources/result.ts";
import { Slicer } from "../../sources/slicer.ts";
import type { Code, SourceContext } from "../../sources/source.ts";
import { requestOf, type Snapshot } from "../snapshot.ts";
import type { TestGuard } from "./test-guard.ts";

/** A project at one moment, with what keeps its test set from an agent. */
export interface Guarded {
  snapshot: Snapshot;
  guard: TestGuard;
  context: SourceContext;
  /** The saved LF files. */
  code: Code;
}

/**
 * Runs LF files on the visible rows alone, in workers of their own, so that no message or print can quote another row.
 * It asks no paid LF, and keeps no votes.
 */
export async function runApart(
  { snapshot, guard, context }: Guarded,
  code: Code,
  log: (text: string) => void,
  job: Job,
): Promise<{ run: RunResult; filesRead: string[] }> {
  const { dataset } = snapshot;
  if (guard.rows.length === 0) throw new InputError("Every row is also in the test set, so no LF can be tried.");
  const { schema, pairing } = dataset;
  const visible = { rows: guard.rows, schema, pairing, columnVotes: [] };
  const own = { ...contextOn(context, visible), log, cache: undefined, isLive: false };
  const applier = new LfApplier(own, ({ dependsOn, runs }) => dependsOn === "code" && runs === "live", new Slicer(own));
  try {
    await applier.run(requestOf(snapshot, code), job);
    // What a worker printed comes by another pipe than its last reply, and may be read just after that.
    await setImmediate();
    const filesRead = applier.inputFiles().filter((file) => !code.unsaved.has(file));
    const run = applier.result();
    return { run: { ...run, problems: run.problems.filter(({ code }) => code !== "no-lfs") }, filesRead };
  } finally {
    applier.close();
  }
}
