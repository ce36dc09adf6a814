// What the engine on the driver and the engine on executors tell each other. Python only carries it.

import type { Location } from "../../core/location.ts";
import { InputError, type Problem } from "../../core/problem.ts";
import type { Row, Value } from "../../core/row.ts";
import type { GoldNumbers } from "../../data/class-cells.ts";
import type { ColumnTally, Reading } from "../../data/columns/column-types.ts";
import type { ByteRange, RangeScan, RecordRange } from "../../data/files/ranges.ts";
import type { RowGroup } from "../../data/formats/parquet.ts";
import type { Pairing } from "../../data/row-kinds/index.ts";
import type { Schema } from "../../data/schema.ts";
import type { ReadOptions, Table } from "../../data/table.ts";
import type { Cluster, Message } from "../../execution/spark/cluster.ts";
import type { GoldText } from "../../sources/gold-names/names.ts";
import type { CorpusOutline } from "../../sources/lf-files/runner.ts";
import type { LfRun, RunResult } from "../../sources/result.ts";
import type { ModelSettings } from "../prediction/settings.ts";
import type { Portable, Spelling } from "./answers.ts";
import type { OwnColumn } from "./own-columns.ts";

/** How many rows or counts go into one message. */
export const ROWS_PER_MESSAGE = 2000;

/** The steps that executors run. `stats` and `label` probe, survey and vote. */
export type SparkStep =
  | { step: "probe"; plan: Plan; inputs: Probe[] }
  | { step: "survey"; plan: Plan; inputs: Partition[] }
  | { step: "vote"; plan: VotePlan; inputs: PlacedPartition[] }
  | { step: "columns"; plan: PredictPlan; inputs: NumberedPartition[] }
  | { step: "predict"; plan: PredictPlan; inputs: NumberedPartition[] };

export type SparkCluster = Cluster<SparkStep>;

/** What every task needs to know. All paths are absolute, and are those of the driver. */
export interface Plan {
  root: string;
  options: ReadOptions;
  partitionBytes: number;
}

/** A data file, or a run of its rows. */
export interface Partition {
  /** An absolute path, or a URL. */
  path: string;
  /** Set where the file is read with other options than the plan's. */
  options?: ReadOptions;
  /** The file's size and version, by which an executor checks that it reads the same file. */
  stamp: string;
  isInCorpus: boolean;
  bytes: number;
  /** Set for a file of documents that become pairs. Whether it has gold shows only in the whole of it. */
  isWhole?: boolean;
  /** Set for a part of a text file. */
  lines?: RecordRange;
  /** Set for a part of a Parquet file. */
  rows?: { start: number; end: number };
}

/** Asks where a file can be cut: at a record's end within `range` or, without one, between Parquet's row groups. */
export interface Probe {
  file: Partition;
  range?: ByteRange;
  separator?: string;
}

export interface ColumnSurvey {
  name: string;
  tally: ColumnTally;
  /** A value of each kind that the column has, for each way to read it. A missing way gives those of `as-is`. */
  values: Partial<Record<Reading, Value[]>>;
}

/** What the driver must know of every table before any can be turned into rows. */
export interface Survey {
  partition: Partition;
  /** The table without its records. */
  head: Table;
  pairing?: Pairing;
  rows: number;
  columns: ColumnSurvey[];
  hasGold: boolean;
  goldNumbers: GoldNumbers;
  /** For each vote column that isn't empty here: the names of its LFs, and where its first filled cell is. */
  votes: ({ names: string[]; location: Location } | null)[];
}

export interface VotePlan extends Plan {
  testFiles: string[];
  schema: Schema;
  pairing?: Pairing;
  specimens: Row[];
  corpusOutline: CorpusOutline;
  lfFiles: string[];
  /** The names of the LFs in the vote columns. */
  voteSources: string[];
  /** The ids in gold.jsonl. */
  labelledIds: string[];
  /** The interpreter that the driver would run Python LFs with. */
  python?: string;
  /** Whether Spark needs a record of each row, to write its label or to check its id. */
  keepsRows: boolean;
  ownColumns: OwnColumn[];
  /** The gold that the source `goldNames` learns from. */
  goldTexts?: GoldText[];
  /** Set for the pass that finds that gold, in which no LF runs. */
  sendsGoldTexts?: boolean;
  /** Set for a trial, which runs the LFs on only this many rows and counts nothing. */
  trialRows?: number;
}

export interface PlacedPartition extends Partition {
  /** The number of its first row, counted through the corpus and then `dev`. */
  firstRow: number;
  /** The columns of its whole file. */
  columns: string[];
}

export interface PredictPlan extends Plan {
  /** Those of a project's run say more of its files than an export does. */
  settings: ModelSettings;
  ownColumns: OwnColumn[];
}

export type NumberedPartition = Partition & { index: number };

/** What an executor has found in one table of new rows. */
export interface PartReport {
  /** The index of its partition, and its own index there. */
  place: [number, number];
  head: Table;
  rows: number;
  /** Only the step `predict` counts these. */
  labelled: number;
  withEntries: number;
  /** The kinds of value in each of its own columns. Only the step `columns` lists these. */
  columns: { name: string; kinds: string[] }[];
  /** About cells that the model skips. */
  warnings: string[];
}

/** What the rows of one stratum share: their votes and their gold. Spark groups rows by its JSON. */
export interface StratumTraits {
  /** The indexes of the LFs that vote, and their votes. */
  lfs: number[];
  classes: Portable[];
  /** The label in the gold column, before gold.jsonl is applied. */
  gold: Portable;
  isInCorpus: boolean;
  isInTest: boolean;
  /** Set for a row that gold.jsonl names, since only the driver can tell whether another row has its id. */
  named?: { id: string; content: string };
  /** Set where the driver needs the text to read or write offsets. */
  spelling?: Spelling;
}

/** The body of each kind of message that an executor sends. */
export interface Messages {
  error: Pick<InputError, "reason" | "location" | "fixedBy">;
  scan: RangeScan;
  rowGroups: RowGroup[];
  survey: Survey;
  part: PartReport;
  lf: Omit<LfRun, "column" | "errors"> & { place: number };
  dependencies: RunResult["dependencies"];
  /** The LFs' problems in one partition, and the number of rows on which each LF failed. */
  problems: { firstRow: number; problems: Problem[]; errors: number[] };
  /** A path that an LF used and the executor's copy may lack. */
  missing: string;
  /** `stratum` is the JSON of `StratumTraits`, and `key` a hash of it. */
  counts: { stratum: string; key: string; count: number }[];
  /**
   * Each row's id, stratum key, content hash, number and line or, from `predict`, its id and answer. Its own cells
   * follow as `x0`, `x1`… The names are short because executors store them for every row.
   */
  rows: ({ i: string; k: string; c?: string; r?: number; l?: number } | { i: string; a: string })[];
}

export type Send = <Kind extends keyof Messages>(kind: Kind, body: Messages[Kind]) => Promise<void>;

export function bodiesOf<Kind extends keyof Messages>(messages: Message[], kind: Kind): Messages[Kind][] {
  return messages.filter((each) => each.kind === kind).map(({ body }) => body as Messages[Kind]);
}

export function throwFirstError(messages: Message[]): void {
  const [first] = bodiesOf(messages, "error");
  if (first) throw new InputError(first.reason, first.location, first.fixedBy);
}

/** Where an executor has its copy of the driver's files, the shipped model, the pipes to Java, and its own Python. */
export interface ExecutorPaths {
  copy: string;
  model: string;
  pipes: string;
  python: string;
}
