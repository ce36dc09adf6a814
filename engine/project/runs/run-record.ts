import * as z from "zod";
import type { Provenance } from "./provenance.ts";

/** The part of run.json that every version has, and that lists and comparisons of runs show. */
export const runFactsSchema = z.object({
  finishedAt: z.string(),
  /** The git commit at which it was trained, and whether the LFs or lflens.json differed from that. */
  commit: z.object({ id: z.string(), hasChanges: z.boolean() }).optional(),
  /** From `digestOfProject`. Runs of earlier releases have none. */
  digest: z.string().optional(),
  /** Of the data files, whose rows can change and keep their ids and votes. Earlier runs have none. */
  digestOfFiles: z.string().optional(),
  model: z.string(),
  classes: z.array(z.string()),
  positive: z.string().nullable(),
  trainedOn: z.number(),
  /** How many of the rows trained on had their gold as the target. */
  goldRows: z.number(),
  /** How many rows were left out because the test set has their content. */
  alsoInTest: z.number(),
  /** The true facts of the test set that had no candidate. */
  missedFacts: z.number().optional(),
  test: z
    .object({
      rows: z.number(),
      accuracy: z.number(),
      f1: z.number(),
      /** Only tags and spans have these, and their `f1` is the micro average. */
      precision: z.number().nullable().optional(),
      recall: z.number().nullable().optional(),
    })
    .nullable(),
  labelModel: z.object({ name: z.string() }),
  lfs: z.array(z.object({ name: z.string(), coverage: z.number(), learnedAccuracy: z.number().nullable() })),
});

export type RunFacts = z.infer<typeof runFactsSchema>;

/** All that a new run.json holds, beside its version. */
export interface RunRecord extends RunFacts {
  labelModel: { name: string; summary: string; prior: number[] };
  /** The files that the LFs were read from or read, relative to the project. */
  codeFiles: string[];
  provenance: Provenance;
  warnings: string[];
}
