// Workbooks and SQLite files. Reading one can take long and much memory, so it has a thread of its own, with limits.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { limits } from "../../../core/limits.ts";
import { InputError } from "../../../core/problem.ts";
import { Threads } from "../../../execution/threads.ts";
import { describeFileError } from "../../../storage/files.ts";
import { Draft } from "../../../storage/write-atomically.ts";
import { GZIP_EXTENSION, readBytes } from "../../files/bytes.ts";
import { isFile, PartNeeded } from "../../files/data-path.ts";
import type { Table } from "../../table.ts";
import type { DataFile, FileFormat } from "../format.ts";
import type { Batch, Operations } from "./worker.ts";

/** The suffixes of the files in which SQLite keeps changes that aren't in the database yet, or are to be undone. */
const SQLITE_LOGS = ["-wal", "-journal"];

export const workbook: FileFormat = {
  extension: /\.(?:xls[xmb]?|ods)$/,
  hasParts: true,
  read: (source) => joined(batchesOf(source)),
};

export const sqlite: FileFormat = {
  extension: /\.sqlite3?$/,
  signature: /^SQLite format 3\0/,
  hasParts: true,
  companionsOf: (file) =>
    isFile(file) ? SQLITE_LOGS.map((suffix) => fs.realpathSync(file) + suffix).filter(isFile) : [],
  read: (source) => joined(readSqliteInParts(source)),
  readBatches: readSqliteInParts,
};

/** SQLite writes beside a file that it opens, so it is given one in a temporary folder. */
async function* readSqliteInParts(source: DataFile): AsyncGenerator<Batch> {
  const draft = new Draft(os.tmpdir());
  try {
    const folder = draft.path;
    fs.mkdirSync(folder, { mode: 0o700 });
    const standIn = path.join(folder, "data");
    await copyDatabase(source, standIn).catch((error: unknown) => {
      if (error instanceof InputError) throw error;
      throw new InputError(`The file can't be copied to ${folder}: ${describeFileError(error)}.`, {
        file: source.file,
      });
    });
    yield* batchesOf({ ...source, path: standIn });
  } finally {
    draft.discard();
  }
}

/** Without a log there is nothing for SQLite to write into the database, so a link will do. */
async function copyDatabase({ path: original, file }: DataFile, copy: string): Promise<void> {
  if (GZIP_EXTENSION.test(file)) return fs.promises.writeFile(copy, await readBytes(original, file));
  const real = fs.realpathSync(original);
  const logs = SQLITE_LOGS.filter((suffix) => fs.statSync(real + suffix, { throwIfNoEntry: false })?.size);
  if (logs.length === 0 && process.platform !== "win32") return fs.promises.symlink(real, copy);
  for (const suffix of ["", ...logs]) {
    await fs.promises.copyFile(real + suffix, copy + suffix, fs.constants.COPYFILE_FICLONE);
    await fs.promises.chmod(copy + suffix, 0o600);
  }
}

async function* batchesOf(source: DataFile): AsyncGenerator<Batch> {
  const thread = new Threads<Operations>("#container-worker", { data: source, megabytes: limits.readerMegabytes });
  try {
    for (;;) {
      const batch = await thread.run("nextBatch", [], { signal: AbortSignal.timeout(1000 * limits.readerSeconds) });
      if (!batch) return;
      const { table, lines } = batch;
      const isWorkbook = source.format === "workbook";
      yield { ...batch, table: { ...table, isWorkbook, lineOf: lines && ((record) => lines[record]) } };
    }
  } catch (error) {
    throw explained(error as Error, source.file);
  } finally {
    await thread.close();
  }
}

function explained(error: NodeJS.ErrnoException, file: string): Error {
  const pastLimit = (reason: string): Error => new InputError(`${reason} Save its rows as CSV or Parquet.`, { file });
  if (error.code === "ERR_WORKER_OUT_OF_MEMORY")
    return pastLimit(`Reading the file takes over ${limits.readerMegabytes} MB of memory.`);
  if (error.name === "TimeoutError")
    return pastLimit(`The file gave no rows for ${limits.readerSeconds / 60} minutes.`);
  // On its way from the thread, the error has kept its fields but not its subclass.
  const { reason, parts } = error as PartNeeded;
  return parts ? new PartNeeded(reason, file, parts) : error;
}

async function joined(batches: AsyncIterable<Batch>): Promise<Table> {
  const tables: Table[] = [];
  let total = 0;
  for await (const { table, bytes = 0 } of batches) {
    tables.push(table);
    total += bytes;
    if (total > limits.fileBytes)
      throw new InputError(
        `The table holds more than ${limits.fileBytes / 2 ** 20} MB, which is too much to read whole.`,
        { file: table.file },
      );
  }
  return { ...tables[0], records: tables.flatMap(({ records }) => records) };
}
