// Lets a tagger that was trained in a span project find the mentions that pairs are made of.
import path from "node:path";
import { spansOfList } from "../../analysis/lists/spans.ts";
import { InputError } from "../../core/problem.ts";
import { foldName, quoted, quotedList } from "../../core/wording.ts";
import type { Tagger } from "../../data/candidates/finder.ts";
import { nameKey } from "../../data/candidates/names.ts";
import { RawText } from "../../data/candidates/offsets.ts";
import { type CandidateSettings, typesOf } from "../../data/candidates/settings.ts";
import { endModelKinds } from "../../end-model/kinds.ts";
import type { Classifier } from "../../end-model/saved.ts";
import { settingsSchema } from "../../end-model/settings.ts";
import { damagedExport, ENTRIES, exportedModelSchema, readExported } from "../exported/format.ts";

export async function loadTagger(root: string, settings: CandidateSettings): Promise<Tagger | undefined> {
  const { tagger, entities } = settings;
  if (tagger === undefined) return undefined;
  const folder = path.resolve(root, tagger);
  const { task, classes, saved } = await readExported(folder, ENTRIES.model, exportedModelSchema);
  if (task !== "spans")
    throw new InputError(
      `"candidates.tagger" names a model for the task ${quoted(task)}. Export one from a project whose task is "spans".`,
    );
  const known = [...classes, ...Object.keys(entities)].map(foldName);
  const missing = typesOf(settings).find((type) => !known.includes(foldName(type)));
  if (missing)
    throw new InputError(
      `The tagger finds ${quotedList(classes)}, but not ${quoted(missing)}. Change "candidates.${settings.pair ? "pair" : "entity"}", or say how to find it in "candidates.entities".`,
    );
  let classify: Classifier;
  try {
    classify = endModelKinds.spans.load(saved, { classCount: classes.length, settings: settingsSchema.parse({}) });
  } catch {
    throw damagedExport(path.join(folder, ENTRIES.model));
  }
  return async (text, job) => {
    const [[{ list = [] }], raw] = [await classify([{ text }], job), new RawText(text)];
    return spansOfList(list).map(({ start, end, code }) => ({
      start: raw.unitOf(start),
      end: raw.unitOf(end),
      type: classes[code],
      ids: [nameKey(raw.slice(start, end))],
    }));
  };
}
