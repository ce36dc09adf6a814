// Reads a new project's data before its task is known. Some formats give other rows for tags or for spans.

import type { Job } from "../../core/job.ts";
import { InputError } from "../../core/problem.ts";
import { findDataFile } from "../../data/files/data-file.ts";
import { readInParts } from "../../data/files/read-in-parts.ts";
import { readTables, sourceFinder, withoutEmpty } from "../../data/files/read-many.ts";
import { DOCUMENT_FORMATS } from "../../data/formats/documents/document.ts";
import { holdsSpans } from "../../data/spans/file-span.ts";
import type { ReadOptions, Table } from "../../data/table.ts";
import type { Cache } from "../../storage/cache.ts";
import { cacheOf } from "../../storage/state-folder.ts";
import { CACHE_MEGABYTES } from "../config/schema.ts";

/** A job, and whether the workspace is trusted, without which no cache is used. */
export type InitHost = Job & { trusted?: boolean };

/** These are slow to open, and have no spans but in plain columns. */
const CONTAINERS = ["workbook", "sqlite", "mbox", ...DOCUMENT_FORMATS];
const SURVEYED_RECORDS = 2000;

/** Reads PubTator files too, which are otherwise refused until the config has "candidates". */
export async function readCorpus(
  root: string,
  files: string[],
  options: ReadOptions,
  host: InitHost = {},
): Promise<Table[]> {
  const find = sourceFinder(root, { ...options, hasCandidates: true }, cacheOfNewProject(root, host));
  const tables = await readTables(files, find, host, "Reading the data");
  const filled = withoutEmpty(tables);
  if (filled.length > 0) return filled;
  throw new InputError("The file is empty: it has no rows of data.", { file: tables[0].file });
}

/** Each step of `init` reads the data, and so does the project after it. With the cache, documents are read once. */
export function cacheOfNewProject(root: string, { trusted }: InitHost): Cache | undefined {
  return trusted ? cacheOf(root, { cacheSize: CACHE_MEGABYTES }) : undefined;
}

export function isConll(root: string, file: string, options: ReadOptions): boolean {
  try {
    return findDataFile(root, file, { ...options, task: "spans" }).format === "conll";
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

/** Whether a span project would find spans at the start of the file. */
export async function startsWithSpans(root: string, file: string, given: ReadOptions): Promise<boolean> {
  const options: ReadOptions = { ...given, task: "spans" };
  try {
    if (CONTAINERS.includes(findDataFile(root, file, options).format)) return false;
    for await (const { records } of readInParts(root, file, options))
      return records.slice(0, SURVEYED_RECORDS).some((record) => record.some(holdsSpans));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  return false;
}
