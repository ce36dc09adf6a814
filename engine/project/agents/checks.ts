import path from "node:path";
import type { Job } from "../../core/job.ts";
import { InputError } from "../../core/problem.ts";
import { isFile } from "../../data/files/data-path.ts";
import { runChecks } from "../checks/checks.ts";
import type { CheckReport } from "../checks/result.ts";
import { findDrift } from "../drift/drift.ts";
import type { AgentView } from "./agent-project.ts";

const UNMEASURED = "It can't be measured. If a new run doesn't mend that, ask the user to run \"lflens check\".";

/** The reason why a figure can't be measured may quote the test set, and so may the warnings. */
export async function runVisibleChecks({ snapshot }: AgentView, job: Job): Promise<Omit<CheckReport, "warnings">> {
  const { passed, checks } = await runChecks(snapshot, {}, job);
  const mayQuote = snapshot.config.test !== undefined;
  return {
    passed,
    checks: checks.map((check) => (mayQuote && check.value === null ? { ...check, finding: UNMEASURED } : check)),
  };
}

/**
 * Drift without its rows, words, cells and reasons. Those come from the input and from all of the corpus, and either may
 * repeat the test set.
 */
export async function driftOfFile({ snapshot, guard }: AgentView, file: string, job: Job) {
  const input = path.resolve(snapshot.root, file);
  if (guard.isPrivate(input) || !isFile(input))
    throw new InputError("Name a file inside the project that is not hidden, by its path from the project's folder.");
  if (await guard.findClosedFile([input], job))
    throw new InputError("This file is part of the project's data, or quotes a test row. Name a file of new rows.");
  const { drifted, input: rows, moved, notCompared } = await findDrift(snapshot, { input }, job);
  const figures = moved.filter(({ kind }) => kind !== "word" && kind !== "column");
  return {
    drifted,
    input: rows,
    moved: figures.map(({ kind, trait, corpus, input }) => ({ kind, trait, corpus, input })),
    movedWords: moved.filter(({ kind }) => kind === "word").length,
    movedColumns: [...new Set(moved.flatMap(({ kind, name }) => (kind === "column" ? (name ?? []) : [])))],
    notCompared: notCompared.map(({ kind, name }) => ({ kind, name })),
  };
}
