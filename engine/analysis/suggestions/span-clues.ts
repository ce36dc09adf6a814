// Suggests LFs for spans: a name that is marked in some places and missed in others, an ending that a class's words
// share, or a word that they follow.
//
// A clue's matches on gold rows are counted. Elsewhere, a match is one that the label has too, one that overlaps
// another span of the label and is taken for wrong, or a new one. The first and the last kind are each right at the rate
//
//   Beta(right + w·s, wrong + w·(1 − s))
//
// where right and wrong count that kind on gold rows. For the first, s is the label's mean probability. For new ones,
// it is the share of all matches that the label bears out.
import escapeRegExp from "escape-string-regexp";
import { increment } from "../../core/grouping.ts";
import { checkpoint, type Job } from "../../core/job.ts";
import { UNSPACED } from "../../core/unspaced-scripts.ts";
import { compareNames } from "../../core/wording.ts";
import { haveSameOffsets, type Span } from "../lists/spans.ts";
import { betaEstimate, type Estimate } from "../math/estimate.ts";
import { patternOf, type TextClue } from "./clue.ts";

/** A row to learn from. Offsets here are indexes into `text`. */
export interface MarkedText {
  text: string;
  /** The label from the votes. */
  labelled: (Span & { probability: number })[];
  gold?: Span[];
}

interface SpanClue {
  clue: TextClue;
  classIndex: number;
  precision: Estimate;
  /** Its matches on gold rows, and those elsewhere that touch a span of the label. */
  evidence: { gold: { rows: number; right: number }; votes: { rows: number; agree: number } };
  /** The places of its matches that touch no span of the label, as `row:start`. */
  fresh: string[];
}

const WORD = new RegExp(String.raw`[${UNSPACED}]|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}])+`, "gu");
const LONGEST_NAME = 6;
const ENDINGS = [3, 4, 5];
/** An ending or a cue must be seen with this many different names, or it is only a part of one. */
const LEAST_NAMES = 4;
/** How many gold matches the share that the label bears out counts as. A name means the same more often than not. */
const WEIGHT = { words: 1, pattern: 4 };
/** How many gold matches the label's probabilities count as. An LF that is wrong about a name is wrong every time. */
const LABEL_WEIGHT = 4;
const LEAST = { precision: 0.7, low: 0.35, fresh: 2, freshShare: 0.5 };
const TRIED_FOR_EACH = 12;

interface Tally {
  clue: TextClue;
  classIndex: number;
  names: Set<string>;
  marked: number;
}

export async function suggestSpanClues(rows: MarkedText[], count: number, job: Job): Promise<SpanClue[]> {
  const tried = (await mostPromising(rows, job)).slice(0, TRIED_FOR_EACH * count);
  const judged: SpanClue[] = [];
  for (const [at, { clue, classIndex }] of tried.entries()) {
    await checkpoint(job, "Judging clues", at / tried.length);
    judged.push(judge(clue, classIndex, rows));
  }
  const meritOf = ({ fresh, precision }: SpanClue): number => fresh.length * precision.value ** 3;
  const [chosen, taken] = [[] as SpanClue[], new Set<string>()];
  for (const each of judged.sort((a, b) => meritOf(b) - meritOf(a))) {
    const { precision, fresh } = each;
    const left = fresh.filter((place) => !taken.has(place)).length;
    if (precision.value < LEAST.precision || precision.low < LEAST.low) continue;
    if (left < Math.max(LEAST.fresh, LEAST.freshShare * fresh.length)) continue;
    for (const place of fresh) taken.add(place);
    if (chosen.push(each) === count) break;
  }
  return chosen;
}

/** Ranks clues by counts of words, which is far quicker than matching each. */
async function mostPromising(rows: MarkedText[], job: Job): Promise<Tally[]> {
  const tallies = new Map<string, Map<number, Tally>>();
  for (const { text, labelled, gold } of rows)
    for (const { start, end, code } of gold ?? labelled)
      for (const [key, clue] of cluesAt(text, start, end)) {
        const ofKey = tallies.get(key) ?? new Map<number, Tally>();
        const tally = ofKey.get(code) ?? { clue: clue(), classIndex: code, names: new Set(), marked: 0 };
        tally.names.add(text.slice(start, end).toLowerCase());
        tally.marked++;
        tallies.set(key, ofKey.set(code, tally));
      }
  const seen = new Map<string, number>();
  for (const [at, { text }] of rows.entries()) {
    await checkpoint(job, "Counting words", at / rows.length);
    const words = Array.from(text.matchAll(WORD), ({ index, 0: { length } }) => [index, index + length]);
    for (const [first, [start]] of words.entries())
      for (const [, end] of words.slice(first, first + LONGEST_NAME))
        for (const [key] of cluesAt(text, start, end)) if (tallies.has(key)) increment(seen, key);
  }
  const promiseOf = (key: string, { marked, clue }: Tally): number => {
    const all = seen.get(key) ?? 0;
    // A name that gold alone has marked may be right on all its other rows.
    return (all - marked) * (clue.kind === "words" ? Math.min(1, (4 * marked) / all) : marked / all) ** 3;
  };
  return [...tallies]
    .flatMap(([key, ofKey]) => Array.from(ofKey.values(), (tally) => ({ key, tally, promise: promiseOf(key, tally) })))
    .filter(({ tally, promise }) => promise > 0 && (tally.clue.kind === "words" || tally.names.size >= LEAST_NAMES))
    .sort((a, b) => b.promise - a.promise || compareNames(a.key, b.key) || a.tally.classIndex - b.tally.classIndex)
    .map(({ tally }) => tally);
}

/** The clues that would match just this stretch, each with a key. */
export function cluesAt(text: string, start: number, end: number): [key: string, clue: () => TextClue][] {
  const words = text.slice(start, end).toLowerCase();
  const name: [string, () => TextClue] = [`=${words}`, () => ({ kind: "words", column: "text", words })];
  // Languages agree on what \w and \b mean only for these letters.
  if (!/^[a-z]+$/.test(words)) return [name];
  const pattern = (source: string): [string, () => TextClue] => [
    source,
    () => ({ kind: "pattern", column: "text", source, flags: "i" }),
  ];
  const cue = /\b[a-z]+\.? $/i.exec(text.slice(Math.max(0, start - 20), start))?.[0].toLowerCase();
  return [
    name,
    ...ENDINGS.filter((length) => length < words.length).map((length) =>
      pattern(String.raw`\b[a-z]+${words.slice(-length)}\b`),
    ),
    ...(cue ? [pattern(String.raw`(?<=\b${escapeRegExp(cue)})[a-z]+\b`)] : []),
  ];
}

function judge(clue: TextClue, classIndex: number, rows: MarkedText[]): SpanClue {
  const { source, flags } = patternOf(clue);
  const pattern = new RegExp(source, `${flags}g`);
  const [agreed, contested, added] = [0, 1, 2].map(() => ({ open: 0, known: 0, right: 0 }));
  const fresh: string[] = [];
  let probabilities = 0;
  for (const [row, { text, labelled, gold }] of rows.entries())
    for (const { index: start, 0: found } of text.matchAll(pattern)) {
      const match = { start, end: start + found.length, code: classIndex };
      const isMatch = (span: Span): boolean => haveSameOffsets(span, match) && span.code === classIndex;
      const touched = labelled.find((span) => span.start < match.end && start < span.end);
      if (!touched) fresh.push(`${row}:${start}`);
      const kind = !touched ? added : isMatch(touched) ? agreed : contested;
      kind[gold ? "known" : "open"]++;
      if (gold?.some(isMatch)) kind.right++;
      if (touched && kind === agreed && !gold) probabilities += touched.probability;
    }
  const total = (key: keyof typeof agreed): number => agreed[key] + contested[key] + added[key];
  const rateOf = ({ known, right }: typeof agreed, share: number, weight: number): Estimate =>
    betaEstimate(right + weight * share, known - right + weight * (1 - share));
  const ofAgreed = rateOf(agreed, (probabilities + 0.5) / (agreed.open + 1), LABEL_WEIGHT);
  const ofAdded = rateOf(added, (ofAgreed.value * agreed.open + 0.5) / (total("open") + 1), WEIGHT[clue.kind]);
  // The matches are a sample of those to come, so even where all have gold, some doubt is left.
  const shareBy = (key: keyof Estimate, unseen: number): number =>
    (total("right") + ofAgreed[key] * agreed.open + ofAdded[key] * added.open + unseen) /
    (total("known") + total("open") + 1);
  return {
    clue,
    classIndex,
    precision: { value: shareBy("value", 0.5), low: shareBy("low", 0), high: shareBy("high", 1) },
    evidence: {
      gold: { rows: total("known"), right: total("right") },
      votes: { rows: agreed.open + contested.open, agree: agreed.open },
    },
    fresh,
  };
}
