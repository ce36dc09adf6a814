// Reads the pictures of a project's tables, and keeps their measures in its cache.
import path from "node:path";
import type { Job } from "../../core/job.ts";
import { InputError } from "../../core/problem.ts";
import { splitPart } from "../../data/files/data-path.ts";
import { type Pictures, withPictures } from "../../data/pictures/with-pictures.ts";
import type { Table } from "../../data/table.ts";
import type { PictureFacts } from "../../pictures/inspect.ts";
import type { Cache } from "../../storage/cache.ts";
import type { Inputs } from "../../storage/files.ts";
import { ensureStateFolder } from "../../storage/state-folder.ts";
import type { Config } from "../config/schema.ts";

export interface DatasetPictures {
  /** Those of the corpus, `dev` and `test`. */
  byDigest: Pictures;
}

export interface PictureOptions {
  cache?: Cache;
  /** Takes the pictures' files, missing ones included, as they were when they were read. */
  pictureFiles?: Inputs;
}

const CACHE_KEY = ["pictures"];

function hasPictures({ fields }: Pick<Config, "fields">, corpus: Table[]): boolean {
  return fields.image !== undefined || corpus.some(({ pictureColumn }) => pictureColumn !== undefined);
}

/** The folder of a table's file, from which its paths start. */
export function folderOfTable(root: string, { file }: Table): string {
  return path.dirname(splitPart(path.resolve(root, file)).file);
}

/** `splits` are the tables of the corpus, `dev` and `test`. */
export async function readPictures(
  root: string,
  config: Config,
  splits: Table[][],
  job: Job,
  { cache, pictureFiles }: PictureOptions,
): Promise<{ splits: Table[][]; pictures?: DatasetPictures }> {
  if (!hasPictures(config, splits[0])) return { splits };
  const stored = cache?.get<Map<string, PictureFacts>>(CACHE_KEY) ?? new Map<string, PictureFacts>();
  const current = new Map<string, PictureFacts>();
  let isChanged = false;
  const known = {
    get(key: string): PictureFacts | undefined {
      const facts = stored.get(key);
      if (facts) current.set(key, facts);
      return facts;
    },
    set(key: string, facts: PictureFacts): void {
      current.set(key, facts);
      isChanged = true;
    },
  };
  const column = config.fields.image ?? splits[0].find(({ pictureColumn }) => pictureColumn)?.pictureColumn;
  const reading = { column, folderOf: (table: Table) => folderOfTable(root, table), known, inputs: pictureFiles };
  try {
    const { tables, pictures } = await withPictures(splits.flat(), reading, job);
    const read = splits.map(({ length }) => tables.splice(0, length));
    requireSomePicture(read[0]);
    return { splits: read, pictures: { byDigest: pictures } };
  } finally {
    // A reading that was cancelled keeps what it has measured too.
    if (cache && isChanged) {
      await ensureStateFolder(root).catch(() => {});
      cache.set(CACHE_KEY, current);
    }
  }
}

/** Where no picture can be read, the column or the folder is wrong, and figures would only hide that. */
function requireSomePicture(corpus: Table[]): void {
  if (corpus.some(({ pictureFacts }) => pictureFacts?.some(Boolean))) return;
  const first = corpus.flatMap(({ problems }) => problems).find(({ code }) => code === "unreadable-picture");
  throw new InputError(
    `${first?.message} Nor can any other in the corpus. Paths start from the folder of the file that lists them.`,
    first?.location,
  );
}
