// The library as its users see it. scripts/declarations.ts copies this file into the package's types, so it may import
// only from shapes.ts.
import type {
  CheckOptions,
  Checks,
  Conflicts,
  DownloadedEncoder,
  Drift,
  DriftOptions,
  Explanation,
  Exported,
  ExportOptions,
  FactsOptions,
  Groups,
  InitOptions,
  LabelOptions,
  LoadedRows,
  NewProject,
  NextOptions,
  NextRows,
  OpenOptions,
  PredictOptions,
  Problem,
  Progress,
  ReportOptions,
  Run,
  RunOptions,
  RunWithReport,
  ServeOptions,
  Stats,
  StatsOptions,
  Suggestions,
  SuggestOptions,
  Training,
  TrainOptions,
  VotesOptions,
  Written,
  WrittenFacts,
  WrittenReport,
} from "./shapes.ts";

/** The instances of a global class, in a program that has the types of Node or of the DOM. */
export type GlobalInstance<Name extends string> = typeof globalThis extends {
  [Key in Name]: { prototype: infer Instance };
}
  ? Instance
  : never;

/** Every call takes these. */
export interface CallOptions {
  /** Cancels the call, which then rejects with the signal's reason. */
  signal?: GlobalInstance<"AbortSignal"> | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Takes warnings, what LFs print, and notices such as what asking will cost. */
  onMessage?: ((message: string) => void) | undefined;
}

/**
 * A project's "task". The types of labels, predictions and votes depend on it, so name it where it is not the default,
 * as in `openProject<"spans">()`.
 */
export type TaskName = "single-label" | "multi-label" | "spans";

/** Loads the model that `export` has written to a folder. */
export declare function loadModel<Task extends TaskName = "single-label">(
  folder: string | GlobalInstance<"URL">,
  options?: CallOptions,
): Promise<Model<Task>>;

/** Opens the project in a folder, by default the current one. Its LFs are code, so open only a project that you trust. */
export declare function openProject<Task extends TaskName = "single-label">(
  folder?: string | GlobalInstance<"URL">,
  options?: OpenOptions & CallOptions,
): Promise<Project<Task>>;

/** Starts a project around a data file or a Snorkel script, as `lflens init` does. No file is overwritten. */
export declare function initProject(
  folder: string | GlobalInstance<"URL">,
  options?: InitOptions & CallOptions,
): Promise<NewProject>;

/** What a call that fails rejects with. */
export declare class LfLensError extends Error {
  constructor(problems: Problem[]);
  /** What the command would print with `--json`. There is at least one. */
  readonly problems: Problem[];
  /** The first problem's code, such as "lf-error" or "bad-config". */
  readonly code: string;
}

/** A trained end model. */
export interface Model<Task extends TaskName = "single-label"> {
  readonly task: Task;
  /** In the order of each prediction's probabilities. */
  readonly classes: readonly string[];
  /**
   * Classifies objects such as `{ id: "a", text: "…" }`, which may also have the project's own column names. In place
   * of a text, a row may have `document: { name: "a.pdf", bytes }`.
   */
  predict(rows: readonly object[], options?: CallOptions): Promise<Prediction<Task>[]>;
  /** Answers `POST /predict` over HTTP, as `lflens serve` does. The server's own faults go to `onMessage`. */
  serve(options?: ServeOptions & CallOptions): Promise<ModelServer>;
  /** Closes the model's servers, and ends the process of its sentence encoder if it has one. */
  close(): Promise<void>;
}

/** It keeps the program alive until it is closed. */
export interface ModelServer {
  readonly url: string;
  /** Takes no more requests, and answers those that are under way. */
  close(): Promise<void>;
}

/** The lines that a command would write to a .jsonl file. */
export interface Lines<Line> {
  rows: Line[];
  warnings: string[];
}

/** With `withColumns`, a line also has the row's own columns. */
export interface Columns {
  [column: string]: unknown;
}

/** A stretch of a row's text. Offsets count code points, and the end is exclusive. */
export interface LabelledSpan {
  start: number;
  end: number;
  label: string;
}

/** What a line says of its row, in each task. Probabilities are in the order of the classes. */
export interface LabelOfTask {
  "single-label": {
    /** It is null on a tie, and where there is no evidence. */
    label: string | null;
    probabilities: number[];
  };
  "multi-label": { labels: string[]; probabilities: number[] };
  spans: { spans: (LabelledSpan & { probability: number })[] };
}

/**
 * A row's id and label, as `lflens predict` writes them in JSON Lines. Without evidence, `source` is null.
 * A model of candidates in structured documents adds their entities and their place.
 */
export type Prediction<Task extends TaskName = "single-label"> = LabelOfTask[Task] & {
  id: string;
  source: "model" | null;
} & Partial<Pick<Fact, "a" | "a_text" | "b" | "b_text"> & { place: FactPlace }>;

/** The same as `lflens label` writes it. */
export type Label<Task extends TaskName = "single-label"> = LabelOfTask[Task] & {
  id: string;
  source: "gold" | "votes" | "model" | null;
};

export interface Labels<Task extends TaskName = "single-label"> extends Lines<Label<Task> & Columns> {
  /** In the order of each label's probabilities. */
  classes: string[];
}

/** One LF's vote on a row, in each task. An empty list abstains. */
export interface VoteOfTask {
  /** An index into `classes`, or -1, which abstains. A coarse vote is a group's name, or "not" and a name. */
  "single-label": number | string;
  /** The names of tags. A vote against one is "not" and its name. */
  "multi-label": string[];
  spans: LabelledSpan[];
}

/** The vote matrix. */
export interface VoteMatrix<Task extends TaskName = "single-label">
  extends Lines<{ id: string; votes: VoteOfTask[Task][] }> {
  classes: string[];
  /** In the order of each row's votes. */
  lfs: string[];
}

/** Two entities that are related, with the documents and the sentences that say so. */
export interface Fact {
  a: string;
  a_text: string;
  /** These two are missing where candidates are single entities. */
  b: string;
  b_text: string;
  label: string;
  probability: number;
  source: Label["source"];
  documents: string[];
  sentences: string[];
  /** Set where the documents have a structure. */
  places?: FactPlace[];
}

export interface FactPlace {
  document: string;
  a: FactPosition;
  b?: FactPosition;
}

/** All count from 1. They are null outside a table, or in a format without pages. */
export interface FactPosition {
  page: number | null;
  table: number | null;
  row: number | null;
  column: number | null;
}

/**
 * Each method does what the command of its name does, on the project's files as they are then, and gives what that
 * prints with `--json`. Calls take turns. Paths in options are relative to the current folder.
 */
export interface Project<Task extends TaskName = "single-label"> {
  /** The project's folder, as an absolute path. */
  readonly root: string;

  /** Reruns the Python script that makes the rows, even if they seem up to date. */
  load(options?: CallOptions): Promise<LoadedRows>;
  /** Fetches the project's sentence encoder, which LFs by meaning need. */
  download(options?: CallOptions): Promise<DownloadedEncoder>;

  /** Each LF's coverage, overlap, conflict and accuracy. A broken LF is among the result's `problems`. */
  stats(options?: StatsOptions & CallOptions): Promise<Stats>;
  /** The pairs of LFs that disagree, most rows first. A broken LF is among the result's `problems`. */
  conflicts(options?: CallOptions): Promise<Conflicts>;
  /** Why the row with this id got its label. */
  explain(id: string | number, options?: CallOptions): Promise<Explanation>;
  /** The rows most worth labelling by hand. */
  next(options?: NextOptions & CallOptions): Promise<NextRows>;
  /** New LFs that cover more rows or settle conflicts, with their code. */
  suggest(options?: SuggestOptions & CallOptions): Promise<Suggestions>;
  /** The uncovered rows in groups, each with an LF, as `lflens suggest --groups` gives them. */
  groups(options?: SuggestOptions & CallOptions): Promise<Groups>;
  /** Tests the figures against the "checks" in lflens.json. A check that fails is a result, and not an error. */
  check(options?: CheckOptions & CallOptions): Promise<Checks>;
  /** Tells whether the rows of a file differ from the corpus, and in what. */
  drift(options: DriftOptions & CallOptions): Promise<Drift>;
  /** Writes the figures and their plots as one page. */
  report(options: ReportOptions & CallOptions): Promise<WrittenReport>;

  /** Writes each corpus row's label and class probabilities to a file. */
  label(options: LabelOptions & CallOptions & { out: string }): Promise<Written>;
  /** Gives each corpus row's label and class probabilities. */
  label(options?: LabelOptions & CallOptions & { out?: undefined }): Promise<Labels<Task>>;
  /** Writes the vote matrix to a file. */
  votes(options: VotesOptions & CallOptions & { out: string }): Promise<Written>;
  /** Gives the vote matrix. */
  votes(options?: VotesOptions & CallOptions & { out?: undefined }): Promise<VoteMatrix<Task>>;
  /** Writes the related pairs of entities to a file. */
  facts(options: FactsOptions & CallOptions & { out: string }): Promise<WrittenFacts>;
  /** Gives the related pairs of entities, the likeliest first. */
  facts(options?: FactsOptions & CallOptions & { out?: undefined }): Promise<Lines<Fact>>;

  /** Fits the label model and an end model, and saves them as a run. */
  train(options?: TrainOptions & CallOptions): Promise<Training>;
  /** The saved runs, the latest first. */
  runs(options?: CallOptions): Promise<Run[]>;
  /** One run, with its report. */
  run(number: number, options?: CallOptions): Promise<RunWithReport>;
  /** Classifies objects with a run's model. For many calls, `loadModel` is faster. */
  predict(rows: readonly object[], options?: RunOptions & CallOptions): Promise<Prediction<Task>[]>;
  /** Classifies the rows of a file, and writes their labels to another. */
  predict(options: PredictOptions & CallOptions & { out: string }): Promise<Written>;
  /** Classifies the rows of a file. */
  predict(options: PredictOptions & CallOptions & { out?: undefined }): Promise<Lines<Prediction<Task> & Columns>>;
  /** Loads a run's model, which stays as it is whatever happens to the project. */
  loadModel(options?: RunOptions & CallOptions): Promise<Model<Task>>;
  /** Writes a run's model as a folder that needs no project. */
  export(options: ExportOptions & CallOptions): Promise<Exported>;

  /** Cancels the calls under way, and frees the project's memory. A program that doesn't call it still ends. */
  close(): Promise<void>;
}
