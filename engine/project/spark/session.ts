// What every command on Spark does around its own steps: start and stop Spark, find files by their URLs, and size tasks.

import { clamp } from "../../analysis/math/arithmetic.ts";
import type { Job } from "../../core/job.ts";
import type { Location } from "../../core/location.ts";
import { InputError } from "../../core/problem.ts";
import { whyUnusable, withUrlReader } from "../../data/files/urls.ts";
import { Cluster, type Setup } from "../../execution/spark/cluster.ts";
import { StorageError } from "../../execution/spark/failures.ts";
import { findInterpreter } from "../../sources/python/interpreter.ts";
import type { Patterns } from "../config/find-files.ts";
import { childOf, listCandidates, urlsAmong } from "../config/find-urls.ts";
import type { Partition, SparkCluster, SparkStep } from "./protocol.ts";

/** On a smaller partition, starting the LFs or the model would take longer than running them. */
const MIN_PARTITION_BYTES = 2 ** 22;

/** Does the work, in which URLs can be read, and then stops Spark. */
export async function withCluster<Result>(
  setup: Setup,
  job: Job,
  work: (cluster: SparkCluster) => Promise<Result>,
): Promise<Result> {
  const { PYSPARK_DRIVER_PYTHON, PYSPARK_PYTHON } = process.env;
  const python = PYSPARK_DRIVER_PYTHON || PYSPARK_PYTHON || setup.python;
  const cluster = new Cluster<SparkStep>({ ...setup, python }, job);
  try {
    return await withUrlReader(cluster.reader, () => work(cluster));
  } finally {
    await cluster.close();
  }
}

/** The interpreter that a local run would use for Python LFs. */
export async function findPython(root: string, configured: string | undefined): Promise<string> {
  const python = { configured, askEditor: async () => undefined };
  const { outcome } = await findInterpreter({ root, python, explain: () => {} });
  if (typeof outcome === "string") throw new InputError(`Spark is driven from Python. ${outcome}`);
  return outcome.executable;
}

/** Lists the files that the URLs among the patterns may match. `where` says who named them. */
export async function listUrls(
  cluster: SparkCluster,
  patterns: Patterns,
  where: string,
  location?: Location,
): Promise<string[]> {
  const list = async (folder: string): ReturnType<SparkCluster["list"]> => {
    const entries = await cluster.list(folder).catch((error: unknown) => {
      throw error instanceof StorageError ? new InputError(`Can't read ${folder}: ${error.message}.`, location) : error;
    });
    for (const entry of entries) cluster.reader.listed.set(childOf(folder, entry.name), entry);
    return entries;
  };
  const listed: string[][] = [];
  for (const pattern of urlsAmong(patterns)) {
    const fault = whyUnusable(pattern, where);
    if (fault) throw new InputError(fault, location);
    listed.push(await listCandidates(pattern, list));
  }
  return listed.flat();
}

/** Gives each core some work, within the size that Spark's settings allow a task. */
export async function partitionBytesFor(files: Partition[], cluster: SparkCluster): Promise<number> {
  const { cores, taskBytes } = await cluster.start();
  const share = Math.ceil(files.reduce((total, { bytes }) => total + bytes, 0) / cores);
  return clamp(share, MIN_PARTITION_BYTES, taskBytes);
}
