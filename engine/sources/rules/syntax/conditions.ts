// Parses the condition of a rule, which is what follows `if`, by recursive descent.

import { limits } from "../../../core/limits.ts";
import { nearMatch } from "../../../core/near-match.ts";
import { quoted } from "../../../core/wording.ts";
import type { Cursor } from "./cursor.ts";
import { misspelling, RuleError } from "./errors.ts";
import { close, isBareName, isLiteral, type Joiner, joinerAt, parseItems, takeLiteral } from "./items.ts";
import { bareLike, parseThreshold, similarTo } from "./like.ts";
import { ANY_MENTIONS, PAIR_WORDS, TWO_WORD_TESTS } from "./pair-words.ts";
import { parseQuestion } from "./question.ts";
import { acceptSynonym, endsTest, type Verb } from "./synonyms.ts";
import { type Token, wordOf } from "./tokens.ts";
import { COMPARISONS, type Comparison, type Condition, type Operand, type SearchMode } from "./tree.ts";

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

function parseTest(cursor: Cursor, depth: number): Condition {
  // After a "not", an "and" between items could mean "not both" or "neither".
  const isAfterNot = wordOf(cursor.previous) === "not";
  cursor.expected.words.push(...TWO_WORD_TESTS, ANY_MENTIONS);
  const subject = parseOperand(cursor, depth, 'a condition, such as text has "free"');
  const phrase = subject.kind === "column" && parsePairPhrase(cursor, subject.name, depth);
  if (phrase) return phrase;
  const parseComparison = (comparison: Comparison): Condition => {
    if (
      (comparison === "=" || comparison === "!=") &&
      isLiteral(cursor.token) &&
      joinerAt(cursor.tokens, cursor.at + 1)
    )
      return parseMembership(cursor, subject, comparison === "!=");
    return { kind: "compare", subject, comparison, other: parseOther(cursor, depth) };
  };
  const parseAfter = (verb: Verb, isNegated = false): Condition => {
    if (verb === "in") return parseMembership(cursor, subject, isNegated);
    if (isComparison(verb)) return parseComparison(verb);
    const test =
      verb === "matches" ? parsePattern(cursor, subject) : parseSearch(cursor, subject, verb, isNegated || isAfterNot);
    return isNegated ? { kind: "not", part: test } : test;
  };

  const synonym = acceptSynonym(cursor);
  if (synonym) return parseAfter(synonym.verb, synonym.isNegated);
  const verb = cursor.accept("contains", "has", "starts", "ends", "matches", ...COMPARISONS);
  if (verb === "starts" || verb === "ends") cursor.expect("with");
  if (verb) return parseAfter(verb);

  const subjectEnd = cursor.previous.end;
  const saysIs = cursor.accept("is");
  const isNegated = cursor.accept("not") !== undefined;
  if (cursor.accept("in")) return parseMembership(cursor, subject, isNegated);
  if (saysIs && cursor.accept("empty")) return { kind: "empty", subject, isNegated };
  if (saysIs && !isLastWord(cursor, "like") && cursor.accept("like")) {
    if (cursor.accept("any")) cursor.expect("of");
    const list = parseItems(cursor, { mayEndInNumber: true, joiners: ["or"] });
    return { kind: "like", subject, isNegated, list, last: cursor.previous, threshold: parseThreshold(cursor, list) };
  }
  const { token, tokens, at } = cursor;
  if (saysIs && token?.kind === "word" && tokens[at + 1]?.kind === "text" && nearMatch(token.value, ["like"]))
    cursor.fail('"like"');
  if (saysIs && wordOf(token) === "similar" && wordOf(tokens[at + 1]) === "to")
    throw similarTo(token as Token, tokens[at + 1]);
  if (saysIs) return parseComparison(isNegated ? "!=" : "=");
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

const isComparison = (verb: Verb): verb is Comparison => COMPARISONS.some((each) => each === verb);

function parseOther(cursor: Cursor, depth: number): Operand {
  if (cursor.accept("true", "false")) return { kind: "literal", value: wordOf(cursor.previous), at: cursor.previous };
  const other = parseOperand(cursor, depth, "a number, text in quotes or a column");
  if (cursor.previous.kind === "number" && /^[/:]$/.test(cursor.token?.raw ?? ""))
    throw new RuleError(cursor.previous, 'A date or a time goes in quotes, as in "2025-12-30" or "14:05".');
  return other;
}

function parsePattern(cursor: Cursor, subject: Operand): Condition {
  if (cursor.token?.kind !== "pattern") cursor.fail("a regular expression between slashes, such as /check.*out/i");
  return { kind: "matches", subject, pattern: cursor.take() };
}

function parseSearch(cursor: Cursor, subject: Operand, finding: SearchMode, isNegated: boolean): Condition {
  const isAtEdge = finding === "starts" || finding === "ends";
  // A list may be named "none".
  const isNone = wordOf(cursor.token) === "none" && wordOf(cursor.tokens[cursor.at + 1]) === "of";
  const quantity = isNone
    ? wordOf(cursor.take("keyword"))
    : isAtEdge
      ? cursor.accept("any")
      : cursor.accept("any", "all");
  if (quantity) cursor.expect("of");
  const joiners: Joiner[] =
    quantity === "all" ? ["and"] : !quantity && (isAtEdge || isNegated) ? ["or"] : ["or", "and"];
  const list = parseItems(cursor, { joiners });
  const needsAll = quantity ? quantity === "all" : list.kind === "inline" && list.joiner === "and";
  const test: Condition = { kind: "find", subject, finding, needsAll, list };
  return isNone ? { kind: "not", part: test } : test;
}

function parseMembership(cursor: Cursor, subject: Operand, isNegated: boolean): Condition {
  const list = parseItems(cursor, { joiners: isNegated ? ["or", "and"] : ["or"] });
  const mayHaveBy = wordOf(cursor.token) === "by" || (subject.kind !== "literal" && wordOf(subject.name) === "pair");
  if (!mayHaveBy || !cursor.accept("by")) return { kind: "in", subject, isNegated, list };
  const by = { at: cursor.previous, match: cursor.accept("id", "name") ?? cursor.fail('"id" or "name"') };
  return { kind: "in", subject, isNegated, list, by };
}

/** Whether the test ends with this word, which then names a column. */
function isLastWord({ token, tokens, at }: Cursor, word: string): boolean {
  return wordOf(token) === word && endsTest(tokens[at + 1]);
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
