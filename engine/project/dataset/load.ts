import type { Job } from "../../core/job.ts";
import { PIECE_BYTES } from "../../data/files/pieces.ts";
import { readInParts, requireUnchanged } from "../../data/files/read-in-parts.ts";
import { openStoredRows } from "../../data/store/row-file.ts";
import type { DiskIndex, RowsOnDisk } from "../../data/store/rows-on-disk.ts";
import type { Table } from "../../data/table.ts";
import { stampOf } from "../../storage/files.ts";
import { ensureStateFolder } from "../../storage/state-folder.ts";
import type { LoadedConfig } from "../config/config.ts";
import type { Config } from "../config/schema.ts";
import type { DatasetFacts } from "./assemble.ts";
import { datasetOf, datasetOfTables, gatherFacts } from "./assemble.ts";
import type { FilterHost } from "./candidate-filter.ts";
import { dataFilesOf, filesOf, readOptions, readSplit, splits } from "./data-files.ts";
import type { Dataset } from "./dataset.ts";
import { mayLearnFromBags, poolingOfLabels } from "./grouping.ts";
import { digestOfFiles, firstPartOf, isLarge, scanLargeCorpus } from "./large/large-corpus.ts";
import type { PictureOptions } from "./pictures.ts";
import { pairingOf } from "./row-maker.ts";

interface LoadOptions extends PictureOptions {
  /** Without it, only a filter of rules can run. */
  filterHost?: FilterHost;
  /** From this size, the corpus is kept on disk. */
  largeBytes?: number;
  pieceBytes?: number;
}

/** What the cache keeps of a large dataset, beside the file of its rows. */
type Cached = DatasetFacts & { index: DiskIndex };

const LARGE_BYTES = 8 * 2 ** 20;

/** Changes whenever the config would give another dataset from the same files. */
export function datasetKey(config: Config): string {
  const { task, corpus, dev, test, classes, fields, candidates, positive, endModel, notation } = config;
  const sometimes = [
    (fields.bag || candidates) && [positive, config.unrelated, poolingOfLabels(config)],
    test && endModel.inputs,
    config.classGroups,
    candidates && [mayLearnFromBags(config), config.useGold],
    ...(candidates?.filter ? [config.python, config.timeout, config.memory] : []),
  ];
  const always = [task, corpus, dev, test, classes, fields, candidates, notation, readOptions(config)];
  return JSON.stringify([always, sometimes]);
}

/** Reads the project's data files: small ones into memory, and a large corpus into a file that the cache may keep. */
export async function loadDataset(
  root: string,
  loaded: LoadedConfig,
  job: Job,
  options: LoadOptions = {},
): Promise<Dataset> {
  const { config } = loaded;
  const { cache, pictureFiles, filterHost, largeBytes = LARGE_BYTES, pieceBytes = PIECE_BYTES } = options;
  const [corpusFiles, devFiles, testFiles] = splits.map((split) => filesOf(root, loaded, split));
  const stamps = new Map(dataFilesOf(root, config).map((file) => [file, stampOf(file)]));
  const requireSameFiles = (): void => {
    for (const [file, stamp] of stamps) requireUnchanged(root, file, stamp);
  };
  let knownDigest: string | undefined;
  const digestOfAll = async (asking = job): Promise<string> =>
    (knownDigest ??= await digestOfFiles(root, [...stamps.keys()], datasetKey(config), asking));
  // The dataset outlives the job that loads it.
  const withDigest = (dataset: Dataset): Dataset => ({ ...dataset, digestOfFiles: () => digestOfAll({}) });
  const readLabelled = async (): Promise<{ dev: Table[]; test: Table[] }> => ({
    dev: await readSplit(root, devFiles, "dev", config, job, cache),
    test: await readSplit(root, testFiles, "test", config, job, cache),
  });
  const source = { root, files: corpusFiles, options: readOptions(config), pieceBytes };
  async function* corpusTables(): AsyncGenerator<Table> {
    requireSameFiles();
    for (const file of corpusFiles) yield* readInParts(root, file, source.options, pieceBytes);
  }

  /** Gives nothing where the first rows show that they are pairs or have pictures, which must be in memory. */
  async function loadLarge(): Promise<Dataset | undefined> {
    // The cache holds a copy of the rows, which git must never see. Where this fails, so does writing the cache.
    if (cache) await ensureStateFolder(root).catch(() => {});
    const digest = await digestOfAll();
    const cached = cache?.get<Cached>(["dataset", digest]);
    const cachedRows = cache && cached && openStoredRows(cache, cached.index);
    if (cachedRows) return datasetOf(config, cached, cachedRows, corpusTables);

    const known = new Map<string, Table>();
    const first = await firstPartOf({ ...source, known });
    if (!first || pairingOf(config, first) || first.pictureColumn) return undefined;
    const labelled = await readLabelled();
    const beside = { first, ...labelled, digest, cache, requireSameFiles };
    const scanned = await scanLargeCorpus({ ...source, known }, beside, config, job);
    const facts = await gatherFacts(config, scanned, { ...labelled, corpusTables }, job);
    const { parts, specimens } = scanned.rows as RowsOnDisk;
    cache?.set(["dataset", digest], { ...facts, index: { parts, specimens, digest } } satisfies Cached);
    return datasetOf(config, facts, scanned.rows, corpusTables);
  }

  try {
    const large = isLarge(source, config, largeBytes) ? await loadLarge() : undefined;
    if (large) return withDigest(large);
    const corpus = await readSplit(root, corpusFiles, "corpus", config, job, cache);
    const { dev, test } = await readLabelled();
    const tableOptions = { digestOfAll, cache, pictureFiles, filterHost };
    return withDigest(await datasetOfTables(root, config, [corpus, dev, test], job, tableOptions));
  } finally {
    // This also replaces an error that came only from reading a file while it was being written.
    requireSameFiles();
  }
}
