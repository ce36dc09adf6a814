import path from "node:path";
import { describeFileError, stampOf } from "../files.ts";
import type { Task } from "../task.ts";
import { CONFIG_FILE, readConfig } from "./config.ts";
import type { Config } from "./config-schema.ts";
import { type Dataset, datasetKey, loadDataset, splits } from "./dataset.ts";
import { exportLabels, exportVotes, type LabelOptions, type Written } from "./export.ts";
import { findFiles } from "./find-files.ts";
import { GOLD_FILE, readGold } from "./gold.ts";
import { Output } from "./output.ts";
import { predictFile } from "./predict.ts";
import type { RunSummary } from "./runs.ts";
import { analyse, type Loaded, requireEveryLf, type Snapshot } from "./snapshot.ts";
import { aliasesOf, writeTypes } from "./state-folder.ts";
import { type TrainOptions, train } from "./train.ts";
import { Voters } from "./voters.ts";

export interface ProjectOptions {
  /** Whether users' code may run. */
  trusted: boolean;
  /** Takes what users' code prints. */
  log: (text: string) => void;
}

/** The engine as the editor and the command line see it. It keeps what it can between calls. */
export class Project {
  private readonly unsaved = new Map<string, string>();
  /** The last config that could be read, even if its data could not. */
  private config?: Config;
  private diskState?: string;
  private data?: { key: string; dataset: Dataset };
  private loaded?: Loaded & { lfFiles: string[]; voters: Voters };
  /** False from the start of a load until it succeeds. */
  private isLoadCurrent = false;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    readonly root: string,
    private readonly options: ProjectOptions,
  ) {}

  /**
   * Uses the editor's text for a file in place of the disk's; `undefined` goes back to the disk's.
   * Returns whether the figures may have changed.
   */
  setUnsavedText(file: string, text: string | undefined): boolean {
    if (this.unsaved.get(file) === text) return false;
    if (text === undefined) this.unsaved.delete(file);
    else this.unsaved.set(file, text);
    return this.loaded?.voters.mayUse(file) ?? false;
  }

  changedOnDisk(): boolean {
    return this.diskState !== this.readDiskState() || (this.loaded?.voters.changedOnDisk() ?? false);
  }

  /**
   * The figures of the project as it is now. `typing` promises that only unsaved text has changed, which spares a look
   * at the data files. Throws an InputError for bad config or data.
   */
  refresh(task: Task = {}, { typing = false } = {}): Promise<Snapshot> {
    const snapshot = this.queue.then(async () => {
      task.signal?.throwIfAborted();
      const loaded = typing && this.loaded && this.isLoadCurrent ? this.loaded : await this.load(task);
      await loaded.voters.run({ files: loaded.lfFiles, unsaved: this.unsaved }, task);
      return analyse(loaded, loaded.voters.result(loaded));
    });
    this.queue = snapshot.catch(() => {});
    return snapshot;
  }

  /** The figures in the middle of a refresh, with LFs that are still running marked as such. */
  snapshotSoFar(): Snapshot | undefined {
    return this.loaded && this.isLoadCurrent ? analyse(this.loaded, this.loaded.voters.result(this.loaded)) : undefined;
  }

  async train(options: TrainOptions, task: Task): Promise<RunSummary> {
    return train(await this.completeSnapshot(task), options, task);
  }

  async exportLabels(out: string, options: LabelOptions, task: Task): Promise<Written> {
    const [snapshot, output] = await this.prepareExport(out, task);
    return exportLabels(snapshot, output, options, task);
  }

  async exportVotes(out: string, task: Task): Promise<Written> {
    return exportVotes(...(await this.prepareExport(out, task)), task);
  }

  async predict(input: string, out: string, task: Task): Promise<Written> {
    const { config } = await readConfig(this.root);
    const output = new Output(out, this.root, config, [input, ...(this.loaded?.voters.inputFiles() ?? [])]);
    return predictFile(this.root, config, input, output, task);
  }

  close(): void {
    this.loaded?.voters.close();
  }

  private async completeSnapshot(task: Task): Promise<Snapshot> {
    const snapshot = await this.refresh(task);
    requireEveryLf(snapshot);
    return snapshot;
  }

  private async prepareExport(out: string, task: Task): Promise<[Snapshot, Output]> {
    // A bad path is refused before the LFs run, and again once it is known which files they read.
    new Output(out, this.root, (await readConfig(this.root)).config, []);
    const snapshot = await this.completeSnapshot(task);
    return [snapshot, new Output(out, this.root, snapshot.config, this.loaded?.voters.inputFiles() ?? [])];
  }

  private dataState(): string {
    const files = splits.flatMap((split) => findFiles(this.root, this.config?.[split]));
    return JSON.stringify(files.map((file) => [file, stampOf(file)]));
  }

  private readDiskState(configStamp: string = stampOf(path.join(this.root, CONFIG_FILE))): string {
    return [
      configStamp,
      stampOf(path.join(this.root, GOLD_FILE)),
      this.dataState(),
      findFiles(this.root, this.config?.lfs),
    ].join();
  }

  private async load(task: Task): Promise<NonNullable<Project["loaded"]>> {
    const { root, options } = this;
    this.isLoadCurrent = false;
    const configStamp = stampOf(path.join(root, CONFIG_FILE));
    this.diskState = this.readDiskState(configStamp);
    const { config, locate } = await readConfig(root);
    this.config = config;
    this.diskState = this.readDiskState(configStamp);

    const key = datasetKey(config) + this.dataState();
    if (this.data?.key !== key) this.data = { key, dataset: await loadDataset(root, { config, locate }, task) };
    const { dataset } = this.data;
    const gold = await readGold(root, dataset, config.classes);
    // The types are a convenience: a read-only project still has figures.
    if (options.trusted && dataset !== this.loaded?.dataset)
      await writeTypes(root, dataset, config.classes).catch((error: unknown) =>
        options.log(`The types for "lflens" can't be written: ${describeFileError(error)}.\n`),
      );

    let voters = this.loaded?.voters;
    if (!voters || dataset !== this.loaded?.dataset || config.timeout !== this.loaded.config.timeout) {
      voters?.close();
      const { classes, timeout } = config;
      voters = new Voters({ ...options, root, classes, timeout, rows: dataset.rows, aliases: aliasesOf(dataset) });
    }
    this.loaded = { root, config, locate, dataset, gold, voters, lfFiles: findFiles(root, config.lfs) };
    this.isLoadCurrent = true;
    return this.loaded;
  }
}
