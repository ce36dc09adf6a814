import type { Job } from "../core/job.ts";
import type { Location } from "../core/location.ts";
import { InputError, type Problem, problem } from "../core/problem.ts";
import { quoted } from "../core/wording.ts";
import type { RowStore } from "../data/store/row-store.ts";
import { isOtherThanEnglish, spread } from "../encoder/language.ts";
import { DEFAULT_ENCODER, MULTILINGUAL_ENCODER } from "../encoder/source.ts";
import type { Embeddings } from "./embeddings.ts";

/** A large corpus's parts are read from disk, so only a few are looked at. */
const PARTS_SAMPLED = 5;

const verdicts = new WeakMap<RowStore, Promise<boolean>>();

/** Warns where an English encoder reads other text. Of the default encoder it does so even before the download. */
export async function languageProblems(
  embeddings: Embeddings,
  rows: RowStore,
  location: Location,
  job: Job,
): Promise<Problem[]> {
  const { encoder } = embeddings.options;
  if (encoder !== DEFAULT_ENCODER && !(await knowsOnlyEnglish(embeddings, job))) return [];
  const parts = spread([...rows.parts.keys()], PARTS_SAMPLED);
  const verdict =
    verdicts.get(rows) ?? isOtherThanEnglish(parts.flatMap((part) => rows.rowsOf(part).map(({ text }) => text)));
  verdicts.set(rows, verdict);
  if (!(await verdict)) return [];
  const message = `The encoder ${quoted(encoder)} knows only English, and most of these texts seem to be in another language. Set "endModel.encoder" to a multilingual one, such as "${MULTILINGUAL_ENCODER}".`;
  return [problem("other-language", message, location, [], [{ kind: "use-encoder", encoder: MULTILINGUAL_ENCODER }])];
}

async function knowsOnlyEnglish(embeddings: Embeddings, job: Job): Promise<boolean> {
  try {
    return (await embeddings.describe(job)).knowsOnlyEnglish;
  } catch (error) {
    // Whoever needs the vectors reports why there are none.
    if (error instanceof InputError) return false;
    throw error;
  }
}
