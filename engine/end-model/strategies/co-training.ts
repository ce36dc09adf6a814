// Co-training (Blum and Mitchell, 1998). The features are split into two views. In each round, naive Bayes on each view
// labels the rows that it is surest of for the other view. The learner is then fitted to the rows on which the two
// don't disagree.

import seedrandom from "seedrandom";
import { argmax } from "../../analysis/math/arithmetic.ts";
import { oneHot } from "../../analysis/math/probability.ts";
import { checkpoint, type Job } from "../../core/job.ts";
import type { SparseVector } from "../features/sparse-vector.ts";
import { featureCount, filterFeatures } from "../features/sparse-vector.ts";
import type { Trainer } from "../learner.ts";
import { logistic } from "../learners/logistic.ts";
import { crossEntropy, type WeightedTarget } from "../loss.ts";
import type { TrainingSet } from "../training-set.ts";
import { naiveBayes } from "./naive-bayes.ts";
import type { Strategy } from "./strategy.ts";
import { matchBalance, requireVectors, unlabelledBalance, unlabelledRows } from "./unlabelled.ts";

const ROUNDS = 10;
/** The share of the unlabelled rows that a view labels in the last round. */
const LAST_SHARE = 0.7;

export const coTraining: Strategy = {
  name: "co-training",
  async fit(trainingSet, targets, trainer, options, job) {
    const { classCount } = trainingSet;
    const models = (await viewsOf(trainingSet, trainer, job)).map((vectors) => naiveBayes(vectors, classCount));
    const rows = unlabelledRows(trainingSet, targets);
    const balance = unlabelledBalance(trainingSet, targets);
    const withGuesses = (guesses: Iterable<[number, number]>): WeightedTarget[] => [
      ...targets,
      ...Array.from(guesses, ([row, label]) => ({ row, probabilities: oneHot(label, classCount) })),
    ];
    let guesses = models.map(() => new Map<number, number>());
    for (let round = 1; round <= ROUNDS && rows.length > 0; round++) {
      await checkpoint(job, "Co-training", (round - 1) / ROUNDS);
      const quotas = balance.map((share) => Math.ceil(share * rows.length * LAST_SHARE * (round / ROUNDS) ** 2));
      guesses = models.map((fitModel, view) => {
        const predictions = rows.map(fitModel(withGuesses(guesses[1 - view])));
        matchBalance(predictions, balance);
        return surest(rows, predictions, quotas);
      });
    }
    const [first, second] = guesses;
    const agreed = [...new Map([...first, ...second])].filter(([row, label]) => (first.get(row) ?? label) === label);
    return trainer.fit(crossEntropy(withGuesses(agreed)), options, job);
  },
};

/** For each class, its quota of the rows that favour it most. */
function surest(rows: number[], predictions: Float64Array[], quotas: number[]): Map<number, number> {
  const left = [...quotas];
  const guesses = predictions.map((probabilities, at) => {
    const label = argmax(probabilities);
    return { row: rows[at], label, confidence: probabilities[label] };
  });
  return new Map(
    guesses
      .sort((a, b) => b.confidence - a.confidence)
      .filter(({ label }) => left[label]-- > 0)
      .map(({ row, label }) => [row, label]),
  );
}

/** The features of each view's columns or, where no views are named, two random halves of the learner's. */
async function viewsOf(trainingSet: TrainingSet, trainer: Trainer, job: Job): Promise<SparseVector[][]> {
  const { inputs, views, settings, classCount } = trainingSet;
  if (!views) return halves(requireVectors(trainer, "co-training", 'name two "views", '), settings.seed);
  const found: SparseVector[][] = [];
  for (const keys of views) {
    const seen = inputs.map((input) => Object.fromEntries(keys.map((key) => [key, input[key]])));
    found.push((await logistic.prepare(seen, { classCount, settings }, job)).vectors as SparseVector[]);
  }
  return found;
}

function halves(vectors: SparseVector[], seed: number): SparseVector[][] {
  const random = seedrandom(`views ${seed}`);
  const sides = new Uint8Array(featureCount(vectors));
  for (let index = 0; index < sides.length; index++)
    sides[index] = index % 2 ? 1 - sides[index - 1] : Number(random() < 0.5);
  return [0, 1].map((side) => filterFeatures(vectors, (index) => sides[index] === side));
}
