import escapeRegExp from "escape-string-regexp";
import { edgesOf, WORD_PART } from "../../analysis/suggestions/clue.ts";
import { wordsOfName } from "../../core/described-class.ts";
import { groupBy } from "../../core/grouping.ts";
import type { Encoded } from "../../end-model/meaning/prototypes.ts";

/** A capital inside a word may start another, as in "OracleConnection", or not, as in "SharePoint". */
const INNER_CAPITAL = /(?<=\p{Ll})(?=\p{Lu})/gu;
/** Stands before such a capital, where a name may end or go on. */
const MARK = "\0";

/**
 * Gives a function that finds the classes' names in a text, as whole words or their plurals, with or without their
 * spaces. A name of one word is a keyword, and a longer one is mostly a paraphrase that the encoder reads well, so a
 * name weighs less the longer it is.
 */
export function nameFinder(names: (string | undefined)[]): (text: string) => Encoded["named"] {
  const known = names
    .flatMap((name, classIndex) => (name ? { name, classIndex, weight: 1 / name.split(" ").length ** 2 } : []))
    .sort((a, b) => b.name.length - a.name.length);
  if (known.length === 0) return () => [];
  const lettersOf = (words: string): string => words.replaceAll(" ", "").replaceAll(MARK, "");
  const byLetters = groupBy(known, ({ name }) => lettersOf(name));
  const pattern = new RegExp(known.map(({ name }) => patternOf(name)).join("|"), "gu");
  return (text) => {
    const found = wordsOfName(text.replace(INNER_CAPITAL, MARK)).match(pattern) ?? [];
    return [...new Set(found.map(lettersOf))].flatMap((letters) => byLetters.get(letters) ?? []);
  };
}

function patternOf(name: string): string {
  const { start, end, part } = edgesOf(name);
  const [before, after] = [`(?<!${WORD_PART[part]})`, `(?=s?(?!${WORD_PART[part]}))`];
  const words = name.split(" ").map((word) => Array.from(word, escapeRegExp).join(`${MARK}?`));
  return `${start ? before : ""}${words.join(`[ ${MARK}]?`)}${end ? after : ""}`;
}
