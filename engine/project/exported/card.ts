// The model card: what an exported model does, how well, where it comes from, and what it holds of the corpus.
import * as z from "zod";
import { version } from "../../../package.json";
import { dictionariesOf } from "../../data/candidates/settings.ts";
import { type InputColumn, isPicture, UNNAMED_TEXT } from "../../model-runner/inputs.ts";
import { encoderOf, type ModelFiles } from "../prediction/sources.ts";
import { type RunFacts, runFactsSchema } from "../runs/run-record.ts";
import { type RunReport, runReportSchema } from "../runs/run-report.ts";
import { ENTRIES, readExported } from "./format.ts";
import { holdingsOf, holdingsSchema } from "./holdings.ts";

const inputKinds = [
  "text",
  "pairs",
  "numbers",
  "dates",
  "lists",
  "values",
  "pictures",
  "measures",
  "documents",
] as const;

/** Parsing drops every other key. So only figures are taken from a run's report, and never its test rows. */
const cardSchema = z.object({
  task: z.string(),
  ...runFactsSchema.pick({ model: true, classes: true, positive: true }).shape,
  inputs: z.array(z.object({ name: z.string(), kind: z.enum(inputKinds) })),
  /** The project's name for the column of ids. */
  id: z.string(),
  run: z.number(),
  /** The release of LF Lens that exported it. */
  lflens: z.string(),
  ...runFactsSchema.pick({ finishedAt: true, commit: true, trainedOn: true, goldRows: true }).shape,
  ...runFactsSchema.pick({ labelModel: true, lfs: true, test: true }).shape,
  /** The figures of the run's report, with their intervals. Runs of version 1 have none. */
  scores: runReportSchema.shape.test
    .unwrap()
    .pick({ measure: true, digest: true, groups: true, slices: true, caveats: true })
    .optional(),
  holds: holdingsSchema,
  /** The encoder that the folder has a copy of. */
  encoder: z.string().optional(),
  /** Whether it holds a copy of the tagger that finds the mentions. */
  hasTagger: z.boolean().optional(),
  hasFilter: z.boolean().optional(),
  /** How many of the project's dictionaries the folder has a copy of. */
  dictionaries: z.number(),
});

export type ModelCard = z.infer<typeof cardSchema>;

export function cardOf(files: ModelFiles, run: number, facts: RunFacts, report: RunReport | undefined): ModelCard {
  const { task, classes, inputs, saved, settings } = files;
  const encoder = encoderOf(saved)?.name;
  return cardSchema.parse({
    ...{ ...facts, task, classes, run },
    inputs: inputs.map((input) => ({ name: input.name === UNNAMED_TEXT ? "text" : input.name, kind: kindOf(input) })),
    id: settings.fields.id ?? "id",
    lflens: version,
    scores: report?.test,
    holds: holdingsOf(saved),
    encoder,
    hasTagger: settings.candidates?.tagger !== undefined || undefined,
    hasFilter: settings.candidates?.filter !== undefined || undefined,
    dictionaries: new Set(dictionariesOf(settings.candidates)).size,
  });
}

function kindOf(input: InputColumn): (typeof inputKinds)[number] {
  const { key, pairing, holds, notation, isMeasure } = input;
  if (isPicture(input)) return "pictures";
  if (isMeasure) return "measures";
  if (input.isStructured) return "documents";
  if (key === "text") return pairing ? "pairs" : "text";
  return notation?.kind ?? holds ?? "values";
}

export function readCard(folder: string): Promise<ModelCard> {
  return readExported(folder, ENTRIES.card, cardSchema);
}
