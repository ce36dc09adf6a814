// Writes a suggestion's test as a Python expression on the row `x`, where an empty cell is NaN.

import {
  type AnyClue,
  cellOf,
  helperArguments,
  helperOf,
  patternOf,
  type TextClue,
  wordsPattern,
} from "../../../analysis/suggestions/clue.ts";
import { InputError } from "../../../core/problem.ts";
import type { Value } from "../../../core/row.ts";
import { quoted } from "../../../core/wording.ts";
import { PANDAS_NA_TEXTS } from "../../../data/columns/cell-kinds.ts";
import type { FileColumn } from "../../../data/columns/file-columns.ts";
import { originalOf } from "../../../data/columns/originals.ts";
import type { RowStore } from "../../../data/store/row-store.ts";
import type { CorpusOutline } from "../../lf-files/runner.ts";
import { type Range, stringLiteral } from "./characters.ts";
import { type PythonPattern, SPLITS_EMOJI, translate, untranslatable } from "./pattern.ts";

export interface Condition {
  /** A statement that must come first. */
  setUp?: string;
  test: string;
}

/** `module` gives the name that a module has in the file, and `local` that of a function of `lflens`. */
export function conditionOf(
  clue: AnyClue,
  { rows, corpus }: { rows: RowStore; corpus?: CorpusOutline },
  module: (name: string) => string,
  local: (name: string) => string,
): Condition {
  const helper = helperOf(clue);
  const re = (): string => module("re");
  const column = clue.ofPair ? undefined : corpus?.columns.find(({ key }) => key === clue.column);
  // The file may have another column of the key's name.
  const name = column && corpus?.columns.some((other) => other.name === clue.column) ? column.name : clue.column;
  // In pandas, `x.name` or `x.count` would not be the column.
  const property = clue.ofPair || name === "text" ? `.${name}` : `[${stringLiteral(name)}]`;
  const cell = helper ? `${local(helper)}(x${helperArguments(clue)})` : corpus?.isBare ? "x" : `x${property}`;
  if (clue.kind === "like") {
    const subject = cell === "x.text" ? "x" : cell;
    return { test: `${local("is_like")}(${subject}, ${stringLiteral(clue.phrase)}, ${clue.threshold})` };
  }
  const originals = clue.ofPair ? [] : originalTexts(rows, clue.column);
  const asInRow = (code: string): string => {
    const hasReturns = clue.kind !== "words" && originals.some((each) => each.includes("\r\n"));
    const lines = hasReturns ? `${code}.replace("\\r\\n", "\\n")` : code;
    return originals.every((each) => each === each.normalize())
      ? lines
      : `${module("unicodedata")}.normalize("NFC", ${lines})`;
  };
  const cells = Array.from(rows, (row) => cellOf(clue, row) ?? null);
  const isNoFlag = cells.some((each) => typeof each === "boolean") ? ` and not isinstance(${cell}, bool)` : "";
  if (clue.kind === "threshold") {
    const isNumber = cells.every((each) => each === null || typeof each === "number");
    const guard = isNumber ? "" : `isinstance(${cell}, (int, float))${isNoFlag} and `;
    return { test: `${guard}${cell} ${clue.comparison} ${clue.value}` };
  }
  if (clue.kind === "value") {
    const value = inPandas(clue.value, column, cells);
    if (typeof value === "string" && originals.length > 0)
      return { test: `isinstance(${cell}, str) and ${asInRow(cell)} == ${stringLiteral(value)}` };
    if (typeof value === "boolean") return { test: `${cell} is ${value ? "True" : "False"}` };
    return {
      test: typeof value === "string" ? `${cell} == ${stringLiteral(value)}` : `${cell} == ${value}${isNoFlag}`,
    };
  }
  const isRetyped = column && column.holds !== "texts" && cells.some((each) => typeof each === "string" && each !== "");
  if (isRetyped) throw notText(clue.column);
  const text = textOf(clue, cell, cells, asInRow);
  const { source, flags } = plainestPattern(clue, text.values);
  const options = flags.length > 0 ? `, ${flags.map((flag) => `${re()}.${flag}`).join(" | ")}` : "";
  const search = (subject: string): string => `${re()}.search(r"${source}", ${subject}${options})`;
  return text.code === cell ? { test: search(cell) } : { setUp: `text = ${text.code}`, test: search("text") };
}

/** The cells of a column that Python gets as their file has them, where the engine's rows have them normalised. */
function originalTexts(rows: RowStore, key: string): string[] {
  return Array.from(rows, originalOf).flatMap((original) => {
    const cell = original?.startsWith("{") && JSON.parse(original)[key];
    return typeof cell === "string" ? cell : [];
  });
}

/** pandas reads "True" and "007" in a CSV file as a bool and a number. */
function inPandas(
  value: string | number | boolean,
  column: FileColumn | undefined,
  cells: Value[],
): string | number | boolean {
  if (typeof value !== "string" || !column) return value;
  if (column.isUntyped && PANDAS_NA_TEXTS.has(value))
    throw new InputError(`Python LFs get ${quoted(value)} as an empty cell. Add the LF to a TypeScript file.`);
  if (column.holds === "texts" || !cells.includes(value)) return value;
  if (column.holds === "flags") return value.toLowerCase() === "true";
  if (/^(?:integers|floats)$/.test(column.holds) && Number.isSafeInteger(Math.trunc(Number(value))))
    return Number(value);
  throw notText(column.name);
}

function notText(column: string): InputError {
  return new InputError(
    `Some cells of ${quoted(column)} are not text, and Python would spell them differently from the search. ` +
      "Search another column, or add the LF to a TypeScript file.",
  );
}

/** The code that gives a cell as text, and what it gives for each row. */
function textOf(
  clue: TextClue,
  cell: string,
  cells: Value[],
  asInRow: (code: string) => string,
): { code: string; values: string[] } {
  if (clue.ofPair || clue.column === "text") return { code: asInRow(cell), values: cells as string[] };
  // Python prints other numbers with an exponent where JavaScript doesn't, or with a longer one.
  const printsAlike = (each: Value): boolean =>
    typeof each === "number" && (each === 0 || (Math.abs(each) >= 1e-4 && Math.abs(each) < 1e16));
  if (cells.some(printsAlike) && cells.every((each) => each === null || printsAlike(each))) {
    const code = `str(${cell}).removesuffix(".0") if ${cell} == ${cell} else ""`;
    return { code, values: cells.map((each) => String(each ?? "")) };
  }
  const pattern = patternOf(clue);
  if (cells.some((each) => typeof each !== "string" && pattern.test(String(each ?? "")) !== pattern.test("")))
    throw notText(clue.column);
  const code = `${asInRow(cell)} if isinstance(${cell}, str) else ""`;
  return { code, values: cells.map((each) => (typeof each === "string" ? each : "")) };
}

/** Of the patterns that find the same rows as the suggestion, gives the one that is easiest to read. */
function plainestPattern(clue: TextClue, texts: string[]): PythonPattern {
  const pattern = patternOf(clue);
  const findsTheSame = ({ test }: PythonPattern): boolean => texts.every((text) => test(text) === pattern.test(text));
  const isWords = clue.kind === "words";
  const plain = translate(isWords ? wordsPattern(clue.words, true) : pattern, "plain");
  if (findsTheSame(plain)) return plain;
  const spelledOut = translate(pattern, "spelled-out", isWords ? occurringIn(texts) : undefined);
  if (!findsTheSame(spelledOut)) throw untranslatable(SPLITS_EMOJI);
  return spelledOut;
}

/** Listing every word character would fill pages, so only the ranges of Unicode that the rows use are kept. */
function occurringIn(texts: string[]): (ranges: Range[]) => Range[] {
  const characters = new Set<string>();
  for (const text of texts) for (const character of text) characters.add(character);
  const points = [...characters].map((character) => character.codePointAt(0) as number);
  return (ranges) => ranges.filter(([first, last]) => first < 0x80 || points.some((at) => first <= at && at <= last));
}
