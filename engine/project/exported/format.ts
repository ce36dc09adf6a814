// The folder that `lflens export` writes. docs/shipping.md describes it, and the Python package reads it too.
import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { InputError } from "../../core/problem.ts";
import { describeFileError } from "../../storage/files.ts";
import { StoredFormat } from "../../storage/stored-format.ts";
import { modelSettingsSchema } from "../prediction/settings.ts";
import { storedModelSchema } from "../runs/stored-model.ts";

export const EXPORT_FORMAT = new StoredFormat(1, "A newer LF Lens exported this model. Update LF Lens to use it.");

export const READABLE_CARD = "README.md";

/** All that an export may have at its top. */
export const ENTRIES = {
  model: "model.json",
  card: "card.json",
  readableCard: READABLE_CARD,
  encoder: "encoder",
  dictionaries: "dictionaries",
  tagger: "tagger",
  filter: "filter",
} as const;

/** A filter is always rules, since an exported model runs no code. */
export const FILTER_FILE = `${ENTRIES.filter}/filter.lfr`;

/** Tells an export's model.json from a run's, and from other programs' files of that name. */
export const FORMAT_NAME = "lflens-model";

export const exportedModelSchema = storedModelSchema.extend({
  format: z.literal(FORMAT_NAME),
  version: z.literal(EXPORT_FORMAT.version),
  settings: modelSettingsSchema,
});

function isExport(folder: string): boolean {
  return fs.existsSync(path.join(folder, ENTRIES.card)) || fs.existsSync(path.join(folder, ENTRIES.model));
}

/** Reads one of an export's JSON files. */
export async function readExported<Value>(folder: string, name: string, schema: z.ZodType<Value>): Promise<Value> {
  const file = path.join(folder, name);
  if (!isExport(folder) || fs.existsSync(path.join(folder, "run.json")))
    throw new InputError(
      `There is no exported model in ${folder}. Name a folder that "lflens export --out FOLDER" has written.`,
    );
  const text = await fs.promises.readFile(file, "utf8").catch((error: unknown) => {
    throw new InputError(`The file can't be read: ${describeFileError(error)}.`, { file });
  });
  const result = schema.safeParse(EXPORT_FORMAT.parse(text, { file }));
  if (!result.success) throw damagedExport(file);
  return result.data;
}

export function damagedExport(file: string): InputError {
  return new InputError("The exported model is damaged. Copy the whole folder again, or export it anew.", { file });
}
