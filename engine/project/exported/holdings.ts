// What an exported model keeps of the corpus. Whoever gets the folder can read it, so the card lists it.
import * as z from "zod";
import { featuresSchema } from "../../end-model/features/index.ts";
import type { SavedModel } from "../../end-model/saved.ts";
import { countHeld } from "../../end-model/tagger/stored.ts";

const kinds = ["vocabulary", "ngrams", "affixes", "categories", "statistics", "landmarks"] as const;

/** How many of each kind it holds. A kind that it has none of is left out. */
export const holdingsSchema = z.partialRecord(z.enum(kinds), z.number());
export type Holdings = z.infer<typeof holdingsSchema>;
type Held = [kind: keyof Holdings, count: number];

function ofFeatures(learned: unknown): Held[] {
  return z
    .object({ features: featuresSchema })
    .parse(learned)
    .features.flatMap((part): Held[] => {
      if (part.kind === "landmarks") return [["landmarks", part.points.length]];
      if (part.kind !== "table") return [[part.kind === "runs" ? "ngrams" : "vocabulary", part.terms.length]];
      return [
        ["categories", part.facts.length],
        ["statistics", part.numbers.length],
      ];
    });
}

const HELD_BY: Record<SavedModel["model"], (learned: unknown) => Held[]> = {
  logistic: ofFeatures,
  embedding: (learned) => (Object(learned).words === undefined ? [] : ofFeatures(Object(learned).words)),
  lstm: (learned) => [["vocabulary", Object(learned).words.length]],
  tagger: (learned) => Object.entries(countHeld(learned)) as Held[],
};

export function holdingsOf({ model, learned }: SavedModel): Holdings {
  const holdings: Holdings = {};
  for (const [kind, count] of HELD_BY[model](learned)) if (count > 0) holdings[kind] = (holdings[kind] ?? 0) + count;
  return holdings;
}
