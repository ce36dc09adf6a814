import { isSparseRow, type Row } from "../../core/row.ts";
import { UNSPACED } from "../../core/unspaced-scripts.ts";
import { clamp } from "../math/arithmetic.ts";
import { type Clue, cellOf, type Subject } from "./clue.ts";

/**
 * The features of a row, as strings. An atom is a word, a value or a bin of numbers. Atoms don't overlap, so naive
 * Bayes can count them as independent. A compound is a phrase or a threshold, which spans several atoms.
 */
export interface Terms {
  atoms: string[];
  compounds: string[];
}

/** `texts` are split into words. `columns` give whole values and thresholds. */
export interface Subjects {
  texts: Subject[];
  columns: Subject[];
  /** For pairs, the key whose value a document's rows share. */
  document?: string;
}

const MOST_CHARACTERS = 10_000;
const LONGEST_TERM = 40;
const [MOST_WORDS, MOST_UNSPACED_LETTERS] = [2, 4];
const [FEWEST_CUTS, MOST_CUTS, CUTS_OF_ALL_COLUMNS] = [3, 31, 300];
/** A column with this few distinct whole numbers may hold category codes, whose order means nothing. */
const MOST_CODES = 12;

// Tokens end where `wordsPattern` ends words, so that a clue matches its term's rows. The end model's words differ.
const LETTER = String.raw`[\p{L}\p{M}\p{N}_]`;
const TOKEN = new RegExp(
  String.raw`([${UNSPACED}]\p{M}*)|(?<!${LETTER})((?:(?![${UNSPACED}])${LETTER})+)(?!${LETTER})|[\p{S}!?%@#]`,
  "gu",
);
/** Prefixes that say where a term is from. No word starts with either, and the first text's terms have none. */
const [OF_A_COLUMN, OF_A_LATER_TEXT] = [" ", "\t"];

/** Turns rows into terms, and terms into clues. It cuts columns of numbers at the quantiles of the rows given. */
export class TermReader {
  private readonly scales: { cuts: number[]; hasCodes: boolean }[];
  private readonly indexOfColumn: Map<string, number>;

  constructor(
    rows: Row[],
    private readonly subjects: Subjects,
  ) {
    const { columns } = subjects;
    const mostCuts = clamp(Math.floor(CUTS_OF_ALL_COLUMNS / columns.length), FEWEST_CUTS, MOST_CUTS);
    this.indexOfColumn = new Map(columns.map(({ column }, at) => [column, at]));
    const numbersOf = columns.map((): number[] => []);
    for (const row of rows)
      for (const at of this.columnsIn(row)) {
        const cell = cellOf(columns[at], row);
        if (isNumber(cell)) numbersOf[at].push(cell);
      }
    this.scales = numbersOf.map((unsorted) => {
      const numbers = Float64Array.from(unsorted).sort();
      const distinct = [...new Set(numbers)];
      return {
        cuts: distinct.length <= mostCuts + 1 ? distinct.slice(1) : roundQuantiles(numbers, mostCuts),
        hasCodes: distinct.length <= MOST_CODES && distinct.every(Number.isInteger),
      };
    });
  }

  /** The indexes of the columns in which the row may have a cell. */
  private columnsIn(row: Row): Iterable<number> {
    if (!isSparseRow(row) || this.subjects.document !== undefined) return this.subjects.columns.keys();
    return Object.keys(row)
      .flatMap((key) => this.indexOfColumn.get(key) ?? [])
      .sort((a, b) => a - b);
  }

  termsOf(row: Row): Terms {
    const { texts, columns } = this.subjects;
    const [{ atoms, compounds }, ...later] = texts.map((text) => termsOfText(cellOf(text, row) as string));
    for (const [at, terms] of later.entries()) {
      const mark = (term: string): string => OF_A_LATER_TEXT.repeat(at + 1) + term;
      atoms.push(...terms.atoms.map(mark));
      compounds.push(...terms.compounds.map(mark));
    }
    for (const at of this.columnsIn(row)) {
      const [cell, { cuts, hasCodes }] = [cellOf(columns[at], row), this.scales[at]];
      if (isNumber(cell)) {
        atoms.push(columnTerm(at, "between", cuts.filter((cut) => cell >= cut).length));
        if (hasCodes) compounds.push(columnTerm(at, "is", cell));
        if (!hasCodes || cuts.length > 1)
          compounds.push(...cuts.map((cut) => columnTerm(at, cell < cut ? "<" : ">=", cut)));
      } else if (
        typeof cell === "boolean" ||
        (typeof cell === "string" && cell !== "" && cell.length <= 2 * LONGEST_TERM)
      )
        atoms.push(columnTerm(at, "is", cell));
    }
    return { atoms, compounds };
  }

  /** A bin between two cuts is only evidence for naive Bayes, and has no clue. */
  clueOf(term: string): Clue | undefined {
    const { texts, columns } = this.subjects;
    if (!term.startsWith(OF_A_COLUMN)) {
      const marks = term.lastIndexOf(OF_A_LATER_TEXT) + 1;
      return { kind: "words", ...texts[marks], words: term.slice(marks) };
    }
    const [at, relation, value] = JSON.parse(term);
    if (relation === "between") return undefined;
    return relation === "is"
      ? { kind: "value", ...columns[at], value }
      : { kind: "threshold", ...columns[at], comparison: relation, value };
  }
}

const isNumber = (cell: unknown): cell is number => Number.isFinite(cell);

function columnTerm(at: number, relation: "is" | "<" | ">=" | "between", value: string | number | boolean): string {
  return `${OF_A_COLUMN}[${at},"${relation}",${JSON.stringify(value)}]`;
}

function termsOfText(text: string): Terms {
  const lower = text.slice(0, MOST_CHARACTERS).toLowerCase();
  const terms: Terms = { atoms: [], compounds: [] };
  let [phrases, end, wasUnspaced] = [[] as string[], 0, false];
  for (const { 0: token, 1: letter, 2: word, index } of lower.matchAll(TOKEN)) {
    if (token.length > LONGEST_TERM) continue;
    const isUnspaced = letter !== undefined;
    const gap = lower.slice(end, index);
    const continues = isUnspaced === wasUnspaced && (isUnspaced ? gap === "" : word !== undefined && gap.trim() === "");
    const longest = isUnspaced ? MOST_UNSPACED_LETTERS : MOST_WORDS;
    phrases = continues ? phrases.slice(0, longest - 1).map((start) => start + (isUnspaced ? "" : " ") + token) : [];
    terms.atoms.push(token);
    terms.compounds.push(...phrases);
    if (isUnspaced || word !== undefined) phrases.unshift(token);
    [end, wasUnspaced] = [index + token.length, isUnspaced];
  }
  return terms;
}

/** Quantiles, each rounded to as few digits as keep it nearby, so that a suggested threshold is easy to read. */
function roundQuantiles(sorted: Float64Array, count: number): number[] {
  const quantile = (step: number): number => sorted[Math.floor((step / (count + 1)) * sorted.length)];
  const cuts = Array.from({ length: count }, (_, index) => {
    const [low, exact, high] = [0.5, 1, 1.5].map((offset) => quantile(index + offset));
    const roundings = [1, 2, 3, 4, 5, 6].map((digits) => Number(exact.toPrecision(digits)));
    return roundings.find((cut) => cut > low && cut <= high) ?? exact;
  });
  return [...new Set(cuts)].filter((cut) => cut > sorted[0]);
}
