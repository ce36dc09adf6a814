// A linear head on a pretrained sentence encoder, averaged with `logistic`, which keeps the rare words that an
// embedding blurs. The two are fitted separately. In one fit, the words would explain the LFs' votes and leave the head
// little to learn. On an image encoder the head is alone, unless the model has other columns than the picture.

import * as z from "zod";
import { toShares } from "../../analysis/math/arithmetic.ts";
import { InputError } from "../../core/problem.ts";
import { quoted } from "../../core/wording.ts";
import type { Encoder, FittedLearner, Learner, LearnerContext } from "../learner.ts";
import { DEFAULT_L2 } from "../learner.ts";
import { roundSignificant } from "../rounding.ts";
import { besideEncoder, encodedOf } from "./input-text.ts";
import { fitLinear } from "./linear/fit.ts";
import { classify } from "./linear/model.ts";
import { logistic } from "./logistic.ts";

export const learnedSchema = z.object({
  encoder: z.object({ name: z.string(), fingerprint: z.string() }),
  head: z.array(z.number()),
  /** Missing where the model reads only a picture. */
  words: z.unknown().optional(),
});

export const embedding: Learner<{ head: Float64Array; words?: FittedLearner<Float64Array> }> = {
  async prepare(inputs, context, job) {
    const { name, fingerprint, width, embed } = encoderOf(context);
    const indices = Uint32Array.from(Array(width).keys());
    const vectors = (await embed(inputs.map(encodedOf), job)).map((values) => ({ indices, values }));
    const others = besideEncoder(inputs);
    const wordTrainer = others && (await logistic.prepare(others, context, job));
    return {
      vectors,
      async fit(loss, { l2 = DEFAULT_L2, start }, fitting) {
        const shape = { features: width, classCount: loss.outputs ?? context.classCount, seed: context.settings.seed };
        const head = await fitLinear(vectors, loss, shape, l2, fitting, start?.weights.head);
        const words = await wordTrainer?.fit(loss, { l2, start: start?.weights.words }, fitting);
        return {
          weights: { head, words },
          probabilities(rows) {
            const byWords = words?.probabilities(rows);
            return rows.map((row, at) => geometricMean(byWords?.[at], classify(vectors[row], head, shape.classCount)));
          },
          save: (): z.infer<typeof learnedSchema> => ({
            encoder: { name, fingerprint },
            head: Array.from(head, roundSignificant),
            words: words?.save(),
          }),
          strongest: words?.strongest,
        };
      },
    };
  },

  load(data, context) {
    const { encoder: needed, head, words } = learnedSchema.parse(data);
    const { name, fingerprint, width, embed } = encoderOf(context);
    if (fingerprint !== needed.fingerprint) throw otherEncoder(needed.name, name);
    if (head.length !== (width + 1) * context.classCount) throw new Error("The weights don't fit the classes.");
    const predictByWords = hasWords(words, context) ? logistic.load(words, context) : undefined;
    const [indices, weights] = [Uint32Array.from(Array(width).keys()), new Float64Array(head)];
    return async (inputs, job) => {
      const texts = inputs.map(encodedOf);
      // No progress is reported here, since the caller reports it for all rows and these are only one batch.
      const vectors = await embed(texts, { signal: job.signal });
      const byWords = await predictByWords?.(inputs, job);
      return vectors.map((values, at) => ({
        hasEvidence: /\S/.test(texts[at]),
        probabilities: geometricMean(
          byWords?.[at].probabilities,
          classify({ indices, values }, weights, context.classCount),
        ),
      }));
    };
  },
};

export function encoderOf({ encoder }: LearnerContext): Encoder {
  if (!encoder) throw new Error("The embedding model was given no encoder.");
  return encoder;
}

/** A model of texts always has words, so one that lacks them is found to be damaged when they are loaded. */
export function hasWords(words: unknown, context: LearnerContext): boolean {
  return words !== undefined || !encoderOf(context).readsPictures;
}

export function otherEncoder(needed: string, given: string): InputError {
  return new InputError(
    needed === given
      ? `The encoder ${quoted(needed)} has changed since the model was trained. Train again.`
      : `The model was trained with the encoder ${quoted(needed)}, and ${quoted(given)} is not the same. Set "endModel.encoder" in lflens.json back, or train again.`,
  );
}

function geometricMean(first: Float64Array | undefined, second: Float64Array): Float64Array {
  if (!first) return second;
  const root = (probability: number): number => Math.sqrt(Math.max(probability, Number.MIN_VALUE));
  return new Float64Array(toShares(first.map((probability, index) => root(probability) * root(second[index]))));
}
