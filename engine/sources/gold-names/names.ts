// A dictionary of the names that gold marks. A name gets a class if most of its mentions in the gold have that class.
import { haveSameOffsets, type Span } from "../../analysis/lists/spans.ts";
import { increment } from "../../core/grouping.ts";
import { compareNames } from "../../core/wording.ts";
import { RawText } from "../../data/candidates/offsets.ts";
import { keyOf } from "../../data/store/id-keys.ts";
import { codePointCounter } from "../spans/code-points.ts";
import { Dictionary } from "../spans/dictionary.ts";
import { fold, wordsOf } from "../spans/tokens.ts";

export interface GoldText {
  text: string;
  spans: Span[];
}

/** It learns again after each new label, and Spark sends the texts to every executor. */
const MOST_CHARACTERS = 2e6;
const UNMARKED = -1;

/** The texts to learn from: each once, and as many as fit, whatever the order of the rows. */
export function chooseGoldTexts(all: GoldText[]): GoldText[] {
  const sorted = all
    .map((each) => ({ each, key: keyOf(each.text) }))
    .sort((a, b) => a.key - b.key || compareNames(JSON.stringify(a.each.spans), JSON.stringify(b.each.spans)));
  const chosen: GoldText[] = [];
  for (let [at, length] = [0, 0]; at < sorted.length && length < MOST_CHARACTERS; at++) {
    if (sorted[at].key === sorted[at - 1]?.key) continue;
    chosen.push(sorted[at].each);
    length += sorted[at].each.text.length;
  }
  return chosen;
}

/** A text with gold is marked by the other texts' names alone, or the source would look perfect. */
export function nameFinder(gold: GoldText[]): (text: string) => Span[] {
  const [dictionary, numbers] = [new Dictionary(true), new Map<string, number>()];
  for (const { text, spans } of gold) {
    const raw = new RawText(text);
    for (const { start, end } of spans) {
      const name = wordsOf(fold(raw.slice(start, end), true)).join(" ");
      if (!numbers.has(name)) dictionary.add(name, numbers.set(name, numbers.size).size - 1);
    }
  }
  /** Each mention's `code` is the number of its name. */
  const mentionsIn = (text: string): Span[] => {
    const pointAt = codePointCounter(text);
    return dictionary.find(text).map(([start, end, code]) => ({ start: pointAt(start), end: pointAt(end), code }));
  };
  const tally = (texts: GoldText[]): Map<number, Map<number, number>> => {
    const byName = new Map<number, Map<number, number>>();
    for (const { text, spans } of texts)
      for (const mention of mentionsIn(text)) {
        const counts = byName.get(mention.code) ?? new Map<number, number>();
        increment(counts, spans.find((span) => haveSameOffsets(span, mention))?.code ?? UNMARKED);
        byName.set(mention.code, counts);
      }
    return byName;
  };
  const [all, byText] = [tally(gold), new Map(gold.map((each) => [each.text, each]))];
  return (text) => {
    const own = byText.get(text);
    const leftOut = own && tally([own]);
    return mentionsIn(text).flatMap((mention) => {
      const counts = Array.from(all.get(mention.code) ?? [], ([code, count]) => ({
        code,
        count: count - (leftOut?.get(mention.code)?.get(code) ?? 0),
      }));
      const total = counts.reduce((sum, { count }) => sum + count, 0);
      const code = counts.find(({ count }) => 2 * count > total)?.code ?? UNMARKED;
      return code === UNMARKED ? [] : { ...mention, code };
    });
  };
}
