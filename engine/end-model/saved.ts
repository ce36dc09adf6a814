// The stored form of a trained end model, and how it is loaded for prediction.
import * as z from "zod";
import { decideWithThreshold } from "../analysis/f1-threshold.ts";
import type { Span } from "../analysis/lists/spans.ts";
import { mostProbable } from "../analysis/math/probability.ts";
import type { Job } from "../core/job.ts";
import { adjust, adjustmentSchema } from "./adjustment.ts";
import type { Input, LearnerContext, Predictor } from "./learner.ts";
import { type LearnerName, learners } from "./learners/index.ts";
import type { LearnedLogistic } from "./learners/logistic.ts";
import { poolings } from "./settings.ts";

export const savedSchema = z.object({
  model: z.enum([...(Object.keys(learners) as LearnerName[]), "tagger"]),
  learned: z.unknown(),
  /** The probabilities of a row that has no feature that the model knows. */
  prior: z.array(z.number()),
  adjustment: adjustmentSchema.optional(),
  /** The positive class wins above this probability. */
  threshold: z.object({ positive: z.int().min(0), probability: z.number() }).optional(),
  /** In a model of tags, a row gets each tag above its probability here. */
  thresholds: z.array(z.number()).optional(),
  /** Set where the model learned from bags. It bears on how test bags are scored, and on no row's prediction. */
  pooling: z.enum(poolings).optional(),
});

export type SavedModel = z.infer<typeof savedSchema>;

export interface Prediction {
  /** It is null without evidence, and on a tie. */
  label: number | null;
  /** A model of tags or spans gives this in place of `label`, where it has evidence. See `Task.lists`. */
  list?: number[];
  /** One for each class or tag, or for each of `candidates`. */
  probabilities: Float64Array;
  candidates?: Span[];
  hasEvidence: boolean;
}

export type Classifier = (inputs: readonly Input[], job: Job) => Promise<Prediction[]>;

/** Throws where the data is not what training gave. */
export function loadClassifier(saved: SavedModel, context: LearnerContext): Classifier {
  const { model, learned, prior, adjustment, threshold } = saved;
  if (model === "tagger") throw new Error("The model doesn't fit the task.");
  const predict = learners[model].load(learned, context);
  const { classCount } = context;
  if (
    [prior, adjustment?.offsets ?? prior].some(({ length }) => length !== classCount) ||
    (threshold?.positive ?? 0) >= classCount
  )
    throw new Error("The model doesn't fit the classes.");
  return classifierOf(predict, saved);
}

export function classifierOf(
  predict: Predictor,
  { prior, adjustment, threshold }: Pick<SavedModel, "prior" | "adjustment" | "threshold">,
): Classifier {
  return async (inputs, job) =>
    (await predict(inputs, job)).map(({ probabilities: raw, hasEvidence }) => {
      if (!hasEvidence) return { label: null, probabilities: Float64Array.from(prior), hasEvidence };
      const probabilities = adjustment ? adjust(raw, adjustment) : raw;
      const label = threshold
        ? decideWithThreshold(probabilities, threshold.positive, threshold.probability)
        : mostProbable(probabilities);
      return { label, probabilities, hasEvidence };
    });
}

const numbers = z.array(z.number());
const version1 = z.object({ terms: z.array(z.string()), idf: numbers, weights: numbers, prior: numbers });

/** Upgrades the `learned` key of a version 1 model.json, which was always logistic on words and word pairs. */
export function fromVersion1(data: unknown): SavedModel {
  const { terms, idf, weights, prior } = version1.parse(data);
  const learned: LearnedLogistic = {
    features: [{ kind: "words", column: "text", reach: Number.MAX_SAFE_INTEGER, length: 1, terms, idf }],
    size: terms.length,
    weights,
  };
  return { model: "logistic", learned, prior };
}
