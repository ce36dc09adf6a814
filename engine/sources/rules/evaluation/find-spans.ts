// Finds the spans of a rule in one text.
import { answerOfSpans } from "../../lf-files/answer-column.ts";
import { findAfterCues } from "../../spans/after-cue.ts";
import { codePointCounter } from "../../spans/code-points.ts";
import { patternFinder } from "../../spans/pattern.ts";
import type { Found } from "../../spans/tokens.ts";
import type { CheckedSearch } from "../checks/checked.ts";

/** Making the finder may take long, since it indexes the names. */
export function finderOf(search: CheckedSearch): (text: string) => Found[] {
  if (search.kind === "pattern") return patternFinder(search.pattern);
  const dictionary = search.list.dictionary();
  if (search.kind === "names") return (text) => dictionary.find(text);
  return (text) => findAfterCues(text, dictionary, search.words);
}

/** Gives the start, the end and the type of each span, one after another, in order and in code points. */
export function inCodePoints(text: string, found: Found[]): number[] {
  if (found.length === 0) return [];
  const pointOf = codePointCounter(text);
  return answerOfSpans(found.map(([start, end, type]) => [pointOf(start), pointOf(end), type])) as number[];
}
