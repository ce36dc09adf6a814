// Parses what follows the phrases of `is like`, and words the slips that are common there.
import { isValidThreshold } from "../../../analysis/meaning/likeness.ts";
import { replacement } from "../../lf-files/fixer.ts";
import type { Cursor } from "./cursor.ts";
import { RuleError } from "./errors.ts";
import { type Token, wordOf } from "./tokens.ts";
import type { Items, LikeTest } from "./tree.ts";

const EXAMPLE = 'is like "where is my card" at least 0.6';
/** What users write in place of "at least". */
const OTHER_WORDS = [">", ">=", "above", "over", "threshold", "at", "with", "least"];

export function parseThreshold(cursor: Cursor, phrases: Items): LikeTest["threshold"] {
  if (phrases.kind === "inline") refuseNonPhrases(phrases.tokens);
  const [first, second] = cursor.tokens.slice(cursor.at, cursor.at + 2);
  if (OTHER_WORDS.includes(wordOf(first)) && second?.kind === "number")
    throw misplacedThreshold(cursor.previous, second);
  if (first?.kind === "number") throw misplacedThreshold(cursor.previous, first);
  if (!cursor.accept("at")) return undefined;
  cursor.expect("least");
  if (cursor.token?.kind !== "number") cursor.fail("a number between 0 and 1, such as 0.6");
  const at = cursor.take();
  const value = at.raw.endsWith("%") ? Number(at.raw.slice(0, -1)) / 100 : Number(at.raw);
  if (isValidThreshold(value)) return { value, at };
  const decimals = at.raw === "0" && cursor.token?.raw === "," ? cursor.tokens[cursor.at + 1] : undefined;
  const meant = decimals ? Number(`0.${decimals.raw}`) : value / 100;
  const edits = [replacement({ start: at.start, end: (decimals ?? at).end }, String(meant))];
  const fixes = isValidThreshold(meant) ? [{ title: `Write ${meant}`, edits }] : [];
  throw new RuleError(at, `A threshold is above 0 and at most 1, as in ${EXAMPLE}.`, fixes);
}

function refuseNonPhrases(tokens: Token[]): void {
  for (const [at, token] of tokens.entries()) {
    if (token.kind === "number" && at > 0) throw misplacedThreshold(tokens[at - 1], token);
    if (token.kind === "number" || token.value.trim() === "")
      throw new RuleError(token, `Write a phrase in quotes here, as in ${EXAMPLE}.`);
  }
}

function misplacedThreshold(before: Token, number: Token): RuleError {
  const edits = [replacement({ start: before.end, end: number.start }, " at least ")];
  return new RuleError(number, `A threshold follows "at least", as in ${EXAMPLE}.`, [
    { title: `Write "at least ${number.raw}"`, edits },
  ]);
}

/** SQL's LIKE looks for a pattern, so a bare "like" is not taken for the test by meaning. */
export function bareLike(like: Token, subjectEnd: number): RuleError {
  return new RuleError(like, 'To compare by meaning, write "is like". To find a part of the text, write "contains".', [
    { title: 'Write "is like"', edits: [{ offset: subjectEnd, length: 0, content: " is" }] },
  ]);
}

export function similarTo(similar: Token, to: Token): RuleError {
  return new RuleError(similar, 'To compare by meaning, write "is like".', [
    { title: 'Write "is like"', edits: [replacement({ start: similar.start, end: to.end }, "like")] },
  ]);
}
