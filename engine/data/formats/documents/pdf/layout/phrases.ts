// Joins glyphs into words, and words into phrases. A phrase is a line of a paragraph, or of one cell of a table.
// Distances are in ems, so that they hold for type of any size.

import { boxAround } from "../../../../../core/documents/boxes.ts";
import type { Box } from "../../../../../core/documents/structure.ts";
import { groupBy } from "../../../../../core/grouping.ts";
import type { Glyph } from "../drawing.ts";
import type { Rules } from "./rules.ts";

export type PageWord = Box & { text: string };

/** Its box is only as high as its small letters, so that the boxes of close lines don't overlap. */
export interface Phrase extends Box {
  /** In the order of reading. */
  words: PageWord[];
  text: string;
  size: number;
  isBold: boolean;
}

/** Kerning stays below this, and the narrowest space is above it. */
const WORD_GAP = 0.13;
/** One space is narrower than this even on a typewriter, and the gap between two columns is wider. */
export const PHRASE_GAP = 0.8;
/** The most that the letters of a word are spread for emphasis. */
const WIDEST_TRACKING = 0.35;
/** How far type reaches above and below its baseline, and the height of a small letter. */
const [ASCENT, DESCENT, X_HEIGHT] = [0.8, 0.2, 0.5];
export const BULLET = /^[•·◦▪■□●○◆◇♦►▸‣⁃∙*✓✔➢\ufffd]$/;
const RIGHT_TO_LEFT = /[\p{Script=Hebrew}\p{Script=Arabic}]/u;
/** TeX draws an accent as a glyph of its own, before its letter. */
const ACCENTS = new Map(
  [..."`´ˆ˜¯˘˙¨˚˝ˇ¸"].map((accent, at) => [
    accent,
    "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"[at],
  ]),
);

/** A phrase as it grows. `main` is its largest glyph, whose baseline subscripts leave. */
interface Chain {
  glyphs: Glyph[];
  main: Glyph;
  right: number;
}

export function phrasesOf(glyphs: Glyph[], rules: Rules): Phrase[] {
  const chains: Chain[] = [];
  /** The chains that may still grow, by their baselines in whole points. */
  const open = new Map<number, Chain[]>();
  for (const run of runsOf(withoutLeaders(withoutOverprints(glyphs))).sort((a, b) => a[0].left - b[0].left)) {
    const [first] = run;
    const [level, reach] = [Math.round(first.baseline), Math.ceil(Math.min(first.size, 50))];
    const offset = (chain: Chain): number => Math.abs(chain.main.baseline - first.baseline);
    let best: Chain | undefined;
    for (let near = level - reach; near <= level + reach; near++)
      for (const chain of open.get(near) ?? [])
        if ((!best || offset(chain) < offset(best)) && continues(chain, first, rules)) best = chain;
    if (!best) {
      best = { glyphs: [], main: first, right: first.right };
      chains.push(best);
      open.set(level, [...(open.get(level) ?? []).slice(-2), best]);
    }
    if (first.size > 1.1 * best.main.size) best.main = first;
    for (const glyph of run) best.glyphs.push(glyph);
    best.right = Math.max(best.right, run[run.length - 1].right);
  }
  return chains.map(toPhrase);
}

/** Text that is printed twice, a hair apart, is one bold text. */
function withoutOverprints(glyphs: Glyph[]): Glyph[] {
  const repeats = new Set<Glyph>();
  const emboldened = new Set<Glyph>();
  for (const alike of groupBy(glyphs, ({ text }) => text).values()) {
    alike.sort((a, b) => a.left - b.left);
    for (const [at, glyph] of alike.entries()) {
      if (repeats.has(glyph)) continue;
      const hair = Math.min(0.15 * glyph.size, (glyph.right - glyph.left) / 2);
      for (let next = at + 1; alike[next]?.left <= glyph.left + hair; next++)
        if (Math.abs(alike[next].baseline - glyph.baseline) <= 0.15 * glyph.size) {
          repeats.add(alike[next]);
          if (alike[next].left > glyph.left) emboldened.add(glyph);
        }
    }
  }
  return glyphs
    .filter((glyph) => !repeats.has(glyph))
    .map((glyph) => (emboldened.has(glyph) ? { ...glyph, isBold: true } : glyph));
}

/** Rows of dots or dashes, such as lead from a label to its value, count as white space. */
function withoutLeaders(glyphs: Glyph[]): Glyph[] {
  const marks = glyphs.map(({ text }) => (/^[-=._·…]$/.test(text) ? "." : " ")).join("");
  const kept = marks.replace(/\.{5,}/g, (leader) => "x".repeat(leader.length));
  return glyphs.filter((_, at) => kept[at] !== "x");
}

/** Glyphs that are drawn one after the other and touch stay together, even where other text lies over them. */
function runsOf(glyphs: Glyph[]): Glyph[][] {
  const runs: Glyph[][] = [];
  let last: Glyph | undefined;
  for (let glyph of glyphs) {
    const accent = last && ACCENTS.get(last.text);
    if (last && accent && isOver(last, glyph)) {
      glyph = { ...glyph, text: glyph.text.replace("ı", "i") + accent, space: last.space };
      runs[runs.length - 1].pop();
      last = undefined;
    }
    const near = WORD_GAP * glyph.size;
    if (last && Math.abs(glyph.left - last.right) < near && Math.abs(glyph.baseline - last.baseline) < near)
      runs[runs.length - 1].push(glyph);
    else runs.push([glyph]);
    last = glyph;
  }
  return runs.filter((run) => run.length > 0);
}

function isOver(accent: Glyph, letter: Glyph): boolean {
  const middle = (accent.left + accent.right) / 2;
  return letter.left < middle && middle < letter.right && Math.abs(accent.baseline - letter.baseline) < letter.size / 2;
}

function continues({ glyphs, main, right }: Chain, next: Glyph, rules: Rules): boolean {
  const [small, em] = [Math.min(main.size, next.size), Math.max(main.size, next.size)];
  const gap = (next.left - right) / em;
  // A subscript or superscript is smaller than its line, or touches it.
  const shift = small < 0.9 * em || gap < WORD_GAP ? 0.55 : 0.3;
  // OCR draws wide spaces, and a bullet may stand far from its item.
  const widest = glyphs.length === 1 && BULLET.test(main.text) ? 3 : Math.max(PHRASE_GAP, next.space / em + 0.55);
  // One may stand above the other.
  const overlap = small < 0.9 * em ? 1.2 : 0.6;
  if (gap < -overlap || gap > widest || em > 2.5 * small || Math.abs(next.baseline - main.baseline) > shift * em)
    return false;
  return rules.vertical.crossing([right - 0.1 * em, next.left + 0.1 * em], main.baseline - 0.3 * em).length === 0;
}

function toPhrase({ glyphs, main, right }: Chain): Phrase {
  const { size, baseline } = main;
  const gaps = glyphs.map((glyph, at) => (at === 0 ? Infinity : (glyph.left - glyphs[at - 1].right) / size));
  const inner = gaps.filter((_, at) => at > 0 && glyphs[at].space === 0);
  const usual =
    inner.length >= (glyphs.every(({ text }) => /\p{Lu}/u.test(text)) ? 1 : 3)
      ? inner.sort((a, b) => a - b)[inner.length >> 2]
      : 0;
  const tracking = usual > 0 && usual < WIDEST_TRACKING ? usual : 0;
  const spelled: Glyph[][] = [];
  for (const [at, glyph] of glyphs.entries()) {
    // Some writers draw a space and then step back over it, so a space counts only where it leaves a gap.
    const isApart = gaps[at] - tracking > (glyph.space > 0 ? WORD_GAP / 3 : WORD_GAP);
    if (isApart || isNoteOnNumber(glyphs[at - 1], glyph)) spelled.push([]);
    spelled[spelled.length - 1].push(glyph);
  }
  // A bold heading may end with a plain remark in brackets.
  const bracket = glyphs.findIndex(({ text }) => text === "(");
  const named = bracket > 0 ? glyphs.slice(0, bracket) : glyphs;
  const words = inReadingOrder(spelled, (word) => word.map(({ text }) => text).join("")).map(toWord);
  return {
    words,
    text: words.map(({ text }) => text).join(" "),
    size,
    isBold: named.filter(({ isBold }) => isBold).length > 0.8 * named.length,
    left: glyphs[0].left,
    right,
    top: baseline - X_HEIGHT * size,
    bottom: baseline,
  };
}

/** A raised digit after a number, as in 45¹, must not make it 451. */
function isNoteOnNumber(last: Glyph, next: Glyph): boolean {
  return /^\d\d$/.test(last.text + next.text) && last.baseline - next.baseline > 0.2 * last.size;
}

function toWord(glyphs: Glyph[]): PageWord {
  const boxes = glyphs.map(({ left, right, baseline, size }) => ({
    left,
    right,
    top: baseline - ASCENT * size,
    bottom: baseline + DESCENT * size,
  }));
  const letters = glyphs.map(({ text }) => text);
  return { ...boxAround(boxes), text: inReadingOrder(letters, (letter) => letter).join("") };
}

/** Hebrew and Arabic are read from the right, except for the numbers and Latin words within them. */
function inReadingOrder<Item>(fromLeft: Item[], textOf: (item: Item) => string): Item[] {
  const texts = fromLeft.map(textOf);
  if (!texts.some((text) => RIGHT_TO_LEFT.test(text))) return fromLeft;
  const isForward = texts.map((text) => /[\p{L}\p{N}]/u.test(text) && !RIGHT_TO_LEFT.test(text));
  const runs: Item[][] = [];
  for (const [at, item] of fromLeft.entries())
    if (isForward[at] && isForward[at - 1]) runs[runs.length - 1].push(item);
    else runs.push([item]);
  const isMostlyForward = isForward.filter(Boolean).length > texts.length / 2;
  if (!isMostlyForward) return runs.reverse().flat();
  return fromLeft;
}

/** Makes one phrase of several on a line, given from the left. */
export function joinPhrases(phrases: Phrase[]): Phrase {
  const longest = phrases.reduce((a, b) => (b.text.length > a.text.length ? b : a));
  const { left, right } = boxAround(phrases);
  const text = phrases.map((phrase) => phrase.text).join(" ");
  return { ...longest, left, right, text, words: phrases.flatMap(({ words }) => words) };
}
