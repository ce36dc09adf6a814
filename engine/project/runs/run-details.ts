import * as z from "zod";

/** What a run's details.json holds, beside its version. Only a comparison of two runs reads it. */
export const runDetailsSchema = z.object({
  lfs: z.array(
    z.object({
      name: z.string(),
      /** A digest of its vote on each corpus row, by the row's id. */
      digest: z.string(),
      /** How many corpus rows it gave each answer. */
      answers: z.array(z.object({ answer: z.string(), rows: z.number() })),
    }),
  ),
  /** Every test row that the end model got wrong. Missing without a test set. */
  wrong: z
    .array(
      z.object({
        /** A digest of the row's content and gold, which finds it in another run. */
        digest: z.string(),
        id: z.string(),
        content: z.string(),
        gold: z.string(),
        label: z.string().nullable(),
      }),
    )
    .optional(),
});

export type RunDetails = z.infer<typeof runDetailsSchema>;
export type LfDetails = RunDetails["lfs"][number];
export type WrongRow = NonNullable<RunDetails["wrong"]>[number];
