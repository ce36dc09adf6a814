import type { Dependency } from "./dependency.ts";
import { describeLocation, type Location } from "./location.ts";
import type { QuickFix } from "./quick-fix.ts";
import { counted, quoted } from "./wording.ts";

/** Every kind of problem, by its code. An error stops exports and training; the rest only inform. */
export const severities = {
  "lf-error": "error",
  "lf-timeout": "error",
  "bad-vote": "error",
  "no-encoder": "error",
  untrusted: "warning",
  "never-votes": "warning",
  "worse-than-chance": "warning",
  duplicate: "warning",
  "one-class": "warning",
  "undescribed-class": "warning",
  "wrong-balance": "warning",
  unstable: "warning",
  "not-exported": "warning",
  "no-lfs": "warning",
  "broken-slice": "warning",
  "duplicate-id": "warning",
  "unmatched-gold": "warning",
  "shifted-spans": "warning",
  "assumed-relation": "warning",
  "assumed-export": "warning",
  "broken-gold": "warning",
  "unmerged-gold": "warning",
  "unused-agent-label": "warning",
  "unreadable-picture": "warning",
  "no-image-encoder": "warning",
  "skipped-lines": "warning",
  "unread-document": "warning",
  "lost-text": "warning",
  "assumed-encoding": "warning",
  "joined-lines": "warning",
  "text-among-numbers": "warning",
  "text-among-dates": "warning",
  "unknown-lf": "warning",
  "not-separable": "warning",
  unanswered: "warning",
  "unreadable-reply": "warning",
  "budget-spent": "warning",
  "outdated-rows": "warning",
  "other-language": "warning",
  dependent: "hint",
  slow: "hint",
} as const;

export type ProblemCode = keyof typeof severities;

/** Something the user should know that doesn't stop the figures. */
export interface Problem {
  code: ProblemCode;
  severity: (typeof severities)[ProblemCode];
  message: string;
  location?: Location;
  /** The names of the LFs that it is about. */
  lfs: string[];
  /** The dependency that a hint proposes to declare. */
  dependency?: Dependency<string>;
  quickFixes: QuickFix[];
  /** Set where an LF has failed on some rows, so that the counts from several parts of a corpus can be added up. */
  failure?: RowFailure;
}

export interface RowFailure {
  kind: "bad-vote" | "threw";
  rows: number;
  /** What went wrong, and on which row first. */
  detail: string;
}

export function describeFailure(lf: string, { kind, rows, detail }: RowFailure): string {
  return `${quoted(lf)} ${kind === "threw" ? "threw" : "gave no valid vote"} on ${counted(rows, "row")}: ${detail}`;
}

export function problem(
  code: ProblemCode,
  message: string,
  location?: Location,
  lfs: string[] = [],
  quickFixes: QuickFix[] = [],
): Problem {
  return { code, severity: severities[code], message, location, lfs, quickFixes };
}

export function describeProblem({ location, message }: Pick<Problem, "location" | "message">): string {
  return location ? `${describeLocation(location)}: ${message}` : message;
}

/** The keys of lflens.json that say how data files are read. */
export type ReadingKey = "encoding" | "format" | "quote" | "columns";

/** Bad config, data or usage: the work can't go on until the user changes something. */
export class InputError extends Error {
  constructor(
    readonly reason: string,
    readonly location?: Location,
    /** The key that would let the file be read. Before there is a config, front ends ask for it. */
    readonly fixedBy?: ReadingKey,
  ) {
    super(describeProblem({ location, message: reason }));
  }
}

/** Labels were asked for while some LFs can't vote. */
export class BrokenLfsError extends Error {
  constructor(readonly problems: Problem[]) {
    super("Some LFs can't vote, and labels from the rest would be silently wrong. Fix them first.");
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
