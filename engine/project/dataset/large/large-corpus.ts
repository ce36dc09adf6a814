// A corpus that is too large to hold is read by threads into a file of packed rows, which the cache may keep.

import { createHash } from "node:crypto";
import fs from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { sum } from "../../../analysis/math/arithmetic.ts";
import { checkpoint, type Job } from "../../../core/job.ts";
import type { ColumnTally } from "../../../data/columns/column-types.ts";
import { GZIP_EXTENSION } from "../../../data/files/bytes.ts";
import { findDataFile } from "../../../data/files/data-file.ts";
import { splitPart } from "../../../data/files/data-path.ts";
import { readInParts, type TablePart } from "../../../data/files/read-in-parts.ts";
import { isOneRow } from "../../../data/files/read-many.ts";
import { inferSchema, type Schema, talliesIn } from "../../../data/schema.ts";
import { RowFile } from "../../../data/store/row-file.ts";
import { specimensOf } from "../../../data/store/specimens.ts";
import { columnFinder, type Table } from "../../../data/table.ts";
import type { Cache } from "../../../storage/cache.ts";
import { relativePath } from "../../../storage/files.ts";
import type { Config } from "../../config/schema.ts";
import type { ScannedCorpus } from "../dataset.ts";
import { frameOf } from "../frames/frame-path.ts";
import { joinHeads } from "../join-scans.ts";
import { scanPlanOf } from "../scan.ts";
import { type CorpusFiles, inParts, type Scanned, scanFiles } from "./scan-files.ts";
import { scanPart } from "./scan-part.ts";

/** How many times larger a compressed file is once unpacked, roughly. */
const PACKED = 3;
/** Files smaller than this on average would each be a part of a few rows. */
const LEAST_MEAN_BYTES = 20_000;

export function bytesOf(files: string[]): number {
  const sizes = files.map((dataPath) => {
    const { file } = splitPart(dataPath);
    const isPacked = GZIP_EXTENSION.test(file) || /\.(?:parquet|xls[xmb]|ods)$/i.test(file);
    return (fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0) * (isPacked ? PACKED : 1);
  });
  return sum(sizes);
}

/** Whether to keep the corpus on disk. Bags, pairs, pictures' rows and scripts' frames stay in memory. */
export function isLarge(
  { root, files, options }: Omit<CorpusFiles, "pieceBytes">,
  config: Config,
  leastBytes: number,
): boolean {
  const { fields, candidates } = config;
  if (fields.bag !== undefined || fields.spans || fields.image || candidates || files.some(frameOf)) return false;
  const bytes = bytesOf(files);
  return (
    bytes >= Math.max(leastBytes, (files.length - 1) * Math.min(leastBytes, LEAST_MEAN_BYTES)) &&
    !files.some((file) => isOneRow(findDataFile(root, file, options)))
  );
}

/** Hashes the files' content, since a file can change and keep its size and times. */
export async function digestOfFiles(root: string, files: string[], key: string, job: Job): Promise<string> {
  const hash = createHash("sha1").update(key);
  const block = Buffer.allocUnsafe(2 ** 22);
  for (const file of files) {
    // A file that can't be opened is hashed as empty. Its reader reports why.
    const handle = await fs.promises.open(file).catch(() => undefined);
    let total = 0;
    try {
      for (let length = 1; handle && length > 0; total += length) {
        length = fs.readSync(handle.fd, block);
        hash.update(block.subarray(0, length));
        await checkpoint(job, "Checking the corpus for changes");
      }
    } finally {
      await handle?.close();
    }
    hash.update(JSON.stringify([relativePath(root, file), total]));
  }
  return hash.digest("base64");
}

/** A file that can only be read whole is noted in `known`, so that it is read once. */
export async function firstPartOf({
  root,
  files,
  options,
  pieceBytes,
  known,
}: CorpusFiles): Promise<TablePart | undefined> {
  for (const file of files)
    for await (const table of readInParts(root, file, options, pieceBytes / 8)) {
      if (table.isWhole) known?.set(file, table);
      if (table.records.length > 0) return table;
    }
  return undefined;
}

interface Beside {
  first: Table;
  dev: Table[];
  test: Table[];
  digest: string;
  cache: Cache | undefined;
  requireSameFiles(): void;
}

/** The columns' types are guessed from the first rows. Where later ones show otherwise, all are read once more. */
export async function scanLargeCorpus(
  source: CorpusFiles,
  { first, dev, test, digest, cache, requireSameFiles }: Beside,
  config: Config,
  job: Job,
): Promise<ScannedCorpus> {
  for (let guess = inferSchema([first], config).schema; ; ) {
    const file = new RowFile(cache);
    try {
      const parts = await scanFiles(source, scanPlanOf(config, guess, test), file, job);
      // The rows are stored under the digest of the files as they were.
      requireSameFiles();
      const heads = joinHeads(parts.flatMap(({ scan }) => scan.heads));
      const { schema, problems } = inferSchema(heads, config, {
        corpus: talliesOfParts(parts),
        labelled: talliesIn([...dev, ...test]),
      });
      if (isDeepStrictEqual(withoutNotations(schema), withoutNotations(guess))) {
        const [corpus, ofDev] = [parts.map(({ scan }) => scan), [] as ScannedCorpus["dev"]];
        for (const table of dev.flatMap((each) => [...inParts(each)])) {
          const part = scanPart(table, scanPlanOf(config, schema, test), file.rows);
          if (!part) continue;
          file.add(part.scan.length, part);
          ofDev.push(part.scan);
        }
        const specimens = specimensOf([...corpus, ...ofDev].flatMap((scan) => scan.specimens));
        return { schema, problems, heads, corpus, dev: ofDev, rows: file.finish(digest, specimens) };
      }
      guess = schema;
    } catch (error) {
      file.discard();
      throw error;
    }
    file.discard();
  }
}

/** Notations don't change the stored rows, so a wrong guess at them needs no second reading. */
function withoutNotations(schema: Schema): Schema {
  return { ...schema, columns: schema.columns.map(({ notation: _, ...column }) => column) };
}

function talliesOfParts(parts: Scanned[]): (name: string) => ColumnTally[] {
  const finders = parts.map(({ tallies }) => ({ find: columnFinder([...tallies.keys()]), all: [...tallies.values()] }));
  return (name) => finders.flatMap(({ find, all }) => all[find(name)] ?? []);
}
