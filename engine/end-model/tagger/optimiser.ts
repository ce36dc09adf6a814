// AdaGrad (Duchi, Hazan and Singer, 2011) with dropout, on one passage at a time.
import type { Passage } from "./examples.ts";
import type { TokenFeatures } from "./features.ts";
import { Lattice, ROLES } from "./lattice.ts";
import type { Dropouts } from "./vocabulary.ts";

const LEARNING_RATE = 0.15;
/** A smaller gradient is skipped. Most tokens are plainly outside, so this saves most of the time. */
const LEAST_GRADIENT = 0.003;

export interface Step extends Passage {
  /** Those of the passage's whole row. */
  features: TokenFeatures;
}

/** A feature has weights for each class, and one more set that all classes share. */
export const widthOf = (classCount: number): number => (classCount + 1) * ROLES;

export class Optimiser {
  private readonly width: number;
  private readonly weights: Float32Array;
  private readonly squares: Float32Array;
  /** The sum of the weights that are to be averaged. */
  private readonly total: Float32Array;
  private averaged = 0;

  constructor(
    private readonly classCount: number,
    private readonly dropouts: Dropouts,
    private readonly random: () => number,
  ) {
    this.width = widthOf(classCount);
    this.weights = new Float32Array(dropouts.chances.length * this.width);
    this.squares = new Float32Array(this.weights.length).fill(1);
    this.total = new Float32Array(this.weights.length);
  }

  /** Moves the model's marginals toward those that `targetOf` gives for its scores. */
  step(step: Step, targetOf: (scores: Float64Array) => Float64Array): void {
    const { weights, squares, width, classCount } = this;
    const own = classCount * ROLES;
    const shown = this.shownFeatures(step);
    const scores = this.scoresOf(shown);
    const [marginals, target] = [new Lattice(scores, classCount).marginals(), targetOf(scores)];
    const slopes = new Float64Array(width);
    for (const [token, places] of shown.entries()) {
      slopes.fill(0);
      for (let at = 0; at < own; at++) {
        slopes[at] = marginals[token * own + at] - target[token * own + at];
        slopes[own + (at % ROLES)] += slopes[at];
      }
      for (let at = 0; at < width; at++) {
        const slope = slopes[at];
        if (Math.abs(slope) < LEAST_GRADIENT) continue;
        for (const place of places) {
          squares[place + at] += slope * slope;
          weights[place + at] -= (LEARNING_RATE * slope) / Math.sqrt(squares[place + at]);
        }
      }
    }
  }

  addToAverage(): void {
    for (let at = 0; at < this.total.length; at++) this.total[at] += this.weights[at];
    this.averaged++;
  }

  /** Each class's weights with the shared ones added. Dropout is made up for, except that of rare words. */
  average(): Float32Array {
    const { width, classCount, dropouts, averaged, total } = this;
    const own = classCount * ROLES;
    const weights = new Float32Array(dropouts.chances.length * own);
    for (const [id, chance] of dropouts.chances.entries()) {
      const scale = (dropouts.isOfWord[id] ? 1 : 1 - chance) / averaged;
      for (let at = 0; at < own; at++)
        weights[id * own + at] = scale * (total[id * width + at] + total[id * width + own + (at % ROLES)]);
    }
    return weights;
  }

  private scoresOf(shown: number[][]): Float64Array {
    const { weights, width, classCount } = this;
    const own = classCount * ROLES;
    const scores = new Float64Array(shown.length * own);
    const sums = new Float64Array(width);
    for (const [token, places] of shown.entries()) {
      sums.fill(0);
      for (const place of places) for (let at = 0; at < width; at++) sums[at] += weights[place + at];
      for (let at = 0; at < own; at++) scores[token * own + at] = sums[at] + sums[own + (at % ROLES)];
    }
    return scores;
  }

  /** For each token, where the weights start of its features that aren't hidden this time. */
  private shownFeatures({ features: { starts, ids }, from, to }: Step): number[][] {
    const { chances, isOfWord } = this.dropouts;
    const shown: number[][] = [];
    for (let token = from; token < to; token++) {
      const [places, ofWord]: [number[], number] = [[], this.random()];
      for (let at = starts[token]; at < starts[token + 1]; at++)
        if ((isOfWord[ids[at]] ? ofWord : this.random()) >= chances[ids[at]]) places.push(ids[at] * this.width);
      shown.push(places);
    }
    return shown;
  }
}
