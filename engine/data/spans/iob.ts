// Tags on tokens, in the schemes IOB1, IOB2, BILOU, BIOES and BMES.
import type { ReadOptions } from "../table.ts";
import { countCodePoints, type Offsets } from "./alignment.ts";
import type { FileSpan } from "./file-span.ts";

/** spaCy writes `-` for a token whose tag is not known. */
const UNKNOWN = ["-", "_"];
const TAG = /^([BILUESM])(?:[-_](.+))?$/;
/** The class of a file whose tags are a bare B and I. */
const UNTYPED = "ENTITY";
/** Scripts that put no spaces between words, with their punctuation. */
export const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\u3001-\u303f\u30fc\uff01-\uff65]/u;

export const isTag = (tag: string): boolean => tag === "O" || TAG.test(tag);
export const isTagOrUnknown = (tag: string): boolean => isTag(tag) || UNKNOWN.includes(tag);

export function untypedClass({ classes }: ReadOptions): string {
  return classes?.length === 1 ? classes[0] : UNTYPED;
}

/**
 * Reads every scheme by the rule of CoNLL's own scorer: a tag that can't continue the entity before it starts a new one.
 * Gives null if a tag is unknown, since gold must be complete.
 */
export function spansOfTags(tags: string[], tokens: Offsets[], untyped = UNTYPED): FileSpan[] | null {
  if (tags.some((tag) => UNKNOWN.includes(tag))) return null;
  const spans: FileSpan[] = [];
  let open: FileSpan | undefined;
  for (const [at, tag] of tags.entries()) {
    const [, prefix, label = untyped] = TAG.exec(tag) ?? [];
    if (prefix === undefined) open = undefined;
    else if (open?.label === label && "IMLE".includes(prefix)) open.end = tokens[at].end;
    else {
      open = { ...tokens[at], label };
      spans.push(open);
    }
    if (prefix !== undefined && "LEUS".includes(prefix)) open = undefined;
  }
  return spans;
}

/** Joins tokens into a text: with spaces, but for Chinese and Japanese, whose files have a character on each line. */
export function joinTokens(words: string[]): { text: string; tokens: Offsets[] } {
  const isUnspaced = words.map((word) => UNSPACED.test(word));
  const hasUnspaced = isUnspaced.includes(true);
  const isGlued = (at: number): boolean =>
    isUnspaced[at - 1] || isUnspaced[at] || (hasUnspaced && words[at - 1].length === 1 && words[at].length === 1);
  let [text, end] = ["", 0];
  const tokens = words.map((word, at) => {
    const gap = at === 0 || isGlued(at) ? "" : " ";
    const start = end + gap.length;
    [text, end] = [text + gap + word, start + countCodePoints(word)];
    return { start, end };
  });
  return { text, tokens };
}

/** Where each token is in a text that has nothing else but white space. Undefined if the text is another. */
export function findTokens(words: string[], text: string): Offsets[] | undefined {
  const tokens: Offsets[] = [];
  let [unit, end] = [0, 0];
  for (const word of words) {
    const found = text.indexOf(word, unit);
    if (found < 0 || text.slice(unit, found).trim() !== "") return undefined;
    const start = end + found - unit;
    [unit, end] = [found + word.length, start + countCodePoints(word)];
    tokens.push({ start, end });
  }
  return tokens;
}
