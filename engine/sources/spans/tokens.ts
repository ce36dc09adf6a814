// What a word is to the helpers that find spans. Python's lflens/spans/tokens.py must agree.
import { UNSPACED } from "../../core/unspaced-scripts.ts";

const LETTER = String.raw`[[\p{L}\p{N}_]--[${UNSPACED}]]`;
/** A word, or any other character but a space, with its accents. In scripts without spaces, each character is a word. */
const TOKEN = new RegExp(String.raw`${LETTER}[${LETTER}\p{M}]*|\S\p{M}*`, "gv");
const ASCII_TOKEN = /\w+|\S/g;
const NOT_ASCII = /[^\0-\x7f]/;

/** A span that was found, by its indexes into the string. `type` is the index of the name that a dictionary gives it. */
export type Found = [start: number, end: number, type: number];

export interface Token {
  start: number;
  end: number;
  text: string;
}

const tokeniserFor = (text: string): RegExp => (NOT_ASCII.test(text) ? TOKEN : ASCII_TOKEN);

export function tokensOf(text: string): Token[] {
  return Array.from(text.matchAll(tokeniserFor(text)), ({ index, 0: token }) => ({
    start: index,
    end: index + token.length,
    text: token,
  }));
}

export function wordsOf(text: string): string[] {
  return text.match(tokeniserFor(text)) ?? [];
}

/** The form in which two spellings of a word are the same. */
export function fold(text: string, ignoresCase: boolean): string {
  if (!NOT_ASCII.test(text)) return ignoresCase ? text.toLowerCase() : text;
  const plain = text.normalize("NFC").replaceAll("’", "'");
  return ignoresCase ? plain.replaceAll("İ", "i").toLowerCase().replaceAll("ς", "σ") : plain;
}
