// TF-IDF as in scikit-learn's TfidfVectorizer with sublinear_tf and smooth_idf:
//
//   value = (1 + ln count) · (ln((1 + rows) / (1 + rows with the term)) + 1)

import { addToGroup, increment } from "../../core/grouping.ts";
import { type Job, mapInSteps } from "../../core/job.ts";
import { roundSignificant } from "../rounding.ts";
import type { VectorBuilder } from "./sparse-vector.ts";

interface Vocabulary {
  terms: string[];
  idf: number[];
}

export type TermCount = [term: string, rows: number];

/** Past this many different terms, those seen once so far are forgotten, which bounds memory on any corpus. */
const MOST_COUNTED = 2_000_000;

/** Each term with the number of rows that have it, the commonest first. */
export async function countRowsWith<Row>(
  rows: readonly Row[],
  termsOf: (row: Row) => Iterable<string>,
  job: Job,
): Promise<TermCount[]> {
  const rowsWith = new Map<string, number>();
  await mapInSteps(rows, job, "Counting features", (row) => {
    for (const term of termsOf(row)) increment(rowsWith, term);
    if (rowsWith.size <= MOST_COUNTED) return;
    for (let rare = 1; rowsWith.size > MOST_COUNTED / 2; rare++)
      for (const [term, count] of rowsWith) if (count <= rare) rowsWith.delete(term);
  });
  return commonestFirst(rowsWith);
}

/** Terms that are equally common are sorted by name, so that a vocabulary shows nothing of their order in the rows. */
export function commonestFirst(counted: Iterable<TermCount>): TermCount[] {
  const byCount = new Map<number, string[]>();
  for (const [term, rows] of counted) addToGroup(byCount, rows, term);
  return [...byCount]
    .sort(([a], [b]) => b - a)
    .flatMap(([rows, terms]) => terms.sort().map((term): TermCount => [term, rows]));
}

/** `counted` has the terms that are kept of `rowCount` rows. */
export function toVocabulary(counted: TermCount[], rowCount: number): Vocabulary {
  // Most terms have one of a few small counts, and rounding is slow.
  const counts = new Set(counted.map(([, rows]) => rows));
  const idfOf = new Map([...counts].map((rows) => [rows, roundSignificant(Math.log((1 + rowCount) / (1 + rows)) + 1)]));
  return { terms: counted.map(([term]) => term), idf: counted.map(([, rows]) => idfOf.get(rows) as number) };
}

export function repeatWeight(count: number): number {
  return count === 1 ? 1 : 1 + Math.log(count);
}

/** Turns a row's terms into TF-IDF features with the Euclidean norm `length`. */
export class TfIdf {
  private readonly idf: Float64Array;
  /** How often the row has each term, and the terms that it has. */
  private readonly counts: Int32Array;
  private readonly present: Int32Array;
  private readonly weights: Float64Array;
  private presentCount = 0;

  constructor(
    { idf }: Vocabulary,
    private readonly length: number,
  ) {
    this.idf = new Float64Array(idf);
    this.counts = new Int32Array(idf.length);
    this.present = new Int32Array(idf.length);
    this.weights = new Float64Array(idf.length);
  }

  /** Counts one occurrence of a term, by its index in the vocabulary. */
  count(index: number): void {
    if (this.counts[index]++ === 0) this.present[this.presentCount++] = index;
  }

  /** Adds the features of the terms that have been counted, and starts the next row. */
  flush(vector: VectorBuilder, offset: number): void {
    const { idf, counts, present, weights, presentCount } = this;
    let squares = 0;
    for (let at = 0; at < presentCount; at++) {
      const index = present[at];
      weights[at] = repeatWeight(counts[index]) * idf[index];
      squares += weights[at] * weights[at];
      counts[index] = 0;
    }
    const divisor = Math.sqrt(squares) / this.length;
    vector.reserve(presentCount);
    const { indices, values, end } = vector;
    for (let at = 0; at < presentCount; at++) {
      indices[end + at] = offset + present[at];
      values[end + at] = weights[at] / divisor;
    }
    vector.end += presentCount;
    this.presentCount = 0;
  }
}
