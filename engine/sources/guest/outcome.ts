import type { AnswerColumn } from "../../analysis/answers.ts";
import type { Likeness } from "../../analysis/meaning/likeness.ts";
import { NO_VOTES } from "../../analysis/votes.ts";
import type { ProblemCode, RowFailure } from "../../core/problem.ts";
import { type LfChange, type QuickFix, settleNotation } from "../../core/quick-fix.ts";
import { describeRow } from "../../data/rows.ts";
import type { RunnerContext } from "../lf-files/runner.ts";
import type { Anchor, GuestLanguage, Program } from "./language.ts";
import type { WorkResult } from "./lf-worker.ts";
import type { Applied } from "./partial-votes.ts";

/** What came of running one LF. It holds neither the LF's name nor its line, which edits may change. */
export interface Outcome {
  column: AnswerColumn;
  errors: number;
  wasStopped: boolean;
  secondsPerRow?: number;
  findings: Finding[];
  /** Its comparisons by meaning, each with the call that makes it. */
  comparisons?: (Omit<Likeness, "place"> & { anchor?: Anchor })[];
}

/** A problem of one LF. Its `message` follows the LF's name. */
type Finding = { code: ProblemCode; anchor?: Anchor; change?: LfChange; quickFixes?: QuickFix[] } & (
  | { message: string; failure?: undefined }
  | { message?: undefined; failure: RowFailure }
);

export function outcomeOfVotes(
  { column, faults, unstableRow, seconds, comparisons = [] }: Applied,
  program: Program,
  context: RunnerContext,
  { causesOfInstability }: GuestLanguage,
): Outcome {
  const findings: Finding[] = faults.map(({ code, message, frames, rows, firstRow, unclear }) => ({
    code,
    anchor: program.anchor(frames),
    change: code === "bad-vote" ? { kind: "correct-votes" } : undefined,
    quickFixes: unclear && settleNotation(unclear),
    ...(unclear
      ? { message: `reads a column that is unclear. ${message}` }
      : {
          failure: {
            kind: code === "bad-vote" ? code : "threw",
            rows,
            detail: `${asSentence(message)} One is ${describeRow(context.rows.at(firstRow))}.`,
          },
        }),
  }));
  if (unstableRow !== undefined)
    findings.push({
      code: "unstable",
      change: { kind: "drop-flag" },
      message:
        `answered differently when asked again about ${describeRow(context.rows.at(unstableRow))}. ` +
        `Look for ${causesOfInstability}.`,
    });
  const errors = faults.reduce((sum, { rows }) => sum + rows, 0);
  const secondsPerRow = seconds / Math.max(1, context.rows.length);
  const anchored = comparisons.map(({ frames, ...rest }) => ({ ...rest, anchor: program.anchor(frames) }));
  return {
    column,
    findings,
    errors,
    wasStopped: false,
    secondsPerRow,
    ...(anchored.length > 0 && { comparisons: anchored }),
  };
}

export function outcomeOfStop(result: WorkResult, context: RunnerContext): Outcome {
  const stopped = (code: ProblemCode, message: string): Outcome => ({
    column: NO_VOTES,
    errors: 1,
    wasStopped: true,
    findings: [{ code, message }],
  });
  if (result.type === "unanswered") return stopped(result.code, describeCrash(result));
  if (result.type !== "stalled") return stopped("lf-error", describeCrash(result));
  return stopped(
    "lf-timeout",
    `was stopped after ${context.timeout} s on ${result.row < 0 ? "one row" : describeRow(context.rows.at(result.row))}. ` +
      'Look for an endless loop or a runaway regular expression. If it is only slow, raise "timeout" in lflens.json.',
  );
}

export function asSentence(message: string): string {
  return message.replace(/(?<![.?!])$/, ".");
}

/** The text follows the name of an LF or a file. */
export function describeCrash(result: WorkResult): string {
  if (result.type === "unanswered") return `can't compare by meaning. ${asSentence(result.reason)}`;
  if (result.type === "overflowed")
    return (
      `was stopped when it took more than ${result.megabytes} MB of memory. ` +
      'Look for a list or a text that grows without end. If it needs that much, raise "memory" in lflens.json.'
    );
  const how = result.type === "crashed" ? ` (${result.how})` : "";
  return `ended the process that ran it${how}. It may have run out of memory.`;
}
