// What a model needs of lflens.json in order to read new rows. An exported model stores it.
import * as z from "zod";
import { candidatesSchema } from "../../data/candidates/settings.ts";
import { formatByExtension } from "../../data/files/data-file.ts";
import { formats } from "../../data/formats/index.ts";
import { notationNames } from "../../data/notation/notation.ts";
import type { ReadOptions } from "../../data/table.ts";
import type { Config } from "../config/schema.ts";
import { readOptions } from "../dataset/data-files.ts";

const names = z.array(z.string());

/** Parsing drops all other keys, and with them the paths of the project's own files. */
export const modelSettingsSchema = z.object({
  fields: z.object({
    id: z.string().optional(),
    text: z.string().optional(),
    image: z.string().optional(),
    label: z.union([z.string(), z.literal(false)]).optional(),
    spans: z.union([z.tuple([z.string(), z.string()]), z.literal(false)]).optional(),
  }),
  notation: z.record(z.string(), z.enum(notationNames)).optional(),
  candidates: candidatesSchema.optional(),
  positive: z.string().optional(),
  unrelated: z.string().optional(),
  encoderPrefix: z.string().optional(),
  corpusFormat: z.enum(formats).optional(),
  /** How files in the corpus's format are read. */
  readOptions: z.object({
    format: z.enum(formats).optional(),
    encoding: z.string().optional(),
    columns: names.optional(),
    header: z.boolean().optional(),
    quote: z.boolean().optional(),
    unpack: z.boolean().optional(),
    exemptsCsv: z.boolean().optional(),
    voteColumns: names.optional(),
    expectedColumns: names.optional(),
    task: z.enum(["multi-label", "spans"]).optional(),
  }),
});

export type ModelSettings = z.infer<typeof modelSettingsSchema> & { readOptions: ReadOptions };

export function modelSettingsOf(config: Config): ModelSettings {
  const { fields, notation, candidates, positive, unrelated, endModel, corpus, format } = config;
  return {
    ...{ fields, notation, positive, unrelated },
    candidates: candidates && { ...candidates, gold: undefined },
    encoderPrefix: endModel.encoderPrefix,
    corpusFormat: formatByExtension([corpus].flat()[0], format) ?? format,
    readOptions: readOptions(config),
  };
}
