import { checkpoint, type Job } from "../../core/job.ts";
import { InputError } from "../../core/problem.ts";
import type { Row } from "../../core/row.ts";
import type { Pictures } from "../../data/pictures/with-pictures.ts";
import type { RunningEncoder } from "../../encoder/open.ts";
import { endModelKinds } from "../../end-model/kinds.ts";
import type { Encoder } from "../../end-model/learner.ts";
import type { Classifier } from "../../end-model/saved.ts";
import { settingsSchema } from "../../end-model/settings.ts";
import { type InputColumn, inputOf, isPicture } from "../../model-runner/inputs.ts";
import { createTask } from "../../tasks/index.ts";
import type { RowLabel, Task } from "../../tasks/task.ts";
import { candidateColumns, ownCells } from "../export/own-columns.ts";
import { labelFromModel } from "../labels.ts";
import type { DownloadOptions } from "../training/download.ts";
import { NewRowReader } from "./new-rows.ts";
import { tableOfRecords } from "./records.ts";
import { type ModelFiles, type ModelSource, readModel } from "./sources.ts";

/** Other work gets a turn after this many rows. */
const ROWS_AT_A_TIME = 200;

/** A row's id and label, as `predict` writes them in JSON Lines. */
export interface PredictedLine {
  id: string;
  /** It is null on a tie, and where the model knows nothing of the row. */
  label: string | null;
  source: "model" | null;
  /** In the order of the classes. */
  probabilities: number[];
}

export async function openModel(source: ModelSource, download: DownloadOptions, job: Job): Promise<Model> {
  await checkpoint(job, "Loading the end model");
  return Model.open(await readModel(source, download), job);
}

/** A trained end model, which classifies in the calling thread. Every way to predict goes through it. */
export class Model {
  readonly classes: string[];
  readonly task: Task;
  private readonly classifier: Classifier;
  private reader?: Promise<NewRowReader>;
  private encoder?: Promise<RunningEncoder>;
  private isClosed = false;
  /** The pictures of the calls that are under way. A digest means the same picture in all of them. */
  private readonly inUse = new Set<{ pictures?: Pictures }>();

  static async open(files: ModelFiles, job: Job): Promise<Model> {
    const encoder = files.saved.model === "embedding" ? await files.startEncoder(job) : undefined;
    try {
      return new Model(files, encoder);
    } catch (error) {
      encoder?.close();
      throw error instanceof InputError ? error : files.damaged();
    }
  }

  private constructor(
    readonly files: ModelFiles,
    encoder: RunningEncoder | undefined,
  ) {
    // A model keeps the task and the classes that it was trained for, whatever the config has now.
    this.classes = files.classes;
    this.task = createTask({ task: files.task, classes: files.classes });
    this.encoder = encoder && Promise.resolve(encoder);
    this.classifier = endModelKinds[this.task.answers.shape].load(files.saved, {
      classCount: this.task.classes.length,
      settings: settingsSchema.parse({}),
      encoder: encoder && { ...encoder, embed: this.embed },
    });
  }

  /**
   * Classifies plain objects. A row's answer doesn't depend on the rows that come with it. Paths of
   * pictures start from `folder`, and without one they are refused.
   */
  async predict(records: readonly unknown[], job: Job = {}, folder?: string): Promise<PredictedLine[]> {
    const table = tableOfRecords(records, this.files.inputs.find(isPicture)?.name ?? this.files.settings.fields.image);
    if (records.length === 0) return [];
    const own = candidateColumns(this.files.inputs) ?? new Map();
    const names = [...this.task.outputColumns("jsonl"), ...own.keys()];
    const lines: object[] = [];
    for await (const part of (await this.rowReader()).readRecords([table], new Set(), job, folder)) {
      const task = this.taskForBatch();
      const labels = await this.labelRows(part.rows, part.columns, task, job, part.pictures);
      const ownOf = own.size > 0 ? ownCells(part.table, own) : () => [];
      for (const [place, row] of part.rows.entries()) {
        const cells = [...task.outputCells(labels[place], "jsonl", row), ...ownOf(place)];
        lines.push({ id: row.id, ...Object.fromEntries(names.map((name, at) => [name, cells[at]])) });
      }
    }
    return lines as PredictedLine[];
  }

  rowReader(): Promise<NewRowReader> {
    this.reader ??= NewRowReader.open(this.files);
    return this.reader;
  }

  /** A task for one batch of rows. One that had numbered every list of a long-running service would fill the memory. */
  taskForBatch(): Task {
    return this.task.lists ? createTask(this.files) : this.task;
  }

  /** `task` numbers the labels that are lists. It must have the model's classes. */
  async labelRows(
    rows: readonly Row[],
    columns: InputColumn[],
    task: Task,
    job: Job,
    pictures?: Pictures,
  ): Promise<RowLabel[]> {
    if (this.isClosed) throw new InputError("The model has been closed. Load it again.");
    const call = { pictures };
    this.inUse.add(call);
    return this.classify(rows, columns, task, job).finally(() => this.inUse.delete(call));
  }

  private async classify(rows: readonly Row[], columns: InputColumn[], task: Task, job: Job): Promise<RowLabel[]> {
    const labels: RowLabel[] = [];
    for (let start = 0; start < rows.length; start += ROWS_AT_A_TIME) {
      if (start > 0) await checkpoint(job, "Classifying rows", start / rows.length);
      const inputs = rows.slice(start, start + ROWS_AT_A_TIME).map((row) => inputOf(row, columns));
      for (const prediction of await this.classifier(inputs, job)) labels.push(labelFromModel(prediction, task));
    }
    return labels;
  }

  /** Does the work, and then closes the model. */
  closingAfter<Result>(work: (model: Model) => Promise<Result>): Promise<Result> {
    return work(this).finally(() => this.close());
  }

  close(): void {
    this.isClosed = true;
    void this.encoder?.then((encoder) => encoder.close()).catch(() => {});
  }

  /** Starts the encoder's process again if it has died, so that one crash doesn't end a service. */
  private readonly embed: Encoder["embed"] = async (texts, job) => {
    const known = this.encoder;
    const running = await known?.catch(() => undefined);
    const isGone = !running || running.hasEnded();
    if (isGone && known === this.encoder && !this.isClosed) this.encoder = this.files.startEncoder({});
    return (await (this.encoder as Promise<RunningEncoder>)).embed(texts, job, {
      get: (digest) => [...this.inUse].find(({ pictures }) => pictures?.has(digest))?.pictures?.get(digest),
    });
  };
}
