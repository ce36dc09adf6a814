import * as z from "zod";
import { minimiseInSteps, type Objective } from "../analysis/lbfgs.ts";
import { softmax } from "../analysis/probability.ts";
import { mapInSteps } from "../task.ts";
import { compareNames } from "../wording.ts";
import type { Example, Learner } from "./learner.ts";
import { buildVocabulary, type SparseVector, vectoriser } from "./tf-idf.ts";

const MOST_TERMS = 200_000;
const MOST_WEIGHTS = 2_000_000;
const MOST_STEPS = 200;
const SAVED_DIGITS = 7;

const learnedSchema = z.object({
  terms: z.array(z.string()),
  idf: z.array(z.number()),
  /** For each term its weight for each class, and then each class's intercept. */
  weights: z.array(z.number()),
  prior: z.array(z.number()),
});

/** Multinomial logistic regression on the TF-IDF of words and word pairs. */
export const logistic: Learner = {
  async train(unordered, { classCount, l2 }, task): Promise<z.infer<typeof learnedSchema>> {
    const examples = unordered.toSorted(compareExamples);
    const texts = examples.map(({ text }) => text);
    const vocabulary = await buildVocabulary(texts, Math.min(MOST_TERMS, Math.floor(MOST_WEIGHTS / classCount)), task);
    const vectors = await mapInSteps(texts, task, "Building features", vectoriser(vocabulary));
    const targets = examples.map(({ target }) => target);
    const size = (vocabulary.terms.length + 1) * classCount;
    const loss = crossEntropy(vectors, targets, classCount, l2);
    const weights = await minimiseInSteps(loss, size, MOST_STEPS, task, "Fitting the end model");
    const shorten = (value: number): number => Number(value.toPrecision(SAVED_DIGITS));
    return {
      terms: vocabulary.terms,
      idf: vocabulary.idf.map(shorten),
      weights: Array.from(weights, shorten),
      prior: Array.from(
        { length: classCount },
        (_, index) => targets.reduce((sum, target) => sum + target[index], 0) / targets.length,
      ),
    };
  },

  load(data, classCount) {
    const { terms, idf, weights, prior } = learnedSchema.parse(data);
    if (
      idf.length !== terms.length ||
      weights.length !== (terms.length + 1) * classCount ||
      prior.length !== classCount
    )
      throw new Error("The weights don't fit the terms and classes.");
    const vectorOf = vectoriser({ terms, idf });
    const packed = Float64Array.from(weights);
    return ({ text }) => {
      const vector = vectorOf(text);
      const hasEvidence = vector.indices.length > 0;
      return {
        hasEvidence,
        probabilities: hasEvidence ? classify(vector, packed, new Float64Array(classCount)) : Float64Array.from(prior),
      };
    };
  },
};

/** Sums are taken in this order, so that the order of the corpus changes no digit of the model. */
function compareExamples(a: Example, b: Example): number {
  let order = compareNames(a.text, b.text);
  for (let index = 0; order === 0 && index < a.target.length; index++) order = a.target[index] - b.target[index];
  return order;
}

function classify({ indices, values }: SparseVector, weights: Float64Array, scores: Float64Array): Float64Array {
  const classCount = scores.length;
  for (let index = 0; index < classCount; index++) {
    let score = weights[weights.length - classCount + index];
    for (let term = 0; term < indices.length; term++)
      score += values[term] * weights[indices[term] * classCount + index];
    scores[index] = score;
  }
  return softmax(scores);
}

/** (Σ rows −Σ classes target · ln predicted + l2/2 · ‖weights‖²) ÷ rows. Intercepts are not penalised. */
export function crossEntropy(
  vectors: SparseVector[],
  targets: ArrayLike<number>[],
  classCount: number,
  l2: number,
): Objective {
  const predicted = new Float64Array(classCount);
  return (weights, gradient) => {
    const intercepts = weights.length - classCount;
    let loss = 0;
    gradient.fill(0);
    for (let index = 0; index < intercepts; index++) {
      loss += (l2 / 2) * weights[index] ** 2;
      gradient[index] = l2 * weights[index];
    }
    for (const [row, vector] of vectors.entries()) {
      const { indices, values } = vector;
      classify(vector, weights, predicted);
      for (let index = 0; index < classCount; index++) {
        const target = targets[row][index];
        const error = predicted[index] - target;
        loss -= target * Math.log(Math.max(predicted[index], Number.MIN_VALUE));
        gradient[intercepts + index] += error;
        for (let term = 0; term < indices.length; term++)
          gradient[indices[term] * classCount + index] += error * values[term];
      }
    }
    for (let index = 0; index < gradient.length; index++) gradient[index] /= vectors.length;
    return loss / vectors.length;
  };
}
