// Turns the training rows into passages of tokens, with their spans' offsets in tokens.
import { compareSpans, type Span, spansOfList } from "../../analysis/lists/spans.ts";
import type { Input } from "../learner.ts";
import type { Target, TrainingSet } from "../training-set.ts";
import type { LikelySpan } from "./lattice.ts";
import { type Token, tokenise } from "./tokens.ts";

/** Limits on the tokens that are learned from, and on those times the number of classes. */
const MOST = { tokens: 500_000, cells: 6e6 };
/** No more of a text is read than this many characters for each token that there is room for. */
const CHARACTERS_PER_TOKEN = 20;
/** A passage ends at the first full stop after `least` tokens, or else after `most`, but never inside a span. */
const PASSAGE = { least: 20, most: 100 };
const FULL_STOP = /^[.!?。！？]$/;

export interface Example {
  tokens: Token[];
  /** They don't overlap. */
  spans: LikelySpan[];
  source: Target["source"] | null;
}

export function textIn({ text }: Input): string {
  return typeof text === "string" ? text : "";
}

/** Takes the gold rows first. Rows without a span get at most half of the room, so that rare entities aren't crowded out. */
export function examplesOf({ inputs, targets, classCount }: TrainingSet): { examples: Example[]; isCut: boolean } {
  let room = Math.floor(Math.min(MOST.tokens, MOST.cells / (classCount + 1)));
  let [roomForEmpty, isCut] = [room / 2, false];
  const hasGold = (row: number): boolean => (targets[row]?.source ?? "votes") !== "votes";
  const rows = [...inputs.keys()];
  const examples: Example[] = [];
  for (const row of [...rows.filter(hasGold), ...rows.filter((each) => !hasGold(each))]) {
    const [text, target] = [textIn(inputs[row]), targets[row]];
    const isEmpty = !hasGold(row) && !target?.list?.length;
    const allowed = Math.floor(isEmpty ? Math.min(room, roomForEmpty) : room);
    const read = tokenise(text.slice(0, allowed * CHARACTERS_PER_TOKEN));
    const tokens = read.slice(0, allowed);
    isCut ||= read.length > allowed || text.length > allowed * CHARACTERS_PER_TOKEN;
    room -= tokens.length;
    if (isEmpty) roomForEmpty -= tokens.length;
    if (tokens.length > 0)
      examples.push({ tokens, spans: target ? onTokens(target, tokens) : [], source: target?.source ?? null });
  }
  return { examples, isCut };
}

/** A span grows to the whole of each token that it touches. Of spans that then overlap, the first and longest is kept. */
function onTokens({ list = [], candidates = [], probabilities }: Target, tokens: Token[]): LikelySpan[] {
  let place = 0;
  const withProbability = (span: Span): LikelySpan => {
    while (place < candidates.length && compareSpans(candidates[place], span) < 0) place++;
    return { ...span, probability: probabilities[place] ?? 1 };
  };
  const own = spansOfList(list)
    .map(withProbability)
    .sort((a, b) => a.start - b.start || b.end - a.end);
  const spans: LikelySpan[] = [];
  let start = 0;
  for (const span of own) {
    while (start < tokens.length && tokens[start].end <= span.start) start++;
    if (start < (spans.at(-1)?.end ?? 0)) continue;
    let end = start;
    while (end < tokens.length && tokens[end].start < span.end) end++;
    if (end > start) spans.push({ ...span, start, end });
  }
  return spans;
}

/** Some of an example's tokens, which make one step of training. The spans' offsets count from `from`. */
export interface Passage {
  from: number;
  to: number;
  spans: LikelySpan[];
}

export function passagesOf({ tokens, spans }: Example): Passage[] {
  const passages: Passage[] = [];
  let [from, first, next] = [0, 0, 0];
  for (let to = 1; to <= tokens.length; to++) {
    while (next < spans.length && spans[next].end <= to) next++;
    if (next < spans.length && spans[next].start < to) continue;
    const isStop = FULL_STOP.test(tokens[to - 1].text) || tokens[to]?.gap === "\n";
    if (to < tokens.length && to - from < (isStop ? PASSAGE.least : PASSAGE.most)) continue;
    const own = spans.slice(first, next).map((span) => ({ ...span, start: span.start - from, end: span.end - from }));
    passages.push({ from, to, spans: own });
    [from, first] = [to, next];
  }
  return passages;
}
