import type { Dictionary } from "./dictionary.ts";
import { type Found, type Token, tokensOf } from "./tokens.ts";

const WORD = /^[\p{L}\p{N}_]/u;
/** With no space around them, these join two tokens into one word, as in `5-fluorouracil`, `O'Neill` or `2.5`. */
const JOINERS = ["-", "'", "’", "."];

/** Finds the next few words after each cue. They end early at any punctuation. */
export function findAfterCues(text: string, cues: Dictionary, words: number): Found[] {
  const tokens = tokensOf(text);
  let first = 0;
  return cues.find(text, tokens).flatMap(([, cueEnd]): Found[] => {
    while (tokens[first]?.start < cueEnd) first++;
    let next = first;
    for (let count = 0; count < words && isWord(tokens[next]); count++) {
      next++;
      while (isJoined(tokens, next)) next += 2;
    }
    return next > first ? [[tokens[first].start, tokens[next - 1].end, 0]] : [];
  });
}

const isWord = (token: Token | undefined): boolean => token !== undefined && WORD.test(token.text);

function isJoined(tokens: Token[], at: number): boolean {
  const [before, sign, after] = tokens.slice(at - 1, at + 2);
  return isWord(after) && JOINERS.includes(sign.text) && before.end === sign.start && sign.end === after.start;
}
