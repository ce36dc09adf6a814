// Parses what a rule votes: `spam`, `not cake`, or `bread, not cake`.

import type { Cursor } from "./cursor.ts";
import { RuleError } from "./errors.ts";
import { startsSpanSearch } from "./span-search.ts";
import { type Token, wordOf } from "./tokens.ts";
import type { Vote } from "./tree.ts";

const isQuoted = (token: Token | undefined): boolean => token?.kind === "text" || token?.kind === "name";

/** Whether a class may start after this token. */
const opensClass = (token: Token): boolean => wordOf(token) === "not" || wordOf(token) === ",";

/** Whether the words that follow a vote start here. */
function endsVote(tokens: Token[], at: number): boolean {
  return wordOf(tokens[at]) === "if" || startsSpanSearch(tokens, at);
}

/**
 * Without quotes, a class is all that stands before `if`, such as `very good` or `>50K`. It may even be `not spam`, so
 * only the checks, which know the classes, can tell what a `not` or a comma means.
 */
export function parseVote(cursor: Cursor): Vote {
  const { token: first, tokens, at } = cursor;
  const isPart = (index: number): boolean => {
    const [token, previous] = [tokens[index], index > at ? tokens[index - 1] : undefined];
    if (!token || token.line !== first?.line || endsVote(tokens, index)) return false;
    if (isQuoted(token)) return !previous || opensClass(previous);
    return isQuoted(previous) ? wordOf(token) === "," : ["word", "number", "symbol"].includes(token.kind);
  };
  cursor.expected.roles.push("class");
  if (!first) cursor.expected.words.push("not");
  if (!isPart(at)) return cursor.fail("the class to vote for");
  let end = at;
  while (isPart(end)) end++;
  // Where `if` is missing or misspelt, the condition is no part of the class.
  const isList = tokens.slice(at, end).some(opensClass);
  const isAllWords = tokens.slice(at).every(({ kind }) => kind === "word" || kind === "number");
  if (!endsVote(tokens, end) && (tokens[end] || !(isAllWords || isList))) end = at + 1;
  const own = tokens.slice(at, end);
  while (cursor.at < end) cursor.take("class");
  if (!tokens[end] && opensClass(cursor.previous)) {
    cursor.expected.roles.push("class");
    if (wordOf(cursor.previous) === ",") cursor.expected.words.push("not");
    cursor.fail("a class");
  }
  cursor.expected.words.push("if", wordOf(cursor.previous) === "for" ? "each" : "for each");
  if (!tokens[end] && own.length > 1)
    throw new RuleError(joined(own), 'The "if" is missing. A rule reads rule NAME: CLASS if CONDITION.');
  return { whole: joined(own), isPlain: own.length === 1 || !own.some(isQuoted), parts: partsOf(own) };
}

function partsOf(tokens: Token[]): Vote["parts"] {
  const parts: Token[][] = [[]];
  for (const token of tokens)
    if (wordOf(token) === ",") parts.push([]);
    else parts[parts.length - 1].push(token);
  return parts
    .filter(({ length }) => length > 0)
    .map((part) => {
      const against = part.length > 1 && wordOf(part[0]) === "not" ? joined(part.slice(1)) : undefined;
      return { name: joined(part), isQuoted: part.some(isQuoted), against };
    });
}

function joined(tokens: Token[]): Token {
  const value = tokens.map((token, at) => (at > 0 && tokens[at - 1].end < token.start ? " " : "") + token.value);
  return { ...tokens[0], value: value.join(""), end: tokens[tokens.length - 1].end };
}
