// Cuts the data files into partitions. Executors look for the places, so that the driver reads only each file's start.
import fs from "node:fs";
import { checkpoint, type Job } from "../../core/job.ts";
import { GZIP_EXTENSION, sizeOf } from "../../data/files/bytes.ts";
import { findDataFile } from "../../data/files/data-file.ts";
import { type CutPlan, cutAtRecords, planCuts } from "../../data/files/ranges.ts";
import { readerOf } from "../../data/files/urls.ts";
import type { RowGroup } from "../../data/formats/parquet.ts";
import { bodiesOf, type Partition, type Plan, type Probe, type SparkCluster, throwFirstError } from "./protocol.ts";

/** A probe is so quick that one task takes several partitions' worth. */
const PROBES_PER_TASK = 8;

/** Unlike `stampOf`, it leaves out what differs between machines that mount the same disk. */
export function sharedStampOf(file: string): string {
  const reader = readerOf(file);
  if (reader) return reader.stat(file)?.stamp ?? "missing";
  const { size, mtimeMs } = fs.statSync(file);
  return `${size}:${Math.floor(mtimeMs)}`;
}

export function wholeFile(path: string, isInCorpus: boolean): Partition {
  return { path, isInCorpus, stamp: sharedStampOf(path), bytes: sizeOf(path) };
}

/** Groups neighbouring items up to a total of `bytes`. A larger item is a group of its own. */
export function groupBySize<Item extends { bytes: number }>(items: Item[], bytes: number): Item[][] {
  const groups: Item[][] = [];
  let held = Number.POSITIVE_INFINITY;
  for (const item of items) {
    if (held + item.bytes > bytes) {
      groups.push([]);
      held = 0;
    }
    groups[groups.length - 1].push(item);
    held += item.bytes;
  }
  return groups;
}

export async function cutIntoPartitions(
  files: Partition[],
  plan: Plan,
  cluster: SparkCluster,
  job: Job,
): Promise<Partition[]> {
  const planned: FileProbes[] = [];
  for (const [index, file] of files.entries()) {
    await checkpoint(job, "Cutting files", index / files.length);
    planned.push(await probesOf(file, plan));
  }
  const all = planned.flatMap(({ probes }) => probes);
  if (all.length === 0) return files;
  const sized = all.map((probe) => ({ ...probe, bytes: probe.range ? probe.range.end - probe.range.start : 0 }));
  const tasks = groupBySize(sized, PROBES_PER_TASK * plan.partitionBytes);
  const messages = await cluster.run("probe", plan, tasks, "Cutting files");
  throwFirstError(messages);

  // The answers come in the order of the probes, so each file takes its own from the front.
  const [scans, rowGroups] = [bodiesOf(messages, "scan"), bodiesOf(messages, "rowGroups")];
  return planned.flatMap(({ probes, cuts }, index) => {
    const file = files[index];
    if (!cuts) return probes.length > 0 ? byRowGroups(file, rowGroups.shift() as RowGroup[], plan) : file;
    const ranges = cutAtRecords(scans.splice(0, probes.length), cuts);
    return ranges.length > 1 ? ranges.map((lines) => ({ ...file, bytes: lines.end - lines.start, lines })) : file;
  });
}

interface FileProbes {
  /** Empty for a file that one task reads whole. */
  probes: Probe[];
  /** Set for a text file that can be cut. */
  cuts?: CutPlan;
}

async function probesOf(file: Partition, { root, options, partitionBytes }: Plan): Promise<FileProbes> {
  if (file.isWhole || GZIP_EXTENSION.test(file.path)) return { probes: [] };
  const source = findDataFile(root, file.path, file.options ?? options);
  if (source.format === "parquet") return { probes: [{ file }] };
  const cuts = file.bytes > partitionBytes && (await planCuts(source));
  if (!cuts) return { probes: [] };
  const length = Math.ceil(file.bytes / partitionBytes);
  const edge = (index: number): number => Math.round((index / length) * file.bytes);
  const ranges = Array.from({ length }, (_, index) => ({ start: edge(index), end: edge(index + 1) }));
  return { probes: ranges.map((range) => ({ file, range, separator: cuts.separator })), cuts };
}

function byRowGroups(file: Partition, rowGroups: RowGroup[], { partitionBytes }: Plan): Partition[] {
  let end = 0;
  return groupBySize(rowGroups, partitionBytes).map((groups) => {
    const start = end;
    for (const { rows } of groups) end += rows;
    return { ...file, bytes: groups.reduce((total, { bytes }) => total + bytes, 0), rows: { start, end } };
  });
}
