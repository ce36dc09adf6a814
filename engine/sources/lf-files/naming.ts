import type { AnyClue } from "../../analysis/suggestions/clue.ts";
import { namesPictures } from "../../core/picture-names.ts";

const MOST_WORDS = 4;

/**
 * Returns the words for a new LF's name, such as "says", "free". The first is always ours, so that no name is a
 * reserved word or starts with a digit.
 */
export function wordsForName(clue: AnyClue): string[] {
  const [verb, subject] = verbAndSubject(clue);
  const place =
    clue.ofPair && clue.kind !== "threshold" && clue.kind !== "value" ? [clue.column.split(/[._(]/)[0]] : [];
  const words = subject.toLowerCase().match(/[\p{L}\p{M}\p{Nd}]{1,20}/gu) ?? [];
  return [...place, verb, ...words.slice(0, MOST_WORDS)];
}

/** A picture's file name without its folder and ending, or the start of its digest. */
function stemOf(picture: string): string {
  return /([^/\\]*)\.\w+$/.exec(picture)?.[1] ?? picture.slice(0, 6);
}

function verbAndSubject(clue: AnyClue): [string, string] {
  if (clue.kind === "words") return ["says", clue.words];
  if (clue.kind === "like") return ["like", namesPictures([clue.phrase]) ? stemOf(clue.phrase) : clue.phrase];
  if (clue.kind === "pattern") return ["matches", clue.source.replace(/\\[pP]\{.*?\}|\\./g, " ")];
  if (clue.kind === "threshold") return [clue.comparison === "<" ? "low" : "high", clue.column];
  return ["has", `${clue.column} ${clue.value}`];
}
