// TF-IDF features of the terms that describe a pair of entities.

import * as z from "zod";
import type { Job } from "../../core/job.ts";
import type { Input } from "../learner.ts";
import type { FeatureBlock } from "./block.ts";
import { hasStructure, PAIR, type PairTerms, pairParts } from "./pair-input.ts";
import { structureParts } from "./structure-input.ts";
import { countRowsWith, TfIdf, toVocabulary } from "./tf-idf.ts";

export const pairSchema = z
  .object({
    kind: z.literal("pair"),
    part: z.enum([...pairParts, ...structureParts]),
    /** The Euclidean norm of each row's vector. */
    length: z.number(),
    terms: z.array(z.string()),
    idf: z.array(z.number()),
  })
  .refine(({ terms, idf }) => terms.length === idf.length);

type PairFeatures = z.infer<typeof pairSchema>;

/** The parts below 1 have few terms, which would otherwise outweigh the words. */
const LENGTHS: Record<PairFeatures["part"], number> = {
  between: 1,
  around: 1,
  sentences: 1,
  entities: 1,
  names: 1,
  layout: 0.6,
  rivals: 0.6,
  row: 1,
  header: 1,
  position: 0.6,
  alignment: 1,
};

const termsOf = (input: Input, part: PairFeatures["part"]): string[] => (input[PAIR] as PairTerms)[part] ?? [];

/** Each part has its own vector, so that a long sentence doesn't drown the few words that link the entities. */
export async function learnPair(inputs: readonly Input[], size: number, job: Job): Promise<PairFeatures[]> {
  const features: PairFeatures[] = [];
  const parts = [...pairParts, ...(hasStructure(inputs) ? structureParts : [])];
  for (const part of parts) {
    const kept = (await countRowsWith(inputs, (input) => new Set(termsOf(input, part)), job))
      .filter(([, rows]) => rows > 1 && rows < inputs.length)
      .slice(0, size / parts.length);
    features.push({ kind: "pair", part, length: LENGTHS[part], ...toVocabulary(kept, inputs.length) });
  }
  return features;
}

export function pairBlock(features: PairFeatures): FeatureBlock {
  const tfIdf = new TfIdf(features, features.length);
  const indexOf = new Map(features.terms.map((term, index) => [term, index]));
  return {
    size: features.terms.length,
    addTo(vector, input, offset) {
      for (const term of new Set(termsOf(input, features.part))) {
        const index = indexOf.get(term);
        if (index !== undefined) tfIdf.count(index);
      }
      tfIdf.flush(vector, offset);
    },
    nameOf: (index) => features.terms[index],
  };
}
