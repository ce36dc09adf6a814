// What "is like" means, in every language: a text is like a phrase if the cosine of their vectors reaches a threshold.
// With several phrases, the nearest counts.
import type { Location } from "../../core/location.ts";
import { Vectors } from "./vectors.ts";

/** One comparison by meaning in an LF. */
export interface Likeness {
  /** The column's key in a row. */
  column: string;
  phrases: string[];
  /** The threshold in force, be it written or the default. */
  threshold: number;
  /** The class that the LF votes for exactly where this holds, if its code shows that. */
  decides?: number;
  /** Missing where no single edit could change the threshold, as when code computes it. */
  place?: ThresholdPlace;
}

/** To set a threshold, replace the text from `location.column` to `location.endColumn` with `prefix` and the number. */
export interface ThresholdPlace {
  /** The written number, or the empty stretch where one would go. Columns count UTF-16 units. */
  location: Location;
  /** Empty for a written number, and otherwise what must come before one, such as `, threshold=`. */
  prefix: string;
}

/** Vectors are stored with few digits, so the cosine of a text with itself may fall short of 1 by this much. */
export const ROUNDING = 2e-4;

export function isLike(similarity: number, threshold: number): boolean {
  return similarity >= threshold - ROUNDING;
}

/** A blank text has the similarity 0, so no valid threshold lets it be like anything. */
export function isValidThreshold(threshold: number): boolean {
  return threshold > ROUNDING && threshold <= 1;
}

/** Where the default threshold lies on the way from unrelated texts to equal ones. */
const DEFAULT_SHARE = 0.53;

const UNRELATED_TEXTS = [
  "the kettle has started to leak",
  "who won the match on Sunday?",
  "glaciers carve deep valleys",
  "please sign the lease by noon",
  "my cat hates the violin",
  "compile errors after the upgrade",
  "two tickets to Lisbon",
  "inflation slowed in March",
];

/**
 * The threshold of an LF that states none. Unrelated texts have a cosine near 0 with some encoders and near 0.75 with
 * others, so it is set from that level. It depends on the encoder alone, and never on the corpus.
 */
export async function defaultThreshold(encode: (texts: readonly string[]) => Promise<Float32Array[]>): Promise<number> {
  const vectors = await encode(UNRELATED_TEXTS);
  const all = Vectors.of(vectors);
  const cosines = vectors.flatMap((vector, at) => [...all.similarities(vector).subarray(0, at)]);
  const unrelated = Math.max(0, cosines.reduce((total, cosine) => total + cosine) / cosines.length);
  return Math.round(100 * (unrelated + DEFAULT_SHARE * (1 - unrelated))) / 100;
}
