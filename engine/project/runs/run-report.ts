import * as z from "zod";

const estimate = z.object({ value: z.number(), low: z.number(), high: z.number() });

/** The scores on the test rows of one slice. */
const sliceReport = z.object({
  name: z.string(),
  /** Null where the slice couldn't run on every test row. */
  rows: z.number().nullable(),
  /** As `test.digest`, of the slice's rows alone. */
  digest: z.string().optional(),
  /** In `test.measure`. Missing where the slice has no test rows or, for an F1, none of the positive class. */
  endModel: estimate.optional(),
  labelModel: estimate.optional(),
  majority: estimate.optional(),
  /** The end model's accuracy, which a slice with rows has whatever the measure. */
  accuracy: estimate.optional(),
  /** Why `endModel` is missing, or rests on too few rows to say much, as in "no test row is in it". */
  caveat: z.string().optional(),
});

const classScores = z.object({
  name: z.string(),
  gold: z.number(),
  f1: z.number(),
  precision: z.number().nullable(),
  recall: z.number().nullable(),
});

/** What a run's report.json holds, beside its version. It gives classes by name. */
export const runReportSchema = z.object({
  tried: z.array(z.object({ finding: z.string(), isKept: z.boolean() })),
  strongest: z.array(z.object({ className: z.string(), features: z.array(z.string()) })),
  test: z
    .object({
      /** Such as "accuracy" or "F1 of SPAM". */
      measure: z.string(),
      /** A digest of the test rows and their gold, in any order. Runs that share it took the same test. Older runs have none. */
      digest: z.string().optional(),
      /** The scores on all test rows and, where their votes are known, on those with a vote and those without. */
      groups: z.array(
        z.object({
          name: z.enum(["all", "covered", "uncovered"]),
          rows: z.number(),
          endModel: estimate,
          labelModel: estimate.optional(),
          majority: estimate.optional(),
        }),
      ),
      /** Missing where the project has no slices. */
      slices: z.array(sliceReport).optional(),
      /** Each row is a true class. It has a count for each predicted class, and then one for no label. */
      confusion: z.object({ classes: z.array(z.string()), rows: z.array(z.array(z.number())) }).optional(),
      /** Where `confusion` pools classes, this has the same counts with none pooled, and without the empty cells. */
      wholeConfusion: z
        .object({
          classes: z.array(z.string()),
          cells: z.array(z.object({ gold: z.number(), label: z.number().nullable(), rows: z.number() })),
        })
        .optional(),
      /** Tags and spans have these in place of `confusion`. */
      classes: z.array(classScores).optional(),
      curve: z.array(z.object({ trainedOn: z.number(), score: estimate })),
      /** How many test rows the end model got wrong. */
      wrong: z.number(),
      /** The wrong rows that the model was surest of. */
      mistakes: z.array(
        z.object({
          id: z.string(),
          gold: z.string(),
          label: z.string().nullable(),
          probability: z.number(),
          content: z.string(),
          cells: z.array(z.object({ column: z.string(), text: z.string() })),
          votes: z.array(z.object({ lf: z.string(), vote: z.string() })),
        }),
      ),
      caveats: z.array(z.string()),
    })
    .optional(),
});

export type RunReport = z.infer<typeof runReportSchema>;
export type TestReport = NonNullable<RunReport["test"]>;
export type SliceReport = z.infer<typeof sliceReport>;

export const GROUP_NAMES = { all: "all", covered: "with a vote", uncovered: "without a vote" };
const MODEL_NAMES = { endModel: "end model", labelModel: "label model", majority: "majority vote" };

/** The models that a report compares, each with its score on each group of test rows. The first group has all rows. */
export function modelsIn({ groups }: TestReport): { name: string; scores: z.infer<typeof estimate>[] }[] {
  return Object.entries(MODEL_NAMES)
    .map(([key, name]) => ({ name, scores: groups.flatMap((group) => group[key as keyof typeof MODEL_NAMES] ?? []) }))
    .filter(({ scores }) => scores.length > 0);
}
