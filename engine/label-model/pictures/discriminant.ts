// Scores each class for a picture by linear discriminant analysis: the nearer its vector x is to the mean m of the
// class's pictures, the higher.
//
//   score(c) = m(c)ᵀ A⁻¹ x − ½ m(c)ᵀ A⁻¹ m(c)
//
// Only the means depend on the votes, so an edit costs one pass over the rows. The rows are dealt into folds, and each
// is scored by the means of the other folds. Otherwise a picture would only repeat its own votes.
import { mean as meanOf, sum } from "../../analysis/math/arithmetic.ts";
import { addTo, dot } from "../../analysis/meaning/dense.ts";
import type { Vectors } from "../../analysis/meaning/vectors.ts";
import type { Whitening } from "../../analysis/meaning/whitening.ts";

interface Example {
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
export const NEGLIGIBLE = 0.02;

export class Discriminant {
  /** For each class, how near the others' means are to its own, in standard deviations. Its own entry is 0. */
  readonly lookalikes: Float64Array[];
  private readonly folds: { mean: Float32Array; weights: Float32Array; offset: number }[][];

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
        return { mean, weights, offset: -dot(weights, centre) - dot(weights, mean) / 2 };
      }),
    );
    const [classes] = this.folds;
    this.lookalikes = standardised(
      classes.map(({ mean }) =>
        Float64Array.from(classes, (other) => dot(other.weights, mean) - dot(other.weights, other.mean) / 2),
      ),
    );
  }

  scores({ vectors, keys }: PictureVectors, row: number): Float64Array {
    const [vector, fold] = [vectors.at(row), this.folds[keys[row] % FOLDS]];
    const scores = new Float64Array(fold.length);
    for (let at = 0; at < fold.length; at++) scores[at] = dot(fold[at].weights, vector) + fold[at].offset;
    return scores;
  }
}

/** Centres each line of a square table, and scales all of them alike. The diagonal plays no part, and becomes 0. */
function standardised(lines: Float64Array[]): Float64Array[] {
  const centred = lines.map((line, own) => {
    const usual = meanOf(line.filter((_, at) => at !== own));
    return line.map((value, at) => (at === own ? 0 : value - usual));
  });
  const squares = sum(centred.map((line) => sum(line.map((value) => value ** 2))));
  const deviation = Math.sqrt(squares / (lines.length * (lines.length - 1))) || 1;
  return centred.map((line) => line.map((value) => value / deviation));
}
