// The keywords and functions of the rule language.
import type { Dependency } from "../../../core/dependency.ts";
import type { Value } from "../../../core/row.ts";
import { isSpace } from "../matching/characters.ts";
import { textOf } from "../matching/values.ts";

/** Each keyword, with the explanation that the editor shows. */
export const KEYWORDS = new Map(
  Object.entries({
    rule: "Starts a rule: rule NAME: CLASS if CONDITION. It votes for the class where the condition holds, and abstains elsewhere.",
    list: 'Names some phrases for the rules of this file: list NAME = "one", "two".',
    if: "The rule votes on the rows where what follows holds.",
    and: 'Holds where both sides do. It is read before "or".',
    or: "Holds where either side does, or both.",
    not: 'Before a test, holds wherever that test does not, also on an empty cell. In "not in" and "is not", an empty cell never passes. Before a class, it votes against that class.',
    contains: "Finds the text anywhere, also inside a word, in any letter case.",
    has: "Finds whole words or phrases, in any letter case.",
    starts: '"starts with" finds the text at the start of the cell, in any letter case.',
    ends: '"ends with" finds the text at the end of the cell, in any letter case.',
    with: 'Part of "starts with" and "ends with".',
    matches: "Takes a JavaScript regular expression, such as /check.*out/i. Without the i, letter case counts.",
    any: '"any of" holds where at least one of the phrases is found.',
    all: '"all of" holds where every one of the phrases is found, in any order.',
    of: 'Part of "any of", "all of" and "none of".',
    in: "Holds where the whole cell is one of the items, in any letter case.",
    is: "The same as =. Holds where the whole cell is the value, in any letter case.",
    empty: '"is empty" holds where the cell has nothing in it but white space.',
    like: '"is like" holds where the cell means about the same as a phrase, whatever its words. Hover over the rule\'s name to see the rows near the threshold.',
    at: '"at least 0.6" says how similar a cell must be to the phrase: from near 0, which takes all, to 1 for the same text.',
    least: 'Part of "at least".',
    file: "Reads a list from a text file with one item on each line. The path starts at the project's folder.",
    true: "The value true, in a column of true and false.",
    false: "The value false, in a column of true and false.",
    fixes: '"a fixes b": a is an exception to b, and should win where both vote.',
    reinforces: '"a reinforces b": a is a surer case of b.',
    resembles: '"a resembles b": the two look at the same thing, so they err together.',
    excludes: '"a excludes b": by design, the two do not vote on the same row.',
  }),
);

/** "slice" is a keyword only where it starts a statement, so a column, a list or a rule may have that name. */
export const STATEMENT_KEYWORDS = new Map([
  [
    "slice",
    "Names the rows where a condition holds: slice NAME: CONDITION. They get their own scores. A slice never votes.",
  ],
]);

const ASKING =
  'llm says yes to "QUESTION" holds where the model in lflens.json has answered that. It is asked only when you click Ask, and only about rows that the rest of the condition leaves open.';

/** The words of a question. They are keywords only there. */
export const QUESTION_KEYWORDS = new Map(
  ["llm says", "the", "llm", "says", "answers", "replies", "yes", "no", "to"].map((word) => [word, ASKING]),
);

const FINDING =
  "A rule of spans reads rule NAME: CLASS for each name in LIST, for each match of /PATTERN/, or for each word after CUES.";
const AFTER_CUE =
  '"for each word after" labels the word that follows a cue. "for each 3 words after" takes up to three, and stops at punctuation.';
const EXACT_CASE = '"with exact case" finds a name only in the letter case of its list.';

/** The words of a rule that finds spans. They are keywords only there. */
export const SPAN_KEYWORDS = new Map(
  Object.entries({
    for: FINDING,
    each: FINDING,
    name: '"for each name in" labels the names of a list or a file, as whole words, the longest first and in any letter case.',
    match:
      '"for each match of" labels each match of a regular expression, or only its group named span, as in /by (?<span>\\w+)/.',
    word: AFTER_CUE,
    words: AFTER_CUE,
    after: AFTER_CUE,
    exact: EXACT_CASE,
    case: EXACT_CASE,
  }),
);

/** What a rule of spans may have in place of a class. */
export const NO_ENTITY = "no entity";
export const ITS_TYPE = "its type";
export const SPAN_LABELS = new Map([
  [NO_ENTITY, "Says that what the rule finds is no entity of any class."],
  [ITS_TYPE, "Gives each name the class that stands beside it in its file, after or before a tab."],
]);

export const DEPENDENCY_VERBS = new Map<string, Dependency["kind"]>([
  ["fixes", "fixing"],
  ["reinforces", "reinforcing"],
  ["resembles", "similar"],
  ["excludes", "exclusive"],
]);

export interface RuleFunction {
  /** The names of its parameters, as hovers and error messages show them. */
  parameters: string[];
  meaning: string;
  apply(values: Value[]): Value;
}

export const FUNCTIONS = new Map<string, RuleFunction>(
  Object.entries({
    words: {
      parameters: ["text"],
      meaning: "Counts the runs between white space. An empty cell has 0.",
      apply: ([cell]) => countWords(textOf(cell)),
    },
    length: {
      parameters: ["text"],
      meaning: "Counts the characters, spaces included. An empty cell has 0.",
      apply: ([cell]) => textOf(cell).replace(/[\u{10000}-\u{10ffff}]/gu, ".").length,
    },
  } satisfies Record<string, RuleFunction>),
);

function countWords(text: string): number {
  let words = 0;
  let wasSpace = true;
  for (let at = 0; at < text.length; at++) {
    const isGap = isSpace(text.charCodeAt(at));
    if (wasSpace && !isGap) words++;
    wasSpace = isGap;
  }
  return words;
}
