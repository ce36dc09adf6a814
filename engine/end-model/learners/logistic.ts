// Multinomial logistic regression on sparse features of texts and tables.

import * as z from "zod";
import { softmax } from "../../analysis/math/probability.ts";
import { type Job, mapInSteps } from "../../core/job.ts";
import { type FeatureBlock, foldBlock, scorerByVectors, scorerOf } from "../features/block.ts";
import { blockOf, featuresSchema, learnFeatures } from "../features/index.ts";
import type { SparseVector } from "../features/sparse-vector.ts";
import { filterFeatures, VectorBuilder } from "../features/sparse-vector.ts";
import type { FeatureWeight, Input, Learner, LearnerContext, Predictor } from "../learner.ts";
import { DEFAULT_L2 } from "../learner.ts";
import type { Loss } from "../loss.ts";
import { roundWeight, roundWeights } from "../rounding.ts";
import { fitLinear } from "./linear/fit.ts";
import { classify } from "./linear/model.ts";

const MOST_WEIGHTS = 8_000_000;

/** There may be millions, which `z.array` would copy one by one. */
const weightsSchema = z.custom<number[]>((list) => Array.isArray(list) && list.every(Number.isFinite));
export const learnedSchema = z.object({ features: featuresSchema, size: z.int().min(0), weights: weightsSchema });
export type LearnedLogistic = z.infer<typeof learnedSchema>;

export const logistic: Learner<Float64Array> = {
  async prepare(inputs, { classCount, settings }, job) {
    const { features, block, vectors, strongest } = await featuresOfRows(inputs, { classCount, settings }, job);
    const maskedVectors = new WeakMap<ReadonlySet<number>, SparseVector[]>();
    const vectorsWithout = (hidden?: ReadonlySet<number>): SparseVector[] => {
      if (!hidden) return vectors;
      const found = maskedVectors.get(hidden) ?? filterFeatures(vectors, (index) => !hidden.has(index));
      maskedVectors.set(hidden, found);
      return found;
    };
    return {
      vectors,
      async fit(loss, { l2 = DEFAULT_L2, start, hidden }, fitting) {
        const shape = { features: block.size, classCount: loss.outputs ?? classCount, seed: settings.seed };
        // With masking, each row counts twice, and so must the penalty.
        const [allVectors, objective, penalty] = hidden
          ? [[...vectors, ...vectorsWithout(hidden)], twice(loss, vectors.length), 2 * l2]
          : [vectors, loss, l2];
        const weights = await fitLinear(allVectors, objective, shape, penalty, fitting, start?.weights);
        return {
          weights,
          probabilities: (rows, masked) =>
            rows.map((row) => classify(vectorsWithout(masked)[row], weights, shape.classCount)),
          save: (): LearnedLogistic => ({ features, size: block.size, weights: roundWeights(weights) }),
          // The block knows most words by now, and a scorer of its own would have to work them out again.
          predictor: () => predictorOf(block, weights.map(roundWeight), classCount, scorerByVectors),
          strongest: strongest && ((count) => strongest(weights, count)),
        };
      },
    };
  },

  load(data, { classCount }) {
    const { features, size, weights } = learnedSchema.parse(data);
    const block = foldBlock(blockOf(features), size);
    if (weights.length !== (block.size + 1) * classCount)
      throw new Error("The weights don't fit the features and classes.");
    return predictorOf(block, new Float64Array(weights), classCount);
  },
};

interface FeaturesOfRows {
  features: LearnedLogistic["features"];
  block: FeatureBlock;
  vectors: SparseVector[];
  /** Missing once features are hashed together, since a weight then has no single name. */
  strongest?: (weights: Float64Array, count: number) => FeatureWeight[][];
}

/** Learns the features, hashes them together if there would be too many weights, and gives each row its vector. */
export async function featuresOfRows(
  inputs: readonly Input[],
  context: LearnerContext,
  job: Job,
): Promise<FeaturesOfRows> {
  const { classCount } = context;
  const { features, block: whole } = await learnFeatures(inputs, context, job);
  const block = foldBlock(whole, Math.floor(MOST_WEIGHTS / classCount));
  const builder = new VectorBuilder();
  const vectors = await mapInSteps(inputs, job, "Building features", (input) => {
    block.addTo(builder, input, 0);
    return builder.finish();
  });
  if (block !== whole) return { features, block, vectors };
  return {
    features,
    block,
    vectors,
    strongest: (weights, count) => strongestFeatures(block, vectors, weights, classCount, count),
  };
}

function predictorOf(block: FeatureBlock, weights: Float64Array, classCount: number, toScorer = scorerOf): Predictor {
  const [score, intercepts] = [toScorer(block, weights, classCount), weights.subarray(-classCount)];
  return async (inputs) => {
    // The rows share a buffer, since one for each is slow to allocate and to free.
    const all = new Float64Array(inputs.length * classCount);
    return inputs.map((input, row) => {
      const logits = all.subarray(row * classCount, (row + 1) * classCount);
      logits.set(intercepts);
      return { hasEvidence: score(input, logits), probabilities: softmax(logits) };
    });
  };
}

/** The mean of the loss over the rows and over their masked copies, whose numbers are `rowCount` higher. */
function twice(loss: Loss, rowCount: number): Loss {
  const originals = new Map(loss.units.map((unit) => [unit.map((row) => row + rowCount), unit]));
  return {
    units: [...loss.units, ...originals.keys()],
    outputs: loss.outputs,
    targets: loss.targets?.concat(loss.targets.map((target) => ({ ...target, row: target.row + rowCount }))),
    evaluate(units, logits, gradient) {
      const unmasked = units.map((unit) => originals.get(unit) ?? unit);
      return loss.evaluate(unmasked, logits, gradient);
    },
  };
}

/** Ranks features by the root mean square of what they add to a class's logit, so a rare one counts for less. */
function strongestFeatures(
  block: FeatureBlock,
  vectors: SparseVector[],
  weights: Float64Array,
  classCount: number,
  count: number,
): FeatureWeight[][] {
  const squares = new Float64Array(block.size);
  for (const { indices, values } of vectors)
    for (let term = 0; term < indices.length; term++) squares[indices[term]] += values[term] ** 2;
  const sizes = squares.map((square) => Math.sqrt(square / vectors.length));
  return Array.from({ length: classCount }, (_, classIndex) => {
    const best: FeatureWeight[] = [];
    for (let index = 0; index < block.size; index++) {
      const weight = weights[index * classCount + classIndex] * sizes[index];
      if (weight <= (best[count - 1]?.weight ?? 0)) continue;
      const name = block.nameOf(index);
      if (name === undefined) continue;
      const same = best.find((feature) => feature.name === name);
      if (same) same.weight += weight;
      else best.push({ name, weight });
      best.sort((a, b) => b.weight - a.weight).splice(count);
    }
    return best;
  });
}
