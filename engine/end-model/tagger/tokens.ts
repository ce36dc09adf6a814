// Splits a text into the pieces that the tagger labels.

export interface Token {
  text: string;
  /** In code points. */
  start: number;
  end: number;
  /** What parts it from the token before: nothing, a space, or a line break. The text's start counts as a line break. */
  gap: "" | " " | "\n";
}

/** Scripts that are written without spaces, so that a name may start at any letter. */
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]`;
const ATTACHED = String.raw`[\p{M}\p{Emoji_Modifier}\u{e0020}-\u{e007f}]*`;
/** A word, a flag, or any other character with its marks and the emoji that are joined to it. */
const TOKEN = new RegExp(
  String.raw`(?:(?!${UNSPACED})[\p{L}\p{N}]\p{M}{0,30}){1,200}|\p{RI}{2}|\S${ATTACHED}(?:\u200d\p{Extended_Pictographic}${ATTACHED}){0,10}`,
  "gu",
);
const LINE_BREAK = /[\n\r]/;

export function tokenise(text: string): Token[] {
  const tokens: Token[] = [];
  let [unit, offset] = [0, 0];
  for (const { 0: found, index } of text.matchAll(TOKEN)) {
    // White space has no character of two units.
    const start = offset + index - unit;
    const gap = unit === 0 || LINE_BREAK.test(text.slice(unit, index)) ? "\n" : index > unit ? " " : "";
    [unit, offset] = [index + found.length, start + codePointsIn(found)];
    tokens.push({ text: found, start, end: offset, gap });
  }
  return tokens;
}

function codePointsIn(text: string): number {
  let count = 0;
  for (const _ of text) count++;
  return count;
}
