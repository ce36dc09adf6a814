import { type AnyClue, describeClue, type TextClue } from "../../analysis/suggestions/clue.ts";
import { InputError } from "../../core/problem.ts";

/** Throws an InputError for a clue that marks no stretch of the text. */
export function requireSpanClue(clue: AnyClue): asserts clue is TextClue {
  if ((clue.kind !== "words" && clue.kind !== "pattern") || clue.column !== "text" || clue.ofPair)
    throw new InputError(
      `An LF of spans can't say "${describeClue(clue)}", since that marks no part of the text. Search the text for words or a pattern.`,
    );
}
