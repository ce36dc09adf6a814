import type { Sentence } from "../../core/pairs/pair.ts";
import type { Range } from "./places.ts";

/** One locale, so that every machine finds the same sentences. */
const SEGMENTER = new Intl.Segmenter("en", { granularity: "sentence" });
/** Text is segmented in windows of this length, since the segmenter copies its whole input for each sentence. */
const WINDOW = 4000;
/** Unicode's rules end a sentence after each of these, where a capital follows. */
const ABBREVIATION = /(?:^|[\s(])(?:Mrs?|Ms|Dr|Prof|St|Sen|Rep|Gov|Gen|Figs?|vs|cf|e\.g|i\.e|approx|et al)\.\s*$/;
const MAX_ABBREVIATION_LENGTH = 12;
/** A line break inside a paragraph. Unicode's rules would end a sentence there, but only a list item should. */
const WRAPPED_LINE = /(?<=\S[ \t]*)\r?\n(?![ \t]*(?:[\r\n]|[-*•] ))/g;

/** A full stop between a word or number and a lower-case letter, where Unicode's rules never end a sentence. */
const STOP_BEFORE_LOWER_CASE =
  /(?<=(?:\p{L}{4}|\d|[)\]%])(?<!\b(?:approx|resp|incl|conc|subsp|dept|corp)))\.\s+(?=\p{Ll})/giu;
/** A name such as "p53" or "mRNA", which keeps its lower-case letter at the start of a sentence. */
const SYMBOL = /^\p{Ll}+-?[\p{Lu}\d]/u;

/** Splits text into trimmed sentences. None ends inside a range of `whole`, and one ends at `titleEnd`. */
export function splitSentences(text: string, whole: Range[], titleEnd = 0): Sentence[] {
  const starts = new Set(whole.map(({ start }) => start));
  const beforeNames = Array.from(
    text.matchAll(STOP_BEFORE_LOWER_CASE),
    ({ 0: stop, index }) => index + stop.length,
  ).filter(
    (end) =>
      /\p{Ll}/u.test(text[end]) && (starts.has(end) || SYMBOL.test(text.slice(end, end + MAX_ABBREVIATION_LENGTH))),
  );
  const ends = [...endsOf(text.replace(WRAPPED_LINE, (lineEnd) => " ".repeat(lineEnd.length))), ...beforeNames].filter(
    (end) => !ABBREVIATION.test(text.slice(Math.max(0, end - MAX_ABBREVIATION_LENGTH), end)),
  );
  const spans = whole.toSorted((a, b) => a.start - b.start);
  const sentences: Sentence[] = [];
  let [from, next, reach] = [0, 0, 0];
  for (const end of [...ends, titleEnd, text.length].sort((a, b) => a - b)) {
    while (spans[next]?.start < end) reach = Math.max(reach, spans[next++].end);
    const piece = reach > end ? "" : text.slice(from, end);
    if (piece.trim() === "") continue;
    const start = end - piece.trimStart().length;
    sentences.push({ index: sentences.length, start, end: from + piece.trimEnd().length });
    from = end;
  }
  return sentences;
}

/** Splits each block of a structured document on its own, so that no sentence runs from one cell into the next. */
export function splitBlocks(text: string, blocks: Range[], whole: Range[]): Sentence[] {
  const spans = whole.toSorted((a, b) => a.start - b.start);
  let next = 0;
  return blocks
    .flatMap(({ start: shift, end }) => {
      const own: Range[] = [];
      for (; spans[next]?.start < end; next++)
        own.push({ start: spans[next].start - shift, end: spans[next].end - shift });
      const found = splitSentences(text.slice(shift, end), own);
      // A span that runs on into the next block leaves its sentence open.
      return found.length > 0 && own.every((span) => span.end <= end - shift)
        ? found.map((each) => ({ start: shift + each.start, end: shift + each.end }))
        : [{ start: shift, end }];
    })
    .map((range, index) => ({ index, ...range }));
}

function* endsOf(text: string): Generator<number> {
  for (let start = 0; start < text.length; ) {
    const starts = Array.from(SEGMENTER.segment(text.slice(start, start + WINDOW)), ({ index }) => start + index);
    // The window's last sentence may go on, and the end before it may depend on what was cut off.
    const sure = starts.slice(1, start + WINDOW >= text.length ? undefined : -1);
    yield* sure;
    start = start + WINDOW >= text.length ? text.length : (sure.at(-1) ?? start + WINDOW / 2);
    if (sure.length === 0 && starts[1] <= start) yield starts[1];
  }
}

/** Adds its sentence to each span. The spans must be in the order of the text. */
export function withSentences<Span extends { start: number }>(
  spans: Span[],
  sentences: Sentence[],
): (Span & { sentence: Sentence })[] {
  let at = 0;
  return spans.map((span) => {
    while (at + 1 < sentences.length && sentences[at].end <= span.start) at++;
    return { ...span, sentence: sentences[at] };
  });
}
