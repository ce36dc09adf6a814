// Stochastic dual coordinate ascent (Shalev-Shwartz and Zhang, 2013) for cross-entropy. At the minimum,
//
//   weights = Σ rows  weight · (target − fitted) ⊗ features / l2
//
// where `fitted` is the model's own prediction for the row. So each row keeps a guess at that, which starts at its
// target. In turn, each moves its guess toward what the model now predicts, and the weights follow. There is no learning
// rate to choose, and vectors of length 1 need only a few passes.

import seedrandom from "seedrandom";
import { mean } from "../../../analysis/math/arithmetic.ts";
import { softmax } from "../../../analysis/math/probability.ts";
import { shuffle } from "../../../analysis/math/shuffle.ts";
import { addScaled } from "../../../analysis/math/vectors.ts";
import { checkpoint, type Job } from "../../../core/job.ts";
import type { SparseVector } from "../../features/sparse-vector.ts";
import type { WeightedTarget } from "../../loss.ts";
import { ACTIVITY, type LinearShape, writeLogits } from "./model.ts";

const MOST_PASSES = 30;
/**
 * The last pass begins once the guesses are this near the predictions, as a share of how far they were in the first. A
 * penalty under 1 takes smaller steps, and so needs a smaller share.
 */
const TOLERANCE = 0.3;
/** Rows are shuffled in at most this many runs, since memory is read far faster in order. */
const RUNS = 1000;
/** The weights jitter from row to row, so the result is their mean at this many points of the last pass. */
const STAGES = 8;
/** The intercepts are fitted as the weights of a constant feature, whose value is the root of this. */
const INTERCEPT_SQUARE = 0.1;
/** A guess stays as it is for a class whose prediction is this close. With many classes, that is most of them. */
const NEGLIGIBLE = 0.001;

export async function ascendDual(
  vectors: SparseVector[],
  targets: WeightedTarget[],
  shape: LinearShape,
  l2: number,
  job: Job,
): Promise<Float64Array> {
  const dual = new Dual(vectors, targets, shape, l2);
  const random = seedrandom(`rows ${shape.seed ?? 0}`);
  const runs = runsOf(targets, random);
  const makePass = async (pass: number, afterStage?: () => void): Promise<number> => {
    shuffle(runs, random);
    let distance = 0;
    for (const [stage, some] of partsOf(runs, STAGES).entries()) {
      await checkpoint(job, `${ACTIVITY}, pass ${pass}`, stage / STAGES);
      for (const run of some) distance += dual.improve(run);
      afterStage?.();
    }
    dual.recentre();
    return distance;
  };

  let pass = 1;
  const nearEnough = TOLERANCE * Math.sqrt(Math.min(1, l2)) * (await makePass(pass++));
  while (pass < MOST_PASSES) if ((await makePass(pass++)) <= nearEnough) break;
  const averaged = new Float64Array(dual.weights.length);
  await makePass(pass, () => addScaled(averaged, 1 / STAGES, dual.weights));
  return averaged;
}

/** The targets that a pass visits. A heavy one takes smaller steps, so it is visited more often. */
function runsOf(targets: WeightedTarget[], random: () => number): number[][] {
  // A training set's rows are in a random order, where its targets may come class by class.
  const all = [...targets.keys()].sort((a, b) => targets[a].row - targets[b].row);
  const runs = partsOf(all, Math.min(RUNS, all.length));
  const usual = mean(targets.map(({ weight = 1 }) => weight));
  for (const [at, { weight = 1 }] of targets.entries())
    for (let visits = 2; visits <= weight / usual; visits++) runs[Math.floor(random() * runs.length)].push(at);
  return runs;
}

function partsOf<Item>(items: Item[], count: number): Item[][] {
  const startOf = (part: number): number => Math.floor((part * items.length) / count);
  return Array.from({ length: count }, (_, part) => items.slice(startOf(part), startOf(part + 1)));
}

class Dual {
  readonly weights: Float64Array;
  private readonly classCount: number;
  /** Each target's guess at its prediction, one after another. */
  private readonly guesses: Float32Array;
  /** The squared length of each target's vector. */
  private readonly squares: Float64Array;
  /** The point that the intercepts' penalty pulls them toward. */
  private readonly centre: Float64Array;

  constructor(
    private readonly vectors: SparseVector[],
    private readonly targets: WeightedTarget[],
    { features, classCount }: LinearShape,
    private readonly l2: number,
  ) {
    this.classCount = classCount;
    this.weights = new Float64Array((features + 1) * classCount);
    this.centre = new Float64Array(classCount);
    this.guesses = new Float32Array(targets.length * classCount);
    this.squares = new Float64Array(targets.length);
    for (const [at, { row, probabilities }] of targets.entries()) {
      this.guesses.set(probabilities, at * classCount);
      this.squares[at] = squaredLength(vectors[row].values) + INTERCEPT_SQUARE;
    }
  }

  /** Moves these targets' guesses, and returns the weighted sum of how far they were from the predictions. */
  improve(some: number[]): number {
    const { weights, guesses, classCount } = this;
    const changes = new Float64Array(classCount);
    const changed = new Int32Array(classCount);
    let distance = 0;
    for (const at of some) {
      const { row, weight = 1 } = this.targets[at];
      const vector = this.vectors[row];
      softmax(writeLogits(vector, weights, changes, 0, classCount));
      let count = 0;
      let squares = 0;
      let curvature = 0;
      for (let index = 0; index < classCount; index++) {
        const predicted = changes[index];
        const guess = guesses[at * classCount + index];
        const gap = predicted - guess;
        if (Math.abs(gap) * weight < NEGLIGIBLE * Math.min(1, this.l2)) continue;
        changed[count++] = index;
        changes[index] = gap;
        squares += gap * gap;
        curvature += (gap * gap) / Math.max(predicted, guess);
      }
      if (count === 0) continue;
      distance += weight * Math.sqrt(squares);
      // On the way the entropy curves by at least `curvature`, so this step can't pass the dual's maximum.
      const step = curvature / (curvature + (squares * this.squares[at] * weight) / this.l2);
      for (let each = 0; each < count; each++) {
        const index = changed[each];
        guesses[at * classCount + index] += step * changes[index];
        changes[index] *= (-step * weight) / this.l2;
        weights[weights.length - classCount + index] += INTERCEPT_SQUARE * changes[index];
      }
      addToWeights(vector, weights, changes, changed, count);
    }
    return distance;
  }

  /** Moves the centre to where the intercepts are, which in the limit frees them of their penalty. */
  recentre(): void {
    const intercepts = this.weights.subarray(-this.classCount);
    const reached = intercepts.slice();
    for (const index of reached.keys()) intercepts[index] += reached[index] - this.centre[index];
    this.centre.set(reached);
  }
}

/** For the first `count` of `classes`, adds the vector times the class's amount to the class's weights. */
export function addToWeights(
  { indices, values }: SparseVector,
  weights: Float64Array,
  amounts: Float64Array,
  classes: Int32Array,
  count: number,
): void {
  // Taking two classes at a time halves the passes over the row.
  for (let each = 0; each < count; each += 2) {
    const first = classes[each];
    const second = classes[Math.min(each + 1, count - 1)];
    const firstAmount = amounts[first];
    const secondAmount = second === first ? 0 : amounts[second];
    for (let term = 0; term < indices.length; term++) {
      const from = indices[term] * amounts.length;
      weights[from + first] += firstAmount * values[term];
      weights[from + second] += secondAmount * values[term];
    }
  }
}

function squaredLength(values: Float32Array): number {
  let total = 0;
  for (let term = 0; term < values.length; term++) total += values[term] * values[term];
  return total;
}
