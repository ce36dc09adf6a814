// Lists the tests in a checked condition, and the columns that they read.
import type { CheckedCondition, Query, Subject } from "./checked.ts";

export type LeafTest = Exclude<CheckedCondition, { part: unknown } | { parts: unknown }>;

/** The columns that make a row a pair. */
export const PAIR_KEYS = ["text", "a", "b"];

export function leavesOf(condition: CheckedCondition): LeafTest[] {
  if ("parts" in condition) return condition.parts.flatMap(leavesOf);
  return "part" in condition ? leavesOf(condition.part) : [condition];
}

/** Returns the keys of the columns that a query reads. */
export function columnsOfQuery({ condition, search }: Query): string[] {
  return [...columnsReadBy(condition), ...(search ? ["text"] : [])];
}

function columnsReadBy(condition: CheckedCondition): string[] {
  if ("parts" in condition) return condition.parts.flatMap(columnsReadBy);
  if ("part" in condition) return [...(condition.kind === "not" ? [] : PAIR_KEYS), ...columnsReadBy(condition.part)];
  if (condition.kind === "marked") return [];
  if (!("subject" in condition)) return PAIR_KEYS;
  return subjectsOf(condition).flatMap(keysInSubject);
}

export function subjectsOf(test: Extract<LeafTest, { subject: unknown }>): Subject[] {
  return test.kind === "compare" ? [test.subject, test.other] : [test.subject];
}

function keysInSubject(subject: Subject): string[] {
  if (subject.kind === "call") return subject.operands.flatMap(keysInSubject);
  return subject.kind === "column" ? [subject.key] : subject.kind === "pair" ? PAIR_KEYS : [];
}
