// Finds the abbreviations that a text defines, as in "acute renal failure (ARF)", after Schwartz and Hearst (2003).
import type { Token } from "./tokens.ts";

const SHORT_FORM = /^(?=.*\p{Lu})[\p{L}\p{N}]{2,10}$/u;

/** Maps each short form to the place of its long form's last token. */
export function findAbbreviations(tokens: Token[]): Map<string, number> {
  const defined = new Map<string, number>();
  for (let at = 2; at + 1 < tokens.length; at++) {
    const { text } = tokens[at];
    if (tokens[at - 1].text !== "(" || !");,".includes(tokens[at + 1].text) || defined.has(text)) continue;
    if (SHORT_FORM.test(text) && isSpelledBy(text, tokens.slice(Math.max(0, at - 1 - 2 * text.length), at - 1)))
      defined.set(text, at - 2);
  }
  return defined;
}

/** Whether the short form's letters come in order in the words, with the first at the start of a word. */
function isSpelledBy(short: string, words: Token[]): boolean {
  const long = words.map(({ text }) => ` ${text.toLowerCase()}`).join("");
  const [first, ...rest] = short.toLowerCase().replace(/\p{N}/gu, "");
  let at = long.indexOf(` ${first}`) + 1;
  for (const letter of rest) if (at > 0) at = Math.max(0, long.indexOf(letter, at + 1));
  return at > 0;
}
