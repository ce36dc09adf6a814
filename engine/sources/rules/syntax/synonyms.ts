// Other wordings of the tests, which can mean only one thing and so are accepted as they are.
import type { Cursor } from "./cursor.ts";
import { type Token, wordOf } from "./tokens.ts";
import type { Comparison, SearchMode } from "./tree.ts";

export type Verb = SearchMode | Comparison | "matches" | "in";

interface Synonym {
  verb: Verb;
  isNegated: boolean;
}

const SEARCHES: [Verb, string[]][] = [
  ["contains", ["contains", "contain", "includes", "include"]],
  ["has", ["has", "have"]],
  ["starts", ["starts with", "start with", "begins with", "begin with", "startswith", "starts_with"]],
  ["ends", ["ends with", "end with", "endswith", "ends_with"]],
  ["matches", ["matches"]],
];
const NEGATIONS = ["not", "does not", "doesn't", "do not", "don't"];

const orders = (...words: string[]): string[] => words.flatMap((each) => [each, `is ${each}`]);
const COMPARING: [Verb, string[]][] = [
  ["=", ["equals", "is equal to"]],
  ["!=", ["isn't", "does not equal", "doesn't equal", "is not equal to"]],
  [">", orders("greater than", "more than", "higher than", "larger than", "above", "over")],
  ["<", orders("less than", "fewer than", "lower than", "smaller than", "below", "under")],
  [">=", orders("at least", "not less than", "no less than", "greater than or equal to")],
  ["<=", orders("at most", "not more than", "no more than", "not greater than", "less than or equal to")],
  ["in", ["is one of", "is any of"]],
];

const entries = (verb: Verb, wordings: string[], isNegated = false): [string, Synonym][] =>
  wordings.map((wording) => [wording, { verb, isNegated }]);

const SYNONYMS = new Map([
  ...[...SEARCHES, ...COMPARING].flatMap(([verb, wordings]) => entries(verb, wordings)),
  ...SEARCHES.flatMap(([verb, wordings]) =>
    wordings.flatMap((wording) =>
      entries(
        verb,
        NEGATIONS.map((negation) => `${negation} ${wording}`),
        true,
      ),
    ),
  ),
  ...entries("matches", ["does not match", "doesn't match"], true),
  ...entries("in", ["isn't in", "is none of", "is not one of", "isn't one of", "is not any of"], true),
]);
const MOST_WORDS = Math.max(...Array.from(SYNONYMS.keys(), (wording) => wording.split(" ").length));

export function endsTest(token: Token | undefined): boolean {
  return !token || ["and", "or", ")"].includes(wordOf(token));
}

/** Takes the longest wording that comes next. None of its words is reserved: `a is over` compares two columns. */
export function acceptSynonym(cursor: Cursor): Synonym | undefined {
  const { tokens, at } = cursor;
  const words = tokens.slice(at, at + MOST_WORDS).map((token) => wordOf(token).replace("’", "'"));
  for (let length = words.length; length > 0; length--) {
    const synonym = SYNONYMS.get(words.slice(0, length).join(" "));
    if (!synonym || (words[0] === "is" && length === 2 && endsTest(tokens[at + length]))) continue;
    // "isn't empty" would read as a comparison with a column named "empty".
    if (synonym.verb === "!=" && ["empty", "like"].includes(words[length])) return undefined;
    while (cursor.at < at + length) cursor.take("keyword");
    return synonym;
  }
  return undefined;
}
