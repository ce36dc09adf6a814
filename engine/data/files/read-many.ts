// Reads many data files in their order, where a document that can't be read must not stop the others.

import { checkpoint, type Job } from "../../core/job.ts";
import { InputError, type Problem, problem } from "../../core/problem.ts";
import { counted } from "../../core/wording.ts";
import type { Cache } from "../../storage/cache.ts";
import { ensureStateFolder } from "../../storage/state-folder.ts";
import { readAhead } from "../formats/documents/reading.ts";
import type { DataFile } from "../formats/format.ts";
import { FORMATS } from "../formats/index.ts";
import type { ReadOptions, Table } from "../table.ts";
import { findDataFile, formatByExtension } from "./data-file.ts";
import { readDataFile } from "./read-table.ts";

function isDocument({ format }: Pick<DataFile, "format">): boolean {
  return FORMATS[format].isDocument === true;
}

export function isOneRow(source: DataFile): boolean {
  return source.format === "text" || source.format === "image" || isDocument(source);
}

/** Whether the file's extension is that of a document. `ofProject` is the `format` in lflens.json. */
export function isDocumentFile(file: string, ofProject?: string): boolean {
  return isDocument({ format: formatByExtension(file, ofProject) ?? "text" });
}

/** Gives a `findDataFile` that hands the project's cache to the formats that use it. */
export function sourceFinder(root: string, options: ReadOptions, cache?: Cache): (file: string) => Promise<DataFile> {
  let hiding: Promise<void> | undefined;
  return async (file) => {
    const source = findDataFile(root, file, options);
    if (!cache || !FORMATS[source.format].isCached) return source;
    // The cache holds a copy of the text, which git must never see. Where this fails, so does writing the cache.
    hiding ??= ensureStateFolder(root).catch(() => {});
    await hiding;
    return { ...source, cache };
  };
}

/** A document that can't be read gives a table without records, and a problem that names it. */
async function readOrReport(source: DataFile): Promise<Table> {
  try {
    return await readDataFile(source);
  } catch (error) {
    if (!(error instanceof InputError && isDocument(source))) throw error;
    const { file } = source;
    return {
      file,
      columns: [],
      records: [],
      problems: [problem("unread-document", `${error.reason} The file is left out.`, { file })],
    };
  }
}

/** Gives each file with its source and, if it is a document, its table. Later documents are read meanwhile. */
export function withDocumentsRead<Source extends DataFile | undefined>(
  files: string[],
  sourceOf: (file: string) => Source | Promise<Source>,
): AsyncGenerator<{ file: string; source: Source; table?: Table }> {
  return readAhead(files, async (file) => {
    const source = await sourceOf(file);
    return { file, source, table: source && isDocument(source) ? await readOrReport(source) : undefined };
  });
}

/** Reads the files whole, by `readOther` where they have no source. Throws if unreadable documents leave no rows. */
export async function readTables(
  files: string[],
  sourceOf: (file: string) => Promise<DataFile | undefined>,
  job: Job,
  activity: string,
  readOther?: (file: string) => Promise<Table>,
): Promise<Table[]> {
  const tables: Table[] = [];
  for await (const { file, source, table } of withDocumentsRead(files, sourceOf)) {
    await checkpoint(job, activity, tables.length / files.length);
    if (source) tables.push(table ?? (await readDataFile(source)));
    else if (readOther) tables.push(await readOther(file));
  }
  if (tables.every(({ records }) => records.length === 0))
    requireSomeDocument(tables.flatMap(({ problems }) => problems));
  return tables;
}

/** For files that gave no row: throws why, if the cause is that their documents can't be read. */
export function requireSomeDocument(problems: Problem[]): void {
  const [first, ...others] = problems.filter(({ code, location }) => code === "unread-document" && location);
  if (!first) return;
  const rest = others.length > 0 ? `With ${counted(others.length, "other")} that can't be read, that` : "That";
  throw new InputError(`${first.message} ${rest} leaves no rows.`, first.location);
}

/** Leaves out the tables without records. The first of the others takes over their problems. */
export function withoutEmpty(tables: Table[]): Table[] {
  const [first, ...rest] = tables.filter(({ records }) => records.length > 0);
  const problems = tables.flatMap((table) => (table.records.length === 0 || table === first ? table.problems : []));
  return first ? [{ ...first, problems }, ...rest] : [];
}
