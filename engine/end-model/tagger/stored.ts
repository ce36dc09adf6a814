// The tagger as model.json holds it. Stored models name their features, so a feature that changes needs a new name.
import * as z from "zod";
import { ROLES } from "./lattice.ts";

export const taggerSchema = z.object({
  features: z.array(z.string()),
  /** For each feature and each class, the weights of being inside a span, its first token and its last. */
  weights: z.array(z.number()),
  /** The words that the corpus has without capitals. */
  lowerCase: z.array(z.string()),
});

export type LearnedTagger = z.infer<typeof taggerSchema>;

/** A feature whose weights are all smaller is left out, which keeps the file small. */
const LEAST_WEIGHT = 0.02;
const WEIGHT_STEPS = 1000;

export function learnedOf(
  names: string[],
  all: Float32Array,
  classCount: number,
  lowerCase: Set<string>,
): LearnedTagger {
  const learned: LearnedTagger = { features: [], weights: [], lowerCase: [...lowerCase].sort() };
  const width = classCount * ROLES;
  for (const [id, name] of names.entries()) {
    const weights = all.subarray(id * width, (id + 1) * width);
    if (weights.every((weight) => Math.abs(weight) < LEAST_WEIGHT)) continue;
    learned.features.push(name);
    for (const weight of weights) learned.weights.push(Math.round(weight * WEIGHT_STEPS) / WEIGHT_STEPS || 0);
  }
  return learned;
}

/** How many of the corpus's words and pairs of tokens the model holds, and how many runs of letters. */
export function countHeld(learned: unknown): { vocabulary: number; affixes: number } {
  const { features, lowerCase } = taggerSchema.parse(learned);
  const valuesOf = (kinds: RegExp): string[] =>
    features.filter((name) => kinds.test(name)).map((name) => name.slice(name.indexOf(":") + 1));
  const words = new Set([...lowerCase, ...valuesOf(/^(word|pair)/)]);
  words.delete("");
  return { vocabulary: words.size, affixes: new Set(valuesOf(/^(letters|suffix)/)).size };
}
