// Cuts a text into tokens, for the formats that have them.
import { countCodePoints, type Offsets } from "../../../data/spans/alignment.ts";
import { UNSPACED } from "../../../data/spans/iob.ts";
import type { SpanDocument } from "./format.ts";

type Token = Offsets & { text: string };

const LETTER = `(?:(?!${UNSPACED.source})[\\p{L}\\p{M}\\p{N}_])`;
/** An emoji keeps its modifiers, and those that are joined to it. */
const SYMBOL = String.raw`\p{RI}{2}|\S(?:[\p{M}\p{EMod}]|\u200d\p{ExtPict}?)*`;
/** A word keeps an apostrophe or a point inside it, as in "don't" and "2.5". */
const OF_TEXT = new RegExp(`${LETTER}+(?:['’.]${LETTER}+)*|${SYMBOL}`, "gu");
const OF_TOKENISED = new RegExp(`(?:(?!${UNSPACED.source})\\S)+|${SYMBOL}`, "gu");

/** A token is also cut where a span starts or ends inside it, so that every span is a run of whole tokens. */
export function tokensOf({ text, spans, isTokenised }: SpanDocument): Token[] {
  const cuts = new Set(spans.flatMap(({ start, end }) => [start, end]));
  const tokens: Token[] = [];
  let [unit, offset] = [0, 0];
  for (const { 0: word, index } of text.matchAll(isTokenised ? OF_TOKENISED : OF_TEXT)) {
    offset += countCodePoints(text.slice(unit, index));
    unit = index + word.length;
    for (const [at, character] of [...word].entries()) {
      if (at === 0 || cuts.has(offset)) tokens.push({ start: offset, end: offset, text: "" });
      const token = tokens[tokens.length - 1];
      token.text += character;
      token.end = ++offset;
    }
  }
  return tokens;
}

/** spaCy and Prodigy make a token of all white space but the one space that may follow a token. */
export function spacyTokensOf(document: SpanDocument): (Token & { ws: boolean })[] {
  const characters = [...document.text];
  const tokens: ReturnType<typeof spacyTokensOf> = [];
  let start = 0;
  const addSpaceUpTo = (end: number): void => {
    if (start < end) tokens.push({ start, end, text: characters.slice(start, end).join(""), ws: false });
  };
  for (const token of tokensOf(document)) {
    addSpaceUpTo(token.start);
    const ws = characters[token.end] === " ";
    tokens.push({ ...token, ws });
    start = token.end + Number(ws);
  }
  addSpaceUpTo(characters.length);
  return tokens;
}
