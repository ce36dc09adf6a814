// The features that the tags' heads share. `logistic` has one view of a row, its words and columns. `embedding` has its
// sentence vector as a second, or its picture's vector, which may be the only one.
// Both are stored as the single-label learners of those names store them.
import type { Job } from "../../core/job.ts";
import { foldBlock, scorerOf } from "../features/block.ts";
import { blockOf } from "../features/index.ts";
import type { SparseVector } from "../features/sparse-vector.ts";
import type { FeatureWeight, Input, LearnerContext } from "../learner.ts";
import { learnedSchema as embeddingSchema, encoderOf, hasWords, otherEncoder } from "../learners/embedding.ts";
import { besideEncoder, encodedOf } from "../learners/input-text.ts";
import { writeLogits } from "../learners/linear/model.ts";
import { featuresOfRows, learnedSchema as logisticSchema } from "../learners/logistic.ts";
import { roundSignificant, roundWeights } from "../rounding.ts";

export interface Views {
  /** Each view's number of features, and its vector for each row. */
  each: { size: number; vectors: SparseVector[] }[];
  /** These take each view's weights. */
  save(weights: Float64Array[]): unknown;
  strongest(weights: Float64Array[], count: number): FeatureWeight[][] | undefined;
}

/** Gives each row's log-odds, which are the mean of its views', or nothing where the model knows nothing of the row. */
type TagScorer = (inputs: readonly Input[], job: Job) => Promise<(Float64Array | undefined)[]>;

interface TagLearner {
  prepare(inputs: readonly Input[], context: LearnerContext, job: Job): Promise<Views>;
  /** Throws where the data is not what `save` gave. */
  load(learned: unknown, context: LearnerContext): TagScorer;
}

const logistic: TagLearner = {
  async prepare(inputs, context, job) {
    const { features, block, vectors, strongest } = await featuresOfRows(inputs, context, job);
    return {
      each: [{ size: block.size, vectors }],
      save: ([weights]) => ({ features, size: block.size, weights: roundWeights(weights) }),
      strongest: ([weights], count) => strongest?.(weights, count),
    };
  },

  load(learned, context) {
    const score = wordScorer(learned, context);
    return async (inputs) => inputs.map(score).map(({ logits, hasEvidence }) => (hasEvidence ? logits : undefined));
  },
};

function wordScorer(
  learned: unknown,
  { classCount }: LearnerContext,
): (input: Input) => { logits: Float64Array; hasEvidence: boolean } {
  const { features, size, weights: stored } = logisticSchema.parse(learned);
  const block = foldBlock(blockOf(features), size);
  if (stored.length !== (block.size + 1) * classCount) throw new Error("The weights don't fit the features and tags.");
  const weights = new Float64Array(stored);
  const score = scorerOf(block, weights, classCount);
  return (input) => {
    const logits = weights.slice(-classCount);
    return { logits, hasEvidence: score(input, logits) };
  };
}

const embedding: TagLearner = {
  async prepare(inputs, context, job) {
    const { name, fingerprint, width, embed } = encoderOf(context);
    const indices = Uint32Array.from(Array(width).keys());
    const vectors = (await embed(inputs.map(encodedOf), job)).map((values) => ({ indices, values }));
    const others = besideEncoder(inputs);
    const words = others && (await logistic.prepare(others, context, job));
    return {
      each: [...(words?.each ?? []), { size: width, vectors }],
      save: (weights) => ({
        encoder: { name, fingerprint },
        head: Array.from(weights[weights.length - 1], roundSignificant),
        words: words?.save(weights),
      }),
      strongest: (weights, count) => words?.strongest(weights, count),
    };
  },

  load(learned, context) {
    const { classCount } = context;
    const { encoder: needed, head, words } = embeddingSchema.parse(learned);
    const { name, fingerprint, width, embed } = encoderOf(context);
    if (fingerprint !== needed.fingerprint) throw otherEncoder(needed.name, name);
    if (head.length !== (width + 1) * classCount) throw new Error("The weights don't fit the tags.");
    const scoreWords = hasWords(words, context) ? wordScorer(words, context) : undefined;
    const [indices, weights] = [Uint32Array.from(Array(width).keys()), new Float64Array(head)];
    return async (inputs, job) => {
      const texts = inputs.map(encodedOf);
      // No progress is reported here, since the caller reports it for all rows and these are only one batch.
      const vectors = await embed(texts, { signal: job.signal });
      return vectors.map((values, at) => {
        if (!/\S/.test(texts[at])) return undefined;
        const byMeaning = writeLogits({ indices, values }, weights, new Float64Array(classCount), 0, classCount);
        return scoreWords?.(inputs[at]).logits.map((logit, tag) => (logit + byMeaning[tag]) / 2) ?? byMeaning;
      });
    };
  },
};

export const tagLearners = { logistic, embedding };
