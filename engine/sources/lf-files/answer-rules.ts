// Which answers a project takes, and what to say of the others. Python's worker has the same words.
import { type AnswerSpace, codeAgainst } from "../../analysis/answers.ts";

export const LIST_IN_SINGLE_LABEL =
  'For one of several classes, name them as a group in "classGroups". For several labels on a row, set "task": "multi-label"';

export const NEEDS_SPANS_TASK = 'Spans need "task": "spans" in lflens.json';

/** Finds a class that the codes vote both for and against. */
export function contradictedClass(space: AnswerSpace, codes: number[]): string | undefined {
  const given = new Set(codes);
  const index = codes.find((code) => code < space.classes.length && given.has(codeAgainst(space, code)));
  return index === undefined ? undefined : space.classes[index];
}
