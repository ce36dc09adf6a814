import fs from "node:fs";
import { InputError } from "../../../core/problem.ts";
import { findDataFile } from "../../../data/files/data-file.ts";
import { readRecordRange, scanRange } from "../../../data/files/ranges.ts";
import { readInParts } from "../../../data/files/read-in-parts.ts";
import { readTable } from "../../../data/files/read-table.ts";
import { isUrl, nameOf } from "../../../data/files/urls.ts";
import { ParquetFile } from "../../../data/formats/parquet.ts";
import { withListGold } from "../../../data/gold/list-gold.ts";
import type { Table } from "../../../data/table.ts";
import { describeFileError } from "../../../storage/files.ts";
import { sharedStampOf } from "../partitions.ts";
import type { Partition, Plan, Probe, Send } from "../protocol.ts";

/** An uncut file is read in parts of a partition's size, but of at least this, so that the first shows its layout. */
const MIN_PART_BYTES = 2 ** 22;

export async function probe({ file, range, separator }: Probe, { root, options }: Plan, send: Send): Promise<void> {
  requireSameFile(file, root);
  const source = findDataFile(root, file.path, file.options ?? options);
  if (range) await send("scan", scanRange(source, range, separator));
  else await send("rowGroups", (await ParquetFile.open(source)).rowGroups);
}

/** Reads a partition as tables of bounded size. */
export async function* readPartition(partition: Partition, plan: Plan): AsyncGenerator<Table> {
  const { path, lines, rows } = partition;
  const { root, partitionBytes } = plan;
  const options = partition.options ?? plan.options;
  requireSameFile(partition, root);
  try {
    const source = findDataFile(root, path, options);
    if (partition.isWhole) yield await readTable(root, path, options);
    else if (lines) yield readRecordRange(source, lines);
    else if (rows) yield withListGold(await (await ParquetFile.open(source)).readRows(rows.start, rows.end), options);
    else yield* readInParts(root, path, options, Math.max(MIN_PART_BYTES, partitionBytes));
  } finally {
    requireSameFile(partition, root);
  }
}

function requireSameFile({ path, stamp }: Partition, root: string): void {
  const location = { file: nameOf(root, path) };
  try {
    if (!isUrl(path)) fs.accessSync(path, fs.constants.R_OK);
  } catch (error) {
    throw new InputError(
      `An executor can't read ${path}: ${describeFileError(error)}. Put the data where every machine reaches it, such as in a bucket that you name as s3a://bucket/rows.`,
      location,
    );
  }
  if (sharedStampOf(path) !== stamp)
    throw new InputError(
      "The file changed during the run, or an executor has another copy of it. Try again once it is written.",
      location,
    );
}
