// Finds a few tests of a row that the gold bears out, for a new project's first LFs.
import { type Clue, testOf } from "../../../analysis/suggestions/clue.ts";
import { isFunctionWord } from "../../../core/function-words.ts";
import { addToGroup } from "../../../core/grouping.ts";
import { between, distance, sameSentence } from "../../../core/pairs/context.ts";
import type { Row } from "../../../core/row.ts";
import { compareNames } from "../../../core/wording.ts";
import { DOCUMENT } from "../../../data/candidates/documents.ts";
import { changesCells } from "../../../data/notation/notation.ts";
import { asPair, pictureDigestOf } from "../../../data/rows.ts";
import { notationsOf, type Schema } from "../../../data/schema.ts";
import { wordsOf } from "../../../end-model/features/terms.ts";
import { matcherOf, type NameTest } from "./from-names.ts";

/** A clue, and the indexes of the rows that gave it. */
interface Candidate {
  clue: Clue;
  found: number[];
}

export const MOST_LFS = 8;
export const LFS_PER_CLASS = 2;
/** Any word of a single gold row would fit that row. */
export const FEWEST_RIGHT = 2;
export const LEAST_PRECISION = 2 / 3;
const FEWEST_TO_REFUTE = 5;
/** Only so many of the best candidates are tried on the rows. */
export const SHORTLIST = 20;
const LEAST_SHARE_OF_DOCUMENTS = 0.04;

/** Each row's class or tags, or undefined for a row without gold. */
type Gold = (number[] | undefined)[];

/** A class that every row with gold has tells nothing apart, and gives no clues. */
export function cluesFromGold(rows: Row[], gold: Gold, schema: Schema): { clue: Clue; label: number }[] {
  // A picture that can't be read has no measures, and would make their columns look like categories.
  const usable = gold.map((each, at) => (schema.image && !pictureDigestOf(rows[at], schema) ? undefined : each));
  const labelled = rows.filter((_, at) => usable[at]);
  const labels = usable.filter((each) => each !== undefined);
  const classes = [...new Set(labels.flat())]
    .filter((label) => !labels.every((each) => each.includes(label)))
    .sort((a, b) => a - b);
  if (classes.length === 0) return [];
  const candidates = candidatesIn(labelled, schema).filter(({ found }) => found.length >= FEWEST_RIGHT);

  const chosen = classes.flatMap((label) => {
    const share = labels.filter((each) => each.includes(label)).length / labels.length;
    // The score rewards clues that are both common in the class and rare outside it.
    const scored = ({ clue, found }: Candidate): Candidate & { label: number; score: number } => {
      const right = found.filter((at) => labels[at].includes(label)).length;
      const gain = (right + share) / (found.length + 1) - share;
      const isBorneOut = right >= FEWEST_RIGHT && right >= LEAST_PRECISION * found.length;
      return { clue, found, label, score: isBorneOut ? gain ** 3 * Math.sqrt(right) : 0 };
    };
    const ranked = (some: Candidate[]): ReturnType<typeof scored>[] =>
      some
        .map(scored)
        .filter(({ score }) => score > 0)
        .sort((a, b) => b.score - a.score);
    const best = ranked(
      ranked(candidates)
        .slice(0, SHORTLIST)
        .map(({ clue }) => ({ clue, found: rowsWhere(clue, labelled) })),
    );
    // Clues that hold on the very same rows would make duplicate LFs.
    const distinct = best.filter(({ found }, at) => at === best.findIndex((other) => `${other.found}` === `${found}`));
    return distinct.slice(0, LFS_PER_CLASS);
  });
  return chosen
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_LFS)
    .sort((a, b) => a.label - b.label);
}

/** Whether an LF from the class's name already casts the very same votes. */
export function repeatsAName({ clue, label }: { clue: Clue; label: number }, tests: NameTest[], rows: Row[]): boolean {
  const holds = testOf(clue);
  return tests.some((test) => {
    const hasName = matcherOf(test.terms);
    return test.label === label && rows.every((row) => holds(row) === hasName(row.text.toLowerCase()));
  });
}

/** A name can mislead: mails that say "spam" mostly aren't. It does if gold shows that it is no better than a guess. */
export function isRefuted({ label, terms }: NameTest, rows: Row[], gold: Gold): boolean {
  const holds = matcherOf(terms);
  const found = gold.filter((each, at) => each && holds(rows[at].text.toLowerCase()));
  const shareIn = (labels: Gold): number => labels.filter((each) => each?.includes(label)).length / labels.length;
  const share = shareIn(gold.filter(Boolean));
  return found.length >= FEWEST_TO_REFUTE && share < 1 && shareIn(found) <= share;
}

function rowsWhere(clue: Clue, rows: Row[]): number[] {
  const holds = testOf(clue);
  return rows.flatMap((row, at) => (holds(row) ? at : []));
}

/** Words of a text, values of a table's columns, or a pair's layout, as the corpus has them. */
export function candidatesIn(rows: Row[], schema: Schema): Candidate[] {
  if (schema.hasPairs) return pairCandidates(rows);
  if (schema.text === undefined) return valueCandidates(rows, schema);
  return gather(rows, ({ text }) => wordsIn(text).map((words) => ({ kind: "words", column: "text", words })));
}

function gather(rows: Row[], cluesOf: (row: Row) => Clue[]): Candidate[] {
  const found = new Map<string, number[]>();
  for (const [index, row] of rows.entries())
    for (const clue of cluesOf(row)) addToGroup(found, JSON.stringify(clue), index);
  return [...found].sort(([a], [b]) => compareNames(a, b)).map(([key, found]) => ({ clue: JSON.parse(key), found }));
}

/** In scripts without spaces, each character is a word of its own, so two are taken together. */
function wordsIn(text: string): string[] {
  const words = wordsOf(text).filter((word) => /^[\p{L}\p{M}]+$/u.test(word));
  const isCharacter = (word = ""): boolean => /^\P{ASCII}$/u.test(word);
  const joined = words.map((word, at) =>
    isCharacter(word) && isCharacter(words[at + 1]) ? word + words[at + 1] : word,
  );
  return [...new Set(joined)].filter((word) => !/^(?:.|[a-z]{2})$/u.test(word) && !isFunctionWord(word));
}

function medianOf(numbers: number[]): number {
  return numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];
}

/** Words are taken only from between mentions in one sentence, since others say little about the two entities. */
function pairCandidates(rows: Row[]): Candidate[] {
  const value = medianOf(rows.map(asPair).map(distance));
  const candidates = gather(rows, (row) => {
    const pair = asPair(row);
    const words = sameSentence(pair) ? wordsIn(between(pair)) : [];
    return [
      { kind: "threshold", column: "distance", ofPair: true, comparison: distance(pair) < value ? "<" : ">=", value },
      ...words.map((words): Clue => ({ kind: "words", column: "between", ofPair: true, words })),
    ];
  });
  // One document's pairs are much alike, so a word from a few would fit their gold by luck.
  const documentsIn = (found: number[]): number => new Set(found.map((at) => rows[at][DOCUMENT] ?? rows[at].text)).size;
  const fewest = LEAST_SHARE_OF_DOCUMENTS * documentsIn([...rows.keys()]);
  return candidates.filter(({ found }) => documentsIn(found) >= fewest);
}

/** Dates and amounts are left out, because each language gets them in a form of its own. */
function valueCandidates(rows: Row[], schema: Schema): Candidate[] {
  const notations = notationsOf(schema);
  const names = schema.columns.flatMap(({ key, ofPicture }) =>
    ofPicture === "path" || ofPicture === "digest" ? key : [],
  );
  const columns = Object.keys(rows[0]).filter(
    (key) => !["id", "text", ...names].includes(key) && !changesCells(notations[key]),
  );
  const medians = columns.map((column) => {
    const numbers = rows.map((row) => row[column]).filter((value) => typeof value === "number");
    return numbers.length === rows.length ? medianOf(numbers) : undefined;
  });
  return gather(rows, (row) =>
    columns.flatMap((column, at): Clue[] => {
      const [value, median] = [row[column], medians[at]];
      if (median !== undefined)
        return [{ kind: "threshold", column, comparison: (value as number) < median ? "<" : ">=", value: median }];
      return typeof value === "object" ? [] : [{ kind: "value", column, value }];
    }),
  );
}
