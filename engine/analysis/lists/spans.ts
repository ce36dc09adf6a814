/** A stretch of a row's text. Offsets count code points of the text that LFs see, and the end is exclusive. */
export interface Span {
  start: number;
  end: number;
  /** A class's index or, in a vote, any code of `answers.ts`. */
  code: number;
}

/** How many numbers a span takes in a list. */
export const SPAN_WIDTH = 3;

export function compareSpans(a: Span, b: Span): number {
  return a.start - b.start || a.end - b.end || a.code - b.code;
}

/** The one list that stands for these spans, whatever their order and repeats. */
export function listOfSpans(spans: readonly Span[]): number[] {
  return spans
    .toSorted(compareSpans)
    .filter((span, at, sorted) => at === 0 || compareSpans(span, sorted[at - 1]) !== 0)
    .flatMap(({ start, end, code }) => [start, end, code]);
}

export function spansOfList(list: ArrayLike<number>): Span[] {
  const spans: Span[] = [];
  for (let at = 0; at < list.length; at += SPAN_WIDTH)
    spans.push({ start: list[at], end: list[at + 1], code: list[at + 2] });
  return spans;
}

export function haveSameOffsets(a: Span, b: Span): boolean {
  return a.start === b.start && a.end === b.end;
}

/** Each pair of a span of `first` and one of `second` that share a character. Both are sorted by their starts. */
export function overlappingPairs<A extends Span, B extends Span>(first: readonly A[], second: readonly B[]): [A, B][] {
  const pairs: [A, B][] = [];
  let from = 0;
  for (const a of first) {
    while (from < second.length && second[from].end <= a.start) from++;
    for (let at = from; at < second.length && second[at].start < a.end; at++)
      if (second[at].end > a.start) pairs.push([a, second[at]]);
  }
  return pairs;
}
