// Which rows are alike: by their pictures' vectors, by their texts' in a project with `meaning`, and else by their words or cells.
import { Vectors } from "../../analysis/meaning/vectors.ts";
import { type TermVector, TermVectors } from "../../analysis/term-vectors.ts";
import { tellingNames } from "../../core/described-class.ts";
import { wordsOf } from "../../end-model/features/terms.ts";
import type { Dataset } from "../dataset/dataset.ts";
import type { Snapshot } from "../snapshot.ts";
import { rowOrdersOf } from "./row-orders.ts";

const SAMPLE_ROWS = 2000;
const NEIGHBOURS = 12;
/** More gold rows than this are not compared with others, to bound the time. */
const MOST_COMPARED = 1000;

export interface Neighbour {
  /** Its index among the rows that were compared. */
  place: number;
  cosine: number;
}

/** Rows' words or cells as vectors. Each row is read once. */
class RowTerms {
  private readonly vectors = new Map<number, TermVector>();
  private readonly terms: TermVectors;

  constructor(private readonly dataset: Dataset) {
    const sample = sampleOf(dataset);
    const sets = this.read(sample);
    this.terms = new TermVectors(sets);
    for (const [at, row] of sample.entries()) this.vectors.set(row, this.terms.of(sets[at]));
  }

  ofRows(rows: number[]): TermVector[] {
    const unread = rows.filter((row) => !this.vectors.has(row));
    for (const [at, terms] of this.read(unread).entries()) this.vectors.set(unread[at], this.terms.of(terms));
    return rows.map((row) => this.vectors.get(row) as TermVector);
  }

  /** A placeholder such as `1` or `NO` is like no row, even one with that word. */
  ofClassNames(names: string[]): TermVector[] {
    return tellingNames(names).map((name = "") => this.terms.of(new Set(wordsOf(name))));
  }

  cosines(vector: TermVector, others: TermVector[]): Float32Array {
    return this.terms.cosines(vector, others);
  }

  private read(rows: number[]): Set<string>[] {
    return this.dataset.rows.pick(rows).map((row) => this.dataset.rowKind.terms(row));
  }
}

/** Gives a function from an index of `rows` to that row's cosine with each row of the sample. */
type Compare = (rows: number[]) => (at: number) => Float32Array;

/** Each row's nearest rows within a fixed sample of the corpus. Labels don't change them, so they are found once. */
export class Neighbours {
  private readonly nearest = new Map<number, Neighbour[]>();

  constructor(
    readonly sample: number[],
    private readonly compare: Compare,
  ) {}

  /** A row of the sample is among its own neighbours, as the first. */
  of(rows: number[]): Neighbour[][] {
    const unknown = rows.filter((row) => !this.nearest.has(row));
    const cosinesOf = this.compare(unknown);
    for (const [at, row] of unknown.entries()) {
      const [cosines, own] = [cosinesOf(at), this.sample.indexOf(row)];
      if (own >= 0) cosines[own] = 0;
      this.nearest.set(row, [...(own >= 0 ? [{ place: own, cosine: 1 }] : []), ...nearestOf(cosines, NEIGHBOURS)]);
    }
    return rows.map((row) => this.nearest.get(row) as Neighbour[]);
  }
}

const knownTerms = new WeakMap<Dataset, RowTerms>();
const knownNeighbours = new WeakMap<RowTerms | Vectors, Neighbours>();

export function termsOf(dataset: Dataset): RowTerms {
  if (!knownTerms.has(dataset)) knownTerms.set(dataset, new RowTerms(dataset));
  return knownTerms.get(dataset) as RowTerms;
}

export function neighboursOf({ config, dataset, embeddings, pictures }: Snapshot): Neighbours {
  const space = pictures?.known(dataset.rows) || (config.meaning && embeddings.known(dataset.rows)) || termsOf(dataset);
  if (!knownNeighbours.has(space)) {
    const sample = sampleOf(dataset);
    knownNeighbours.set(
      space,
      new Neighbours(sample, space instanceof RowTerms ? byTerms(space, sample) : byMeaning(space, sample)),
    );
  }
  return knownNeighbours.get(space) as Neighbours;
}

function byTerms(terms: RowTerms, sample: number[]): Compare {
  const sampled = terms.ofRows(sample);
  return (rows) => {
    const vectors = terms.ofRows(rows);
    return (at) => terms.cosines(vectors[at], sampled);
  };
}

/** What all rows share is taken out, or else the blandest rows would be everyone's neighbours. */
function byMeaning(vectors: Vectors, sample: number[]): Compare {
  const centre = new Float32Array(vectors.width);
  for (const row of sample) for (const [at, value] of vectors.at(row).entries()) centre[at] += value / sample.length;
  const centred = (row: number): Float32Array => {
    const vector = vectors.at(row).map((value, at) => value - centre[at]);
    const norm = Math.hypot(...vector) || 1;
    return vector.map((value) => value / norm);
  };
  const sampled = Vectors.of(sample.map(centred));
  return (rows) => (at) => sampled.similarities(centred(rows[at]));
}

/** Random rows of the corpus, which stay the same as it is labelled. */
export function sampleOf(dataset: Dataset): number[] {
  return Array.from(rowOrdersOf(dataset).forPicking.subarray(0, SAMPLE_ROWS));
}

/** As many of the rows as are worth comparing with others. Their order in the corpus plays no part. */
export function comparable({ idKeys }: Dataset, rows: number[]): number[] {
  return rows.toSorted((a, b) => idKeys[a] - idKeys[b]).slice(0, MOST_COMPARED);
}

/** The `count` highest positive cosines, the highest first. */
export function nearestOf(cosines: Float32Array, count: number): Neighbour[] {
  const nearest: Neighbour[] = [];
  let least = 0;
  for (let place = 0; place < cosines.length; place++) {
    if (cosines[place] <= least) continue;
    const after = nearest.findLastIndex(({ cosine }) => cosine >= cosines[place]);
    nearest.splice(after + 1, 0, { place, cosine: cosines[place] });
    if (nearest.length > count) nearest.pop();
    if (nearest.length === count) least = nearest[count - 1].cosine;
  }
  return nearest;
}
