// Splits text into words, word pairs and character n-grams. In scripts without spaces each character counts as a word,
// so word pairs stand in for real words. A dictionary segmenter would differ between versions of Node, and a saved
// model must read text the same way everywhere.
import { increment } from "../../core/grouping.ts";
import { UNSPACED } from "../../core/unspaced-scripts.ts";

const WORD = new RegExp(
  String.raw`[${UNSPACED}]\p{M}*|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}]){1,100}|[\p{S}!?%@#]`,
  "gu",
);

export function fold(text: string): string {
  return text.normalize("NFKC").toLowerCase();
}

export function wordsIn(folded: string): string[] {
  return folded.match(WORD) ?? [];
}

/** A text's words and symbols, in lower case. Saved models depend on this: a change needs a new run format. */
export function wordsOf(text: string): string[] {
  return wordsIn(fold(text));
}

/** How often each word, and each pair of neighbouring words, occurs. */
export function countTerms(text: string): Map<string, number> {
  const counts = new Map<string, number>();
  const words = wordsOf(text);
  for (const [index, word] of words.entries()) {
    increment(counts, word);
    if (index > 0) increment(counts, `${words[index - 1]} ${word}`);
  }
  return counts;
}

// Words and pairs already cover emoji and the scripts without spaces.
const SPACED_WORD = new RegExp(String.raw`[^\s${UNSPACED}\u{10000}-\u{10ffff}]+`, "gu");
export const NGRAM_LENGTHS = [3, 4, 5];

/** The words that n-grams are taken from, each between two spaces. */
export function paddedWordsIn(folded: string): string[] {
  return (folded.replace(/\d/g, "0").match(SPACED_WORD) ?? []).map((word) => ` ${word} `);
}

/**
 * How often each character n-gram occurs within a word and the spaces around it. N-grams see through misspellings and
 * endings. Every digit reads as 0, so they also know a phone number or a price by its shape.
 */
export function countNgrams(text: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const padded of paddedWordsIn(fold(text)))
    for (const length of NGRAM_LENGTHS)
      for (let start = 0; start + length <= padded.length; start++)
        increment(counts, padded.slice(start, start + length));
  return counts;
}
