import escapeRegExp from "escape-string-regexp";
import { between, distance, left, right } from "../../core/pairs/context.ts";
import type { Pair, Side } from "../../core/pairs/pair.ts";
import { columnHeader, heading, rowText } from "../../core/pairs/structure.ts";
import type { Row, Value } from "../../core/row.ts";
import { UNSPACED } from "../../core/unspaced-scripts.ts";
import { excerpt, quoted } from "../../core/wording.ts";

/** What a clue looks at: a column of the row or, with `ofPair`, a part of a pair, named as in the rule language. */
export interface Subject {
  column: string;
  ofPair?: true;
}

/** A test of a row that users can search by, be offered as a suggestion, and turn into an LF. */
export type Clue = Subject &
  (
    | { kind: "words"; words: string }
    | { kind: "pattern"; source: string; flags: string }
    | { kind: "threshold"; comparison: "<" | ">="; value: number }
    | { kind: "value"; value: string | number | boolean }
  );

/** A text that is near a phrase in meaning. It is no `Clue`, because testing it takes vectors and not just a row. */
export type LikeClue = Subject & { kind: "like"; phrase: string; threshold: number };

export type AnyClue = Clue | LikeClue;

export type TextClue = Extract<Clue, { kind: "words" | "pattern" }>;

const STRUCTURE_PARTS = { row_text: rowText, column_header: columnHeader, heading };

const PAIR_PARTS: Record<string, (row: Pair) => Value> = {
  between,
  distance,
  "a.text": ({ a }) => a.text,
  "b.text": ({ b }) => b.text,
  left: (row) => left(row),
  right: (row) => right(row),
  ...Object.fromEntries(
    Object.entries(STRUCTURE_PARTS).flatMap(([name, read]) =>
      (["a", "b"] as const).map((side) => [`${name}(${side})`, (row: Pair) => read(row, side)]),
    ),
  ),
};

const partsNamed = (...names: string[]): Subject[] => names.map((column) => ({ column, ofPair: true }));

/** The texts that tell a document's pairs apart, the most telling first. */
export const PAIR_TEXTS = partsNamed("between", "a.text", "b.text");
/** The same for single entities. */
export const ENTITY_TEXTS = partsNamed("left", "right", "a.text");
/** The same in a structured document. */
export function structureTexts(sides: Side[]): Subject[] {
  return sides.flatMap((side) => partsNamed(...Object.keys(STRUCTURE_PARTS).map((name) => `${name}(${side})`)));
}
/** The parts of a pair that are matched whole. The full text between, such as "-induced", says more than its words. */
export const PAIR_VALUES = partsNamed("distance", "between");

export function cellOf({ column, ofPair }: Subject, row: Row): Value {
  return ofPair ? PAIR_PARTS[column](row as Row & Pair) : row[column];
}

/** The function of "lflens" that generated code calls to read the subject, if it needs one, by its name in Python. */
export function helperOf({ column, ofPair }: Subject): string | undefined {
  return ofPair && !column.includes(".") ? column.split("(")[0] : undefined;
}

/** What that function takes after the row, such as `, "b"`. */
export function helperArguments({ column }: Subject): string {
  const side = /\((\w)\)$/.exec(column)?.[1];
  return side ? `, "${side}"` : "";
}

/** What continues a word. A word with letter case ends where a script without case begins, as in "有wifi吗". */
export const WORD_PART = { cased: String.raw`[\p{LC}\p{M}\p{N}_]`, other: String.raw`[\p{L}\p{M}\p{N}_]` };
const SPACED_LETTER = String.raw`(?![${UNSPACED}])[\p{L}\p{N}_]\p{M}*`;
const [STARTS_A_WORD, ENDS_A_WORD] = [`^${SPACED_LETTER}`, `${SPACED_LETTER}$`].map((edge) => new RegExp(edge, "u"));

/** Which ends of a phrase must not touch a word, and what counts as part of one. */
export function edgesOf(phrase: string): { start: boolean; end: boolean; part: keyof typeof WORD_PART } {
  const part = /\p{Lo}/u.test(phrase) ? "other" : "cased";
  return { start: STARTS_A_WORD.test(phrase), end: ENDS_A_WORD.test(phrase), part };
}

/** Makes a pattern match curly apostrophes too. It must have no apostrophe inside a character class. */
export function withEitherApostrophe(pattern: string): string {
  return pattern.replace(/['’]/g, "['’]");
}

/**
 * Finds whole words in any letter case, with any white space between them. An edge that is a symbol, or of a script
 * without spaces, may be anywhere. With `isPlain` the edges are `\b`, which is easier to read but knows only ASCII.
 */
export function wordsPattern(words: string, isPlain = false): RegExp {
  const phrase = words.trim().normalize("NFC");
  const body = phrase.split(/\s+/).map(escapeRegExp).join("\\s+").replaceAll("\\x2d", "-");
  const { start, end, part } = edgesOf(phrase);
  const [before, after] = isPlain ? ["\\b", "\\b"] : [`(?<!${WORD_PART[part]})`, `(?!${WORD_PART[part]})`];
  return new RegExp(`${start ? before : ""}${withEitherApostrophe(body)}${end ? after : ""}`, isPlain ? "i" : "iu");
}

export function patternOf(clue: TextClue): RegExp {
  return clue.kind === "words" ? wordsPattern(clue.words) : new RegExp(clue.source, clue.flags);
}

/** The test matches exactly the rows that an LF written from the clue votes on. */
export function testOf(clue: Clue): (row: Row) => boolean {
  if (clue.kind === "value") return (row) => cellOf(clue, row) === clue.value;
  if (clue.kind === "threshold")
    return (row) => {
      const cell = cellOf(clue, row);
      return typeof cell === "number" && (clue.comparison === "<" ? cell < clue.value : cell >= clue.value);
    };
  const pattern = patternOf(clue);
  return (row) => pattern.test(String(cellOf(clue, row) ?? ""));
}

export function describeClue(clue: AnyClue): string {
  const column = excerpt(clue.column, 40);
  if (clue.kind === "like") return `${column} is like ${quoted(clue.phrase)}`;
  if (clue.kind === "threshold") return `${column} ${clue.comparison === "<" ? "<" : "≥"} ${clue.value}`;
  if (clue.kind === "value") return `${column} is ${typeof clue.value === "string" ? quoted(clue.value) : clue.value}`;
  const sought = clue.kind === "words" ? quoted(clue.words) : excerpt(String(patternOf(clue)));
  if (clue.ofPair && column === "between") return `${sought} between the two`;
  return clue.column === "text" ? sought : `${sought} in ${column}`;
}
