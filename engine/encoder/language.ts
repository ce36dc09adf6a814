// Tells where an encoder that knows only English would be given other text.
import { DEFAULT_ENCODER, MULTILINGUAL_ENCODER } from "./source.ts";

const SAMPLE = { texts: 600, charactersOfEach: 300, passages: 5 };
/** Below this many letters, a guess at the language is mostly wrong. */
const FEWEST_LETTERS = 60;
/** On a scale where the likeliest language is 1 and the middle one 0. English with many names or much code isn't first. */
const STILL_ENGLISH = 0.6;

/** Picks at even steps, so that a sorted corpus isn't judged by its start. */
export function spread<Item>(items: readonly Item[], most: number): Item[] {
  const length = Math.min(items.length, most);
  return Array.from({ length }, (_, at) => items[Math.floor((at * items.length) / length)]);
}

/** Short texts say little each, so they are joined into a few passages, and most of those decide. */
export async function isOtherThanEnglish(texts: readonly string[]): Promise<boolean> {
  const { francAll } = await import("franc-min");
  const sample = [...new Set(spread(texts, SAMPLE.texts))].map((text) =>
    text
      .slice(0, SAMPLE.charactersOfEach)
      .replace(/\S*(?:\/\/|@)\S*/g, " ")
      .replace(/[^\p{L}\p{M}']+/gu, " ")
      .trim(),
  );
  const count = Math.min(SAMPLE.passages, Math.ceil(sample.join("").length / 1000));
  const verdicts = Array.from({ length: count }, (_, passage) => {
    const text = sample.filter((_, at) => at % count === passage).join(" ");
    if (2 * text.replace(/[\p{Script=Latin}\s]/gu, "").length > text.replace(/\s/g, "").length) return true;
    if (text.length < FEWEST_LETTERS) return false;
    // The scores lie closer together the more a text repeats itself, so only their spacing counts.
    const scores = francAll(text);
    const middle = scores[Math.floor(scores.length / 2)][1];
    return ((new Map(scores).get("eng") ?? 0) - middle) / (1 - middle) < STILL_ENGLISH;
  });
  return 2 * verdicts.filter(Boolean).length > count;
}

/** The encoder on the hub that suits these texts. */
export async function encoderFor(texts: readonly string[]): Promise<string> {
  return (await isOtherThanEnglish(texts)) ? MULTILINGUAL_ENCODER : DEFAULT_ENCODER;
}
