// Scores each class for a picture by linear discriminant analysis: the nearer its vector x is to the mean m of the
// class's pictures, the higher.
//
//   score(c) = m(c)ᵀ A⁻¹ x − ½ m(c)ᵀ A⁻¹ m(c)
//
// Only the means depend on the votes, so an edit costs one pass over the rows. The rows are dealt into folds, and each
// is scored by the means of the other folds. Otherwise a picture would only repeat its own votes.
import { addTo, dot } from "../../analysis/meaning/dense.ts";
import type { Vectors } from "../../analysis/meaning/vectors.ts";
import type { Whitening } from "../../analysis/meaning/whitening.ts";

export interface Example {
  row: number;
  /** How far it counts toward each class. */
  shares: ArrayLike<number>;
}

/** Copies of a picture have the same key, and so the same fold. */
export interface PictureVectors {
  vectors: Vectors;
  keys: Float64Array;
}

const FOLDS = 8;
/** A class's mean is pulled toward the centre as by this many rows, so that a class with few says little. */
const PRIOR_ROWS = 2;
const NEGLIGIBLE = 0.02;

export class Discriminant {
  private readonly folds: { weights: Float32Array; offset: number }[][];

  constructor(
    { vectors, keys }: PictureVectors,
    { centre, solve }: Whitening,
    examples: Example[],
    classCount: number,
  ) {
    const empty = (): { total: Float32Array; count: number }[] =>
      Array.from({ length: classCount }, () => ({ total: new Float32Array(vectors.width), count: 0 }));
    const sums = Array.from({ length: FOLDS }, empty);
    for (const { row, shares } of examples) {
      const vector = addTo(vectors.at(row), centre, -1);
      for (const [at, own] of sums[keys[row] % FOLDS].entries()) {
        if (shares[at] < NEGLIGIBLE) continue;
        addTo(own.total, vector, shares[at]);
        own.count += shares[at];
      }
    }
    this.folds = sums.map((heldOut) =>
      heldOut.map((_, at) => {
        const others = sums.flatMap((fold) => (fold === heldOut ? [] : fold[at]));
        const count = others.reduce((all, each) => all + each.count, PRIOR_ROWS);
        const mean = new Float32Array(vectors.width);
        for (const { total } of others) addTo(mean, total, 1 / count);
        const weights = solve(mean);
        return { weights, offset: -dot(weights, centre) - dot(weights, mean) / 2 };
      }),
    );
  }

  scores({ vectors, keys }: PictureVectors, row: number): Float64Array {
    const [vector, fold] = [vectors.at(row), this.folds[keys[row] % FOLDS]];
    const scores = new Float64Array(fold.length);
    for (let at = 0; at < fold.length; at++) scores[at] = dot(fold[at].weights, vector) + fold[at].offset;
    return scores;
  }
}
