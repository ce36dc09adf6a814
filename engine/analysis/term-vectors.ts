import { increment } from "../core/grouping.ts";

export interface TermVector {
  indices: number[];
  values: number[];
}

/** Bounds the cost of comparing long texts and wide tables. */
const MOST_TERMS = 64;

/** Compares sets of terms, such as the words of texts, by the cosine of their idf weights. */
export class TermVectors {
  private readonly known = new Map<string, { index: number; weight: number }>();
  private readonly weightOfUnknown: number;
  /** One vector with all its zeros, so that a product with it takes one pass over the other. */
  private readonly dense: Float32Array;

  /** The vocabulary and its weights are learned from `sample`. */
  constructor(sample: Set<string>[]) {
    const setsWith = new Map<string, number>();
    for (const terms of sample) for (const term of firstOf(terms)) increment(setsWith, term);
    const idf = (sets: number): number => 1 + Math.log((1 + sample.length) / (1 + sets));
    for (const [term, sets] of setsWith) this.known.set(term, { index: this.known.size, weight: idf(sets) });
    this.weightOfUnknown = idf(0);
    this.dense = new Float32Array(this.known.size);
  }

  of(terms: Set<string>): TermVector {
    const entries = firstOf(terms).map((term) => this.known.get(term));
    const norm = Math.hypot(...entries.map((entry) => entry?.weight ?? this.weightOfUnknown));
    const known = entries.filter((entry) => entry !== undefined);
    return { indices: known.map(({ index }) => index), values: known.map(({ weight }) => weight / norm) };
  }

  cosines(vector: TermVector, others: readonly TermVector[]): Float32Array {
    const { dense } = this;
    for (const [at, index] of vector.indices.entries()) dense[index] = vector.values[at];
    const cosines = new Float32Array(others.length);
    for (let other = 0; other < others.length; other++) {
      const { indices, values } = others[other];
      let total = 0;
      for (let at = 0; at < indices.length; at++) total += values[at] * dense[indices[at]];
      cosines[other] = total;
    }
    for (const index of vector.indices) dense[index] = 0;
    return cosines;
  }
}

function firstOf(terms: Set<string>): string[] {
  return [...terms].slice(0, MOST_TERMS);
}
