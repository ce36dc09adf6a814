// Turns each class's name into the words that its starter LF looks for.
import escapeRegExp from "escape-string-regexp";
import { tellingNames } from "../../../core/described-class.ts";
import { isFunctionWord } from "../../../core/function-words.ts";

/** A word that a text must have. */
export interface Term {
  /** A regular expression for lower-case text, which means the same in JavaScript and in Python. */
  pattern: string;
  /** Set if the pattern finds just this whole word. */
  word?: string;
}

export interface NameTest {
  label: number;
  /** A text must have all of them. */
  terms: Term[];
}

/** The rows of such a class are those that fit no other, and not those that say its name. */
const CATCH_ALL = /^(?:others?|none|misc|miscellaneous|unknown|general|neutral|rest|oos|out of scope)$/;
const ENDING = /(?<=\p{L}{4})(?:ations?|ions?|ings?|ness|ed|al|es|e|y|(?<!s)s)$/u;
/** A shorter word starts too many others, as "pin" does "pink". */
const SHORTEST_STEM = 4;

/** `unseen` are the classes whose words no text has. Placeholders and catch-alls are in neither list. */
export function testsFromNames(classes: string[], texts: string[]): { tests: NameTest[]; unseen: number[] } {
  const names = tellingNames(classes);
  const lowered = texts.map((text) => text.toLowerCase());
  const occurs = (terms: Term[]): boolean => terms.length > 0 && lowered.some(matcherOf(terms));
  const isOpposite = (name: string): boolean => names.includes(/^no[nt]? (.*)/.exec(name)?.[1] ?? "");
  const found = names.flatMap((name, label) => {
    if (name === undefined || CATCH_ALL.test(name) || isOpposite(name)) return [];
    // "JavaScript" is one word in a text, and "cardArrival" is two.
    const readings = [classes[label].toLowerCase().replace(/[\s_\-/]+/g, " "), name];
    return { label, terms: readings.map(termsOf).find(occurs) };
  });
  const keys = found.map(({ terms }) => JSON.stringify(terms));
  // Names that come to the same words, such as "plan A" and "plans", can't tell their classes apart.
  const isUnique = (at: number): boolean => keys.indexOf(keys[at]) === keys.lastIndexOf(keys[at]);
  return {
    tests: found.flatMap(({ label, terms }, at) => (terms && isUnique(at) ? { label, terms } : [])),
    unseen: found.flatMap(({ label, terms }) => (terms ? [] : label)),
  };
}

export function matcherOf(terms: Term[]): (lowerCase: string) => boolean {
  const patterns = terms.map(({ pattern }) => new RegExp(pattern));
  return (lowerCase) => patterns.every((pattern) => pattern.test(lowerCase));
}

/** In "lost or stolen card", the first term is either word. */
function termsOf(name: string): Term[] {
  const words = name.normalize("NFC").match(/[\p{L}\p{M}\p{N}]+(?:\+\+|#)?/gu) ?? [];
  const groups: string[][] = [];
  for (const [at, word] of words.entries()) {
    if (isFunctionWord(word)) continue;
    if (words[at - 1] === "or" && groups.length > 0) groups.at(-1)?.push(word);
    else groups.push([word]);
  }
  return groups.map((group) =>
    group.length === 1 ? termOf(group[0]) : { pattern: group.map((word) => termOf(word).pattern).join("|") },
  );
}

/** `\b` knows only ASCII, so a word of another script is found anywhere. */
function termOf(word: string): Term {
  if (word === "not") return { pattern: String.raw`\bnot\b|n['’]t\b` };
  const stem = word.replace(ENDING, "");
  const start = /^\w/.test(stem) ? String.raw`\b` : "";
  if (stem.length >= SHORTEST_STEM || !/^\w+$/.test(stem)) return { pattern: start + escapeRegExp(stem) };
  return { pattern: String.raw`\b${stem}\b`, word };
}
