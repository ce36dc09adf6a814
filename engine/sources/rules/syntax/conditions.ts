// Parses the condition of a rule, which is what follows `if`, by recursive descent.

import { limits } from "../../../core/limits.ts";
import { nearMatch } from "../../../core/near-match.ts";
import { quoted } from "../../../core/wording.ts";
import { plainNumber } from "../../../data/cells.ts";
import type { Cursor } from "./cursor.ts";
import { misspelling, RuleError } from "./errors.ts";
import { bareLike, parseThreshold, similarTo } from "./like.ts";
import { ANY_MENTIONS, PAIR_WORDS, TWO_WORD_TESTS } from "./pair-words.ts";
import { parseQuestion } from "./question.ts";
import { type Token, wordOf } from "./tokens.ts";
import { COMPARISONS, type Condition, type Items, type Literal, type Operand } from "./tree.ts";

/** These words name a column or a list only in backticks. */
const CONNECTIVES = ["and", "or", "not", "if"];
const QUOTE_ADVICE = ' Text goes in quotes, as in "this".';

export function parseCondition(cursor: Cursor, depth = 0): Condition {
  const joined = (kind: "and" | "or", parsePart: () => Condition): Condition => {
    const parts = [parsePart()];
    while (cursor.accept(kind)) parts.push(parsePart());
    return parts.length > 1 ? { kind, parts } : parts[0];
  };
  return joined("or", () => joined("and", () => parsePart(cursor, depth)));
}

function deeper(cursor: Cursor, depth: number): number {
  if (depth < limits.ruleNesting) return depth + 1;
  throw new RuleError(
    cursor.previous,
    `This is nested more than ${limits.ruleNesting} deep. Split it into several rules.`,
  );
}

function parsePart(cursor: Cursor, depth: number): Condition {
  if (cursor.accept("not")) return { kind: "not", part: parsePart(cursor, deeper(cursor, depth)) };
  return cursor.accept("(") ? parseBracketed(cursor, depth) : (parseQuestion(cursor) ?? parseTest(cursor, depth));
}

function parseBracketed(cursor: Cursor, depth: number): Condition {
  const opening = cursor.previous;
  const condition = parseCondition(cursor, deeper(cursor, depth));
  close(cursor, opening, '"and", "or" or ")"');
  return condition;
}

function close(cursor: Cursor, opening: Token, wanted: string): void {
  if (cursor.accept(")")) return;
  if (cursor.token) cursor.fail(wanted);
  throw new RuleError(opening, "This bracket is never closed. Add the closing one.");
}

function parseTest(cursor: Cursor, depth: number): Condition {
  cursor.expected.words.push(...TWO_WORD_TESTS, ANY_MENTIONS);
  const subject = parseOperand(cursor, depth, 'a condition, such as text has "free"');
  const phrase = subject.kind === "column" && parsePairPhrase(cursor, subject.name, depth);
  if (phrase) return phrase;
  const parseOther = (): Operand => {
    if (cursor.accept("true", "false")) return { kind: "literal", value: wordOf(cursor.previous), at: cursor.previous };
    const other = parseOperand(cursor, depth, "a number, text in quotes or a column");
    if (cursor.previous.kind === "number" && /^[/:]$/.test(cursor.token?.raw ?? ""))
      throw new RuleError(cursor.previous, 'A date or a time goes in quotes, as in "2025-12-30" or "14:05".');
    return other;
  };

  const finding = cursor.accept("contains", "has", "starts", "ends");
  if (finding) {
    const isAtEdge = finding === "starts" || finding === "ends";
    if (isAtEdge) cursor.expect("with");
    const quantity = isAtEdge ? cursor.accept("any") : cursor.accept("any", "all");
    if (quantity) cursor.expect("of");
    return { kind: "find", subject, finding, needsAll: quantity === "all", list: parseItems(cursor) };
  }
  if (cursor.accept("matches")) {
    if (cursor.token?.kind !== "pattern") cursor.fail("a regular expression between slashes, such as /check.*out/i");
    return { kind: "matches", subject, pattern: cursor.take() };
  }
  const comparison = cursor.accept(...COMPARISONS);
  if (comparison) return { kind: "compare", subject, comparison, other: parseOther() };

  const subjectEnd = cursor.previous.end;
  const saysIs = cursor.accept("is");
  const isNegated = cursor.accept("not") !== undefined;
  if (cursor.accept("in")) {
    const list = parseItems(cursor);
    const mayHaveBy = wordOf(cursor.token) === "by" || (subject.kind !== "literal" && wordOf(subject.name) === "pair");
    if (!mayHaveBy || !cursor.accept("by")) return { kind: "in", subject, isNegated, list };
    const by = { at: cursor.previous, match: cursor.accept("id", "name") ?? cursor.fail('"id" or "name"') };
    return { kind: "in", subject, isNegated, list, by };
  }
  if (saysIs && cursor.accept("empty")) return { kind: "empty", subject, isNegated };
  if (saysIs && !isLastWord(cursor, "like") && cursor.accept("like")) {
    if (cursor.accept("any")) cursor.expect("of");
    const list = parseItems(cursor, { mayEndInNumber: true });
    return { kind: "like", subject, isNegated, list, last: cursor.previous, threshold: parseThreshold(cursor, list) };
  }
  const { token, tokens, at } = cursor;
  if (saysIs && token?.kind === "word" && tokens[at + 1]?.kind === "text" && nearMatch(token.value, ["like"]))
    cursor.fail('"like"');
  if (saysIs && wordOf(token) === "similar" && wordOf(tokens[at + 1]) === "to")
    throw similarTo(token as Token, tokens[at + 1]);
  if (saysIs) return { kind: "compare", subject, comparison: isNegated ? "!=" : "=", other: parseOther() };
  if (wordOf(cursor.token) === "like") throw bareLike(cursor.token as Token, subjectEnd);
  const negation = ' To turn a test around, put "not" first: not text contains "free".';
  if (isNegated) cursor.fail('"in"', negation);
  if (subject.kind === "literal")
    throw new RuleError(
      cursor.previous,
      'This needs a column and a test, as in text has "this". A column goes in `backticks`, not in quotes.',
    );
  const advice = /^(?:does|doesn)$/.test(wordOf(cursor.token))
    ? negation
    : cursor.token?.kind === "word"
      ? " A column name with spaces goes in `backticks`."
      : "";
  return cursor.fail('a test, such as "has", "contains", "matches", "in", "=" or "<"', advice);
}

/** Whether the test ends with this word, which then names a column. */
function isLastWord({ token, tokens, at }: Cursor, word: string): boolean {
  return wordOf(token) === word && endsTest(tokens[at + 1]);
}

function endsTest(token: Token | undefined): boolean {
  return !token || ["and", "or", ")"].includes(wordOf(token));
}

/**
 * Parses a phrase such as `same sentence` or `a before b`. Only the word after `first` tells such a phrase from a test
 * of a column with that name.
 */
function parsePairPhrase(cursor: Cursor, first: Token, depth: number): Condition | undefined {
  const word = wordOf(first);
  const taken = (value: string): Token => {
    first.role = "keyword";
    return { ...first, value, end: cursor.previous.line === first.line ? cursor.previous.end : first.end };
  };
  const test = TWO_WORD_TESTS.find((each) => each.startsWith(`${word} `) && cursor.accept(each.split(" ")[1]));
  if (test) return { kind: "layout", layout: test, at: taken(test) };
  if (word === "any" && cursor.accept("mentions")) {
    const at = taken(ANY_MENTIONS);
    cursor.expect("(", 'a condition in brackets, such as (between has "causes")');
    return { kind: "any-mentions", at, part: parseBracketed(cursor, depth) };
  }
  const place = (word === "a" || word === "b") && cursor.accept("before", "after");
  if (place) {
    const other = word === "a" ? "b" : "a";
    cursor.expect(other);
    const layout = (word === "a") === (place === "before") ? "ab" : "ba";
    return { kind: "layout", layout, at: taken(`${word} ${place} ${other}`) };
  }
  if (endsTest(cursor.token) && nearMatch(word, TWO_WORD_TESTS))
    throw misspelling(first, `${quoted(first.value)} is no test.`, TWO_WORD_TESTS, String);
  for (const [opening, second] of [...TWO_WORD_TESTS, ANY_MENTIONS].map((phrase) => phrase.split(" ")))
    if (wordOf(cursor.token) === second && nearMatch(word, [opening]))
      throw misspelling(first, `${quoted(first.value)} can't stand before ${quoted(second)}.`, [opening], String);
  return undefined;
}

function isBareName(token: Token | undefined): boolean {
  return token?.kind === "name" || (token?.kind === "word" && !CONNECTIVES.includes(wordOf(token)));
}

function parseOperand(cursor: Cursor, depth: number, wanted: string): Operand {
  cursor.expected.roles.push("column", "function");
  if (isLiteral(cursor.token)) return { kind: "literal", value: takeLiteral(cursor), at: cursor.previous };
  if (!isBareName(cursor.token)) cursor.fail(wanted);
  const name = cursor.take("column");
  if (name.kind !== "word" || wordOf(cursor.token) !== "(") return { kind: "column", name };
  name.role = "function";
  const opening = cursor.take();
  const inner = deeper(cursor, depth);
  const operands: Operand[] = [];
  const isForPairs = PAIR_WORDS.has(wordOf(name));
  if (isForPairs && cursor.accept(")")) return { kind: "call", name, operands };
  do operands.push(parseOperand(cursor, inner, isForPairs ? 'a, b, a number or ")"' : "a column"));
  while (cursor.accept(",") && wordOf(cursor.token) !== ")");
  close(cursor, opening, '")"');
  return { kind: "call", name, operands };
}

function isLiteral(token: Token | undefined): boolean {
  return token?.kind === "text" || token?.kind === "number";
}

/** Digits that a cell would keep as text, such as 007, are text here too. */
function takeLiteral(cursor: Cursor): Literal {
  const { kind, value } = cursor.take();
  return kind === "number" ? (plainNumber(value.replace(/^[−–]/, "-").replace(/^\+/, "")) ?? value) : value;
}

export function parseItems(cursor: Cursor, { mayBeNamed = true, mayEndInNumber = false } = {}): Items {
  if (cursor.accept("file")) {
    if (cursor.token?.kind !== "text") cursor.fail('a path in quotes, such as "words.txt"');
    return { kind: "file", path: cursor.take("path") };
  }
  if (mayBeNamed) {
    cursor.expected.roles.push("list");
    if (isBareName(cursor.token)) return { kind: "named", name: cursor.take("list") };
  }
  const opening = cursor.accept("(") && cursor.previous;
  if (!isLiteral(cursor.token))
    cursor.fail(mayBeNamed && !opening ? "text in quotes, a list or a file" : "an item", QUOTE_ADVICE);
  const values: Literal[] = [];
  const first = cursor.at;
  do values.push(takeLiteral(cursor));
  while (cursor.accept(",") && isLiteral(cursor.token));
  const series = cursor.tokens.slice(first, cursor.at);
  const tokens = series.filter(isLiteral);
  refuseThousands(series);
  const isThreshold = cursor.token?.kind === "number" && !opening && mayEndInNumber;
  if (isLiteral(cursor.token) && !isThreshold) cursor.fail("a comma between the items");
  if (opening) close(cursor, opening, 'an item in quotes, or ")"');
  return { kind: "inline", values, tokens };
}

/**
 * Refuses a number with a thousands separator. `100,200` passes as two items, unless other items have spaces between
 * them.
 */
function refuseThousands(series: Token[]): void {
  const hasSpaces = series.some((token, at) => at > 0 && token.start > series[at - 1].end);
  for (let at = 2; at < series.length; at += 2) {
    const [before, after] = [series[at - 2], series[at]];
    const isGrouped =
      after.start === before.end + 1 &&
      /^-?\p{Sc}?[1-9]\d{0,2},\d{3}(?:\.\d+)?[%\p{Sc}]?$/u.test(`${before.raw},${after.raw}`);
    if (isGrouped && (hasSpaces || after.raw.startsWith("0")))
      throw new RuleError(
        { ...before, end: after.end },
        `Write a number without commas, as in ${before.raw}${after.raw}. If these are two items, put a space after the comma.`,
      );
  }
}
