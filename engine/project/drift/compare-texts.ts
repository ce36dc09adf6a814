import { mean } from "../../analysis/math/arithmetic.ts";
import { addToGroup } from "../../core/grouping.ts";
import { compareNames, counted, percent, quoted } from "../../core/wording.ts";
import type { Pool } from "./pool.ts";
import type { UnknownWords } from "./result.ts";
import { cutsThrough, type Measured, measure, Seen, type Trait } from "./trait.ts";

const MOST = { testedWords: 1000, namedUnknownWords: 10 };

/** Compares the texts' unknown words, their commonest words and their lengths. */
export function compareTexts(pool: Pool): { measured: Measured[]; unknownWords: UnknownWords } {
  const { items, split, words, vocabulary } = pool;
  const seen = new Seen<number>(pool);
  const counts = new Uint32Array(vocabulary.length);
  for (const [item, own] of words.entries())
    for (const word of own) {
      seen.add(item, word);
      counts[word]++;
    }
  const unknown = words.map((own, item) => own.filter((word) => seen.isUnknown(item, word)));
  const shares = unknown.map(({ length }, item) => length && length / words[item].length);
  const byCount = (a: number, b: number): number => counts[b] - counts[a] || compareNames(vocabulary[a], vocabulary[b]);
  // Every number reads as 0, which must not be shown as a word.
  const isShown = (word: number): boolean => !vocabulary[word].includes("0");

  const ofUnknown = cutsThrough(pool, new Map(shares.entries()))
    .filter(({ side, at }) => side === "above" && at < 1)
    .map(
      ({ at, items }): Trait => ({
        kind: "unknown-words",
        name: null,
        trait: at === 0 ? "with an unknown word" : `whose words are over ${percent(at, 0)} unknown`,
        items,
        onlyRises: true,
      }),
    );
  const ofLength = cutsThrough(pool, new Map(items.map(({ text }, item) => [item, text.length]))).map(
    ({ side, at, items }): Trait => ({
      kind: "length",
      name: null,
      trait: `${side === "below" ? "shorter" : "longer"} than ${counted(at, "character")}`,
      items,
    }),
  );
  // The words are chosen by their count in both samples together, which can't favour a difference between them.
  const tested = new Set([...counts.keys()].filter(isShown).sort(byCount).slice(0, MOST.testedWords));
  const itemsWith = new Map<number, number[]>();
  for (const [item, own] of words.entries())
    for (const word of own) if (tested.has(word)) addToGroup(itemsWith, word, item);
  const ofWords = [...itemsWith].map(
    ([word, items]): Trait => ({
      kind: "word",
      name: vocabulary[word],
      trait: `with ${quoted(vocabulary[word])}`,
      items,
    }),
  );

  const unknownInInput = new Set(unknown.slice(split).flatMap((own) => [...own]));
  return {
    measured: measure(pool, [...ofUnknown, ...ofWords, ...ofLength]),
    unknownWords: {
      corpus: mean(shares.slice(0, split)),
      input: mean(shares.slice(split)),
      commonest: [...unknownInInput]
        .filter(isShown)
        .sort(byCount)
        .slice(0, MOST.namedUnknownWords)
        .map((word) => vocabulary[word]),
    },
  };
}
