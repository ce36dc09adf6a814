// Writes a rule that votes where a clue holds.

import escapeRegExp from "escape-string-regexp";
import {
  type AnyClue,
  type Clue,
  cellOf,
  describeClue,
  patternOf,
  testOf,
} from "../../../analysis/suggestions/clue.ts";
import { InputError } from "../../../core/problem.ts";
import type { Value } from "../../../core/row.ts";
import { claimName, foldName, quoted } from "../../../core/wording.ts";
import type { RowStore } from "../../../data/store/row-store.ts";
import { appending } from "../../lf-files/appending.ts";
import { type DraftedVote, draftedVote } from "../../lf-files/drafted-vote.ts";
import { wordsForName } from "../../lf-files/naming.ts";
import type { LfWriter } from "../../lf-files/runner.ts";
import { requireSpanClue } from "../../lf-files/span-clue.ts";
import { isBlank, KEY_COMPARERS, keyOf, memberTest, ORDERINGS, textOf } from "../matching/values.ts";
import { parse } from "../syntax/parser.ts";
import { spellClass, spellName, spellText } from "../syntax/spelling.ts";
import { NO_ENTITY } from "../syntax/vocabulary.ts";

export const writeRule: LfWriter = ({ clue, className }, { text, rows, answers, lfNames }) => {
  const taken = new Set([...lfNames, ...parse(text).statements.flatMap(({ name }) => name?.value ?? [])]);
  const name = claimName(nameOf(clue), taken);
  const rest = answers.shape === "spans" ? searchOf(clue) : `if ${conditionOf(clue, rows)}`;
  const code = `rule ${spellName(name)}: ${voteOf(draftedVote(className, answers))} ${rest}\n`;
  return { name, code, edits: appending(text, "", code) };
};

function voteOf({ name, isAgainst }: DraftedVote): string {
  return name === undefined ? NO_ENTITY : `${isAgainst ? "not " : ""}${spellClass(name)}`;
}

function searchOf(clue: AnyClue): string {
  requireSpanClue(clue);
  return clue.kind === "words" ? `for each name in ${spellText(clue.words)}` : `for each match of ${patternOf(clue)}`;
}

function nameOf(clue: AnyClue): string {
  const words = wordsForName(clue);
  return (words.length > 1 ? words : [...words, "symbol"]).join("_").normalize("NFC");
}

function conditionOf(clue: AnyClue, rows: RowStore): string {
  const column = clue.ofPair ? spellPairWord(clue.column, rows) : spellName(clue.column);
  if (clue.kind === "like" && clue.ofPair)
    throw new InputError(`A rule can't say "${describeClue(clue)}", since it compares only whole columns by meaning.`);
  if (clue.kind === "like") return `${column} is like ${spellText(clue.phrase)} at least ${clue.threshold}`;
  if (clue.kind === "words") return `${column} has ${spellText(clue.words)}`;
  // A regular expression prints as a literal, with its slashes and line breaks escaped.
  if (clue.kind === "pattern") return `${column} matches ${patternOf(clue)}`;

  // Unlike clues, rules ignore letter case and read "7" as a number. So take the plainest form that agrees on all rows.
  const holds = testOf(clue);
  const forms = clue.kind === "value" ? formsOfValue(column, clue.value) : formsOfThreshold(column, clue, rows);
  const form = forms.find(([, test]) => rows.every((row) => test(cellOf(clue, row)) === holds(row)));
  if (form) return form[0];
  throw new InputError(
    `A rule can't say "${describeClue(clue)}", since ${quoted(clue.column)} holds the same value in two forms, such as 7 and "7". ` +
      "Give the column one type, or add the LF to a file of code.",
  );
}

/** Adds brackets to the word if a column has the same name, since the column would win over the bare word. */
function spellPairWord(word: string, rows: RowStore): string {
  return Object.keys(rows.specimens[0]).some((key) => foldName(key) === word) ? `${word}()` : word;
}

/** One way to write a clue as a condition, with a function that does what that condition would. */
type Form = [code: string, test: (cell: Value) => boolean];

function formsOfValue(column: string, value: string | number | boolean): Form[] {
  const [key, text] = [keyOf(value), String(value)];
  const spelled = typeof value === "string" ? spellText(value) : value;
  const plain: Form = isBlank(value)
    ? [`${column} is empty`, isBlank]
    : [`${column} = ${spelled}`, (cell) => KEY_COMPARERS["="](keyOf(cell), key)];
  return [plain, [`${column} matches ${new RegExp(`^${escapeRegExp(text)}$`)}`, (cell) => textOf(cell) === text]];
}

function formsOfThreshold(column: string, clue: Extract<Clue, { kind: "threshold" }>, rows: RowStore): Form[] {
  const { comparison, value } = clue;
  // Long whole numbers would be read as text.
  const code = `${column} ${comparison} ${Math.abs(value) > Number.MAX_SAFE_INTEGER ? value.toExponential() : value}`;
  const passes = (cell: Value): boolean => ORDERINGS[comparison](cell, value);
  const texts = [...new Set(Array.from(rows, (row) => cellOf(clue, row)))]
    .filter((cell) => typeof cell === "string")
    .filter(passes);
  const isText = memberTest(texts);
  const withoutTexts = `${code} and ${column} not in (${texts.map(spellText).join(", ")})`;
  return [
    [code, passes],
    [withoutTexts, (cell) => passes(cell) && !isText(keyOf(cell))],
  ];
}
