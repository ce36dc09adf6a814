// Parses the items that a test looks for: texts and numbers, the name of a list, or a file.
import { plainNumber } from "../../../data/cells.ts";
import type { Cursor } from "./cursor.ts";
import { RuleError } from "./errors.ts";
import { endsTest } from "./synonyms.ts";
import { type Token, wordOf } from "./tokens.ts";
import type { Items, Literal } from "./tree.ts";

/** These words name a column or a list only in backticks. */
const CONNECTIVES = ["and", "or", "not", "if"];
const QUOTE_ADVICE = ' Text goes in quotes, as in "this".';

export type Joiner = "and" | "or";

export function isBareName(token: Token | undefined): boolean {
  return token?.kind === "name" || (token?.kind === "word" && !CONNECTIVES.includes(wordOf(token)));
}

export function isLiteral(token: Token | undefined): boolean {
  return token?.kind === "text" || token?.kind === "number";
}

/** Digits that a cell would keep as text, such as 007, are text here too. */
export function takeLiteral(cursor: Cursor): Literal {
  const { kind, value } = cursor.take();
  return kind === "number" ? (plainNumber(value.replace(/^[−–]/, "-").replace(/^\+/, "")) ?? value) : value;
}

/** The "and" or "or" at this place if a bare value follows it. In `or 18 > age`, the value starts a test of its own. */
export function joinerAt(tokens: Token[], at: number): Joiner | undefined {
  const [word, after] = [wordOf(tokens[at]), tokens[at + 2]];
  if ((word !== "and" && word !== "or") || !isLiteral(tokens[at + 1])) return undefined;
  const goesOn = [",", "if", "with"].includes(wordOf(after));
  const isThreshold = wordOf(after) === "at" && tokens[at + 1].kind === "text";
  return endsTest(after) || goesOn || isThreshold ? word : undefined;
}

export function close(cursor: Cursor, opening: Token, wanted: string): void {
  if (cursor.accept(")")) return;
  if (cursor.token) cursor.fail(wanted);
  throw new RuleError(opening, "This bracket is never closed. Add the closing one.");
}

interface ItemOptions {
  mayBeNamed?: boolean;
  mayEndInNumber?: boolean;
  /** The words that may stand for a comma here, of which one list uses only one. */
  joiners?: Joiner[];
}

export function parseItems(
  cursor: Cursor,
  { mayBeNamed = true, mayEndInNumber = false, joiners = ["or", "and"] }: ItemOptions = {},
): Items {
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
  let joiner: Joiner | undefined;
  const acceptSeparator = (): boolean => {
    const hasComma = cursor.accept(",") !== undefined;
    const next = joinerAt(cursor.tokens, cursor.at);
    if (!next) return hasComma && isLiteral(cursor.token);
    if (joiner && next !== joiner)
      throw new RuleError(
        cursor.token as Token,
        'These items have both "and" and "or". Give each group a test of its own.',
      );
    if (!joiners.includes(next))
      throw new RuleError(cursor.token as Token, `It is unclear what "${next}" means between these items. Use commas.`);
    joiner = next;
    cursor.take("keyword");
    return true;
  };
  do values.push(takeLiteral(cursor));
  while (acceptSeparator());
  const series = cursor.tokens.slice(first, cursor.at);
  const tokens = series.filter(isLiteral);
  refuseThousands(series);
  const isThreshold = cursor.token?.kind === "number" && !opening && mayEndInNumber;
  if (isLiteral(cursor.token) && !isThreshold) cursor.fail("a comma between the items");
  if (opening) close(cursor, opening, 'an item in quotes, or ")"');
  return { kind: "inline", values, tokens, joiner };
}

/**
 * Refuses a number with a thousands separator. `100,200` passes as two items, unless other items have spaces between
 * them.
 */
function refuseThousands(series: Token[]): void {
  const hasSpaces = series.some((token, at) => at > 0 && token.start > series[at - 1].end);
  for (let at = 2; at < series.length; at++) {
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
