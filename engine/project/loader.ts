import path from "node:path";
import { BackgroundWork } from "../core/background-work.ts";
import type { Job } from "../core/job.ts";
import { TIMEOUTS } from "../core/limits.ts";
import type { Problem } from "../core/problem.ts";
import { notationsOf } from "../data/schema.ts";
import { type Reads, stateOfEncoder } from "../encoder/source.ts";
import { Embeddings } from "../model-runner/embeddings.ts";
import { PictureEmbeddings } from "../model-runner/picture-embeddings.ts";
import type { EncoderOptions } from "../model-runner/start-encoder.ts";
import { LfApplier } from "../sources/applier.ts";
import { Slicer } from "../sources/slicer.ts";
import type { Code, SourceContext, SourceRequest } from "../sources/source.ts";
import { describeFileError, Inputs, realPathOf, stampOf } from "../storage/files.ts";
import { cacheOf } from "../storage/state-folder.ts";
import { createTask } from "../tasks/index.ts";
import { CONFIG_FILE, type LoadedConfig, readConfig } from "./config/config.ts";
import { findFiles } from "./config/find-files.ts";
import type { Config } from "./config/schema.ts";
import { outlineCorpus } from "./dataset/corpus-outline.ts";
import { dataFilesOf } from "./dataset/data-files.ts";
import type { Dataset } from "./dataset/dataset.ts";
import { type FrameHost, outdatedFrames, stateOfFrames } from "./dataset/frames/frames.ts";
import { datasetKey, loadDataset } from "./dataset/load.ts";
import { Baseline } from "./edits/baseline.ts";
import { readGold } from "./gold/gold.ts";
import { GOLD_FILE } from "./gold/gold-lines.ts";
import { Preview } from "./sampling/preview-figures.ts";
import { Sampler } from "./sampling/sampler.ts";
import { aliasesOf, writeTypes } from "./sdk-types.ts";
import type { Loaded } from "./snapshot.ts";
import { requestOf } from "./snapshot.ts";
import { encoderIn, encoderOptionsOf, hasConsent } from "./training/download.ts";

export interface ProjectOptions {
  /** Whether users' code may run. */
  trusted: boolean;
  /** Whether edits will follow, as in an editor. By default they will. */
  isLive?: boolean;
  /** Takes what users' code prints. */
  log: (text: string) => void;
  /** Takes a line that explains a choice the user may wonder about, such as that of the Python interpreter. */
  explain?: (line: string) => void;
  /** Gives the Python interpreter that the editor has chosen for the project. */
  askForPython?: () => Promise<string | undefined>;
}

/** What the project's files held when they were last read, and the sources that vote on it. */
export interface Load {
  loaded: Loaded;
  /** The request for the sources, without the editor's unsaved text. */
  request: SourceRequest;
  applier: LfApplier;
  baseline: Baseline;
  sampler: Sampler;
  /** Problems that say which scripts' stored rows are out of date. */
  outdated: Problem[];
}

/** So many pictures' files are checked at each poll, which keeps a large folder from holding up the editor. */
const PICTURES_AT_A_TIME = 2000;

/** Reads a project's config, data and gold, and keeps the rows and votes of the last reading wherever they still hold. */
export class Loader {
  /** The last load that succeeded. */
  last?: Load & { dataKey: string; sourcesKey: string };
  /** Figures from a few rows of a large corpus. It lasts until the LFs' first run on all of them has ended. */
  preview?: Preview;
  private reading?: BackgroundWork<Dataset>;
  /** The last config that could be read, even if its data could not. */
  private config?: Config;
  private diskState?: string;
  private generation = 0;
  /** The pictures and the files of a filter that the last reading met, and how often one of those has changed. */
  private alsoRead = { files: new Inputs(), changes: 0 };
  private encoding?: { key: string; embeddings: Embeddings };
  private pictureEncoding?: { key: string; embeddings: PictureEmbeddings };

  constructor(
    private readonly root: string,
    private readonly options: ProjectOptions,
  ) {}

  get isReading(): boolean {
    return this.reading !== undefined;
  }

  /**
   * Whether the config, the gold, a data file, a picture, the encoder or the list of LF files has changed since `load`
   * read them. Without `checksAll`, each call looks at only some of the pictures.
   */
  changedOnDisk(checksAll: boolean): boolean {
    if (this.alsoRead.files.someChanged(checksAll ? Number.POSITIVE_INFINITY : PICTURES_AT_A_TIME)) return true;
    if (this.pictureEncoding?.embeddings.changedOnDisk()) return true;
    return this.diskState !== undefined && this.diskState !== this.readDiskState();
  }

  /** The next load makes new sources, which know no votes. */
  forgetVotes(): void {
    this.generation++;
  }

  /** `unsaved` is the editor's text, for the preview. */
  async load(unsaved: ReadonlyMap<string, string>, job: Job): Promise<Load> {
    const { root, options, last } = this;
    if (this.alsoRead.files.changed()) this.alsoRead = { files: new Inputs(), changes: this.alsoRead.changes + 1 };
    // Each file is stamped before it is read, so that a change in between is seen. The config names the others.
    const configStamp = stampOf(path.join(root, CONFIG_FILE));
    this.diskState = this.readDiskState(configStamp);
    if (this.pictureEncoding?.embeddings.changedOnDisk()) this.closePictureEncoding();
    const settings = await readConfig(root);
    const { config } = settings;
    this.config = config;
    this.diskState = this.readDiskState(configStamp);

    const dataKey = datasetKey(config) + this.dataState() + this.alsoRead.changes;
    const isSameData = last?.dataKey === dataKey && !last.loaded.dataset.rows.isDamaged;
    const dataset = isSameData ? last.loaded.dataset : await this.readData(dataKey, settings, unsaved, job);
    const task = createTask(config, dataset.lists);
    const gold = await readGold(root, dataset, task);
    const loaded = { ...settings, task, root, dataset, gold, ...this.encodersFor(config, dataset) };
    if (options.trusted && !isSameData)
      // The types are a convenience: a read-only project still has figures.
      await writeTypes(root, dataset, task.answers).catch((error: unknown) =>
        options.log(`The types for "lflens" can't be written: ${describeFileError(error)}.\n`),
      );
    // A command brings scripts' rows up to date before it starts, so only an editor can find them out of date.
    const outdated = this.isLive ? await outdatedFrames(this.frameHost(settings), job) : [];

    const { timeout = TIMEOUTS.usual, python, memory } = config;
    const sourcesKey = JSON.stringify([timeout, python, memory, this.encoding?.key, this.generation, realPathOf(root)]);
    const { applier, baseline, sampler } =
      isSameData && sourcesKey === last.sourcesKey && loaded.pictures === last.loaded.pictures
        ? last
        : this.newSources(loaded);
    const request = requestOf(loaded, this.findCode());
    this.last = { loaded, request, applier, baseline, sampler, outdated, dataKey, sourcesKey };
    return this.last;
  }

  frameHost({ config, task, locate }: LoadedConfig): FrameHost {
    const { trusted, log, askForPython: askEditor = async () => undefined } = this.options;
    return { root: this.root, config, task, locate, trusted, log, python: { configured: config.python, askEditor } };
  }

  stopReading(): void {
    this.reading?.cancel();
    this.preview?.close();
    this.reading = this.preview = undefined;
  }

  private closeSources(): void {
    this.last?.applier.close();
    this.last?.baseline.close();
    this.last?.sampler.close();
  }

  get isLive(): boolean {
    return this.options.isLive ?? true;
  }

  /** The reading goes on when the job is cancelled, or each keystroke would start a large corpus again. */
  private readData(key: string, settings: LoadedConfig, unsaved: Code["unsaved"], job: Job): Promise<Dataset> {
    const { root, options } = this;
    if (this.reading?.key !== key) {
      this.stopReading();
      if (this.isLive) this.preview = new Preview(root, settings, (dataset) => this.contextFor(dataset, settings));
      const cache = options.trusted ? cacheOf(root, settings.config) : undefined;
      const { files: met } = this.alsoRead;
      const onRead = (files: string[]): void => {
        for (const file of files) met.add(file);
      };
      const loading = { cache, pictureFiles: met, filterHost: { ...options, root, onRead } };
      this.reading = new BackgroundWork(key, (own) => loadDataset(root, settings, own, loading));
    }
    if (job.signal) this.preview?.run({ ...this.findCode(), unsaved: new Map(unsaved) }, job.signal);
    return this.reading.result(job);
  }

  private newSources(loaded: Loaded): Pick<Load, "applier" | "baseline" | "sampler"> {
    this.closeSources();
    const context = this.contextFor(loaded.dataset, loaded);
    const applier = new LfApplier(context, () => true, new Slicer(context));
    return { applier, baseline: new Baseline(context), sampler: new Sampler(context, loaded) };
  }

  private contextFor(dataset: Dataset, settings: LoadedConfig): SourceContext {
    const { root, config, trusted, log, python } = this.frameHost(settings);
    const { timeout = TIMEOUTS.usual, memory } = config;
    const { explain = () => {} } = this.options;
    const task = createTask(config, dataset.lists);
    return {
      ...{ root, trusted, log, explain, python, timeout, memory, dataset, task },
      answers: task.answers,
      isLive: this.isLive,
      ...this.encodersFor(config, dataset),
      rows: dataset.rows,
      corpus: outlineCorpus(root, config, dataset.heads, dataset.schema),
      hasPairs: dataset.schema.hasPairs,
      cache: trusted ? cacheOf(root, config) : undefined,
      aliases: aliasesOf(dataset),
      notations: notationsOf(dataset.schema),
      locate: (key) => (this.last?.loaded ?? settings).locate(key),
    };
  }

  /** An encoder that has arrived or changed gets new embeddings, and with them new sources. */
  private encodersFor(config: Config, dataset: Dataset): Pick<Loaded, "embeddings" | "pictures"> {
    const hasPictures = dataset.pictures !== undefined;
    return { embeddings: this.embeddingsFor(config, hasPictures), pictures: this.picturesFor(config, dataset) };
  }

  private encoderOptions(config: Config, reads: Reads, hasPictures: boolean): EncoderOptions {
    const { root, isLive } = this;
    // In the editor the config is no consent, since opening a stranger's project must fetch nothing.
    const mayDownload = hasConsent({ mayDownload: !isLive && "if-configured" }, config, reads);
    const { trusted, explain: announce } = this.options;
    return { ...encoderOptionsOf(config, reads, hasPictures), root, trusted, mayDownload, isLive, announce };
  }

  private picturesFor(config: Config, dataset: Dataset): PictureEmbeddings | undefined {
    const options = dataset.pictures && this.encoderOptions(config, "pictures", true);
    const key = JSON.stringify(options);
    if (this.pictureEncoding?.key !== key || this.pictureEncoding?.embeddings.dataset !== dataset)
      this.closePictureEncoding();
    if (options && dataset.pictures)
      this.pictureEncoding ??= { key, embeddings: new PictureEmbeddings(options, dataset, dataset.pictures.byDigest) };
    return this.pictureEncoding?.embeddings;
  }

  private closePictureEncoding(): void {
    this.pictureEncoding?.embeddings.close();
    this.pictureEncoding = undefined;
  }

  private embeddingsFor(config: Config, hasPictures: boolean): Embeddings {
    const options = this.encoderOptions(config, "texts", hasPictures);
    const key = JSON.stringify([options, this.encoderState(hasPictures)]);
    if (this.encoding?.key !== key) {
      this.encoding?.embeddings.close();
      this.encoding = { key, embeddings: new Embeddings(options) };
    }
    return this.encoding.embeddings;
  }

  close(): void {
    this.stopReading();
    this.closeSources();
    this.encoding?.embeddings.close();
    this.closePictureEncoding();
  }

  private findCode(): Code {
    const onDemand = findFiles(this.root, this.config?.onDemand);
    const files = [...new Set([...findFiles(this.root, this.config?.lfs), ...onDemand])];
    return { files, onDemand, unsaved: new Map() };
  }

  private dataState(): string {
    return JSON.stringify(dataFilesOf(this.root, this.config).map((file) => [file, stampOf(file)]));
  }

  /** A command downloads in the middle of its own run, and must not take that for a change. */
  private encoderState(hasPictures?: boolean): string {
    const { root, config, isLive } = this;
    return config && isLive ? stateOfEncoder(root, encoderIn(config, "texts", hasPictures)) : "";
  }

  private readDiskState(configStamp: string = stampOf(path.join(this.root, CONFIG_FILE))): string {
    return [
      configStamp,
      stampOf(path.join(this.root, GOLD_FILE)),
      this.dataState(),
      this.encoderState(),
      stateOfFrames(this.root, this.config),
      JSON.stringify(this.findCode()),
    ].join();
  }
}
