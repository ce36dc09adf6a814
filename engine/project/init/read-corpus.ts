// Reads a new project's data before its task is known. Some formats give other rows for tags or for spans.
import { InputError } from "../../core/problem.ts";
import { findDataFile } from "../../data/files/data-file.ts";
import { readInParts } from "../../data/files/read-in-parts.ts";
import { readTable } from "../../data/files/read-table.ts";
import { holdsSpans } from "../../data/spans/file-span.ts";
import type { ReadOptions, Table } from "../../data/table.ts";

/** These are slow to open, and have no spans but in plain columns. */
const CONTAINERS = ["workbook", "sqlite"];
const SURVEYED_RECORDS = 2000;

/** Reads PubTator files too, which are otherwise refused until the config has "candidates". */
export async function readCorpus(root: string, files: string[], options: ReadOptions): Promise<Table[]> {
  const tables: Table[] = [];
  for (const file of files) tables.push(await readTable(root, file, { ...options, hasCandidates: true }));
  if (tables.every(({ records }) => records.length === 0))
    throw new InputError("The file is empty: it has no rows of data.", { file: tables[0].file });
  return tables;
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
