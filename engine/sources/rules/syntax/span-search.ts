// Parses the part of a rule that finds spans, such as `for each name in file "drugs.txt"`.

import type { Cursor } from "./cursor.ts";
import { RuleError } from "./errors.ts";
import { parseItems } from "./items.ts";
import { type Token, wordOf } from "./tokens.ts";
import type { SpanSearch } from "./tree.ts";

export function startsSpanSearch(tokens: Token[], at: number): boolean {
  return wordOf(tokens[at]) === "for" && wordOf(tokens[at + 1]) === "each";
}

export function parseSpanSearch(cursor: Cursor): SpanSearch | undefined {
  if (!startsSpanSearch(cursor.tokens, cursor.at)) return undefined;
  const [first, second] = [cursor.take("keyword"), cursor.take("keyword")];
  const at = second.line === first.line ? { ...first, end: second.end } : first;
  if (cursor.accept("match")) {
    cursor.expect("of");
    if (cursor.token?.kind !== "pattern")
      cursor.fail(String.raw`a regular expression between slashes, such as /\d+ mg/`);
    return { kind: "pattern", at, pattern: cursor.take() };
  }
  if (cursor.accept("name")) {
    cursor.expect("in");
    const list = parseItems(cursor);
    const isExact = wordOf(cursor.token) === "with";
    if (!isExact) cursor.expected.words.push("with exact case");
    for (const word of isExact ? ["with", "exact", "case"] : []) cursor.expect(word, '"exact case"');
    return { kind: "names", at, list, ignoresCase: !isExact };
  }
  const words = cursor.token?.kind === "number" ? countOf(cursor.take()) : undefined;
  if (!cursor.accept(...(words ? ["words", "word"] : ["word"])))
    cursor.fail(words ? '"words after"' : '"name in", "match of", "word after" or "2 words after"');
  cursor.expect("after");
  return { kind: "after", at, list: parseItems(cursor), words: words ?? 1 };
}

function countOf(token: Token): number {
  if (/^[1-9]\d{0,5}$/.test(token.value)) return Number(token.value);
  throw new RuleError(token, "The number of words is a whole number above 0.");
}
