// What `check` gives. `check --json` prints it, and docs/checks.md promises its shape.
import { percent, quoted } from "../../core/wording.ts";
import type { Config } from "../config/schema.ts";

export type CheckName = Exclude<keyof Config["checks"], "baseline">;

export interface CheckResult {
  name: CheckName;
  /** Set where the check is of one slice. */
  slice?: string;
  /** The lowest value that passes or, for a fall, the highest. */
  bound: number;
  /** Null where it can't be measured, which fails the check. */
  value: number | null;
  passed: boolean;
  /** What was measured and, where the check fails, why. */
  finding: string;
}

export type Outcome = Pick<CheckResult, "value" | "passed" | "finding">;

export interface CheckReport {
  passed: boolean;
  checks: CheckResult[];
  warnings: string[];
}

export function unmeasured(reason: string): Outcome {
  return { value: null, passed: false, finding: reason };
}

export function describeCheck({ name, slice, bound, passed, finding }: CheckResult): string {
  const subject = slice === undefined ? name : `${name} ${quoted(slice)}`;
  const limit = name === "fall" || name === "sliceFall" ? `at most ${points(bound)}` : `at least ${percent(bound)}`;
  return `${passed ? "pass" : "FAIL"}  ${subject} ${limit}: ${finding}`;
}

export function points(difference: number): string {
  return `${(100 * difference).toFixed(1)} points`;
}
