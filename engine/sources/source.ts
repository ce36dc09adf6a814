// A source gives votes: the LF files of a language, the vote columns, a model of the gold. Whatever it is, its votes
// are shown and weighed as those of LFs, and they reach the vote matrix through `LfApplier`.

import type * as z from "zod";
import type { Job } from "../core/job.ts";
import type { Location } from "../core/location.ts";
import type { Problem } from "../core/problem.ts";
import type { Pairing } from "../data/row-kinds/index.ts";
import type { Schema } from "../data/schema.ts";
import type { RowStore } from "../data/store/row-store.ts";
import type { Task } from "../tasks/task.ts";
import type { GoldText } from "./gold-names/names.ts";
import type { Confirmation, RunnerContext, RunRequest, TextRange } from "./lf-files/runner.ts";
import type { LlmSession } from "./llm/session.ts";
import type { RowChoice, RowLimit } from "./on-demand/row-choice.ts";
import type { RunResult } from "./result.ts";
import type { NamedVotes } from "./vote-columns/read.ts";

/** A kind of source, as `sources/index.ts` lists it. `Settings` are the keys of lflens.json that it reads. */
export interface SourceKind<Settings = object> {
  /** How messages speak of it, as in `a column in "voteColumns"`. */
  name: string;
  /**
   * What its votes depend on, beside the rows and the config.
   * - `code`: the user's LF files, so it also runs on the earlier version of them that edits are compared with.
   * - `gold`: the project's gold, so it can't vote on other rows, such as a sample or the test set.
   * - `rows`: nothing else.
   */
  dependsOn: "code" | "gold" | "rows";
  /** A source that runs on command is slow or costs money. On its own it only gives the answers that it has stored. */
  runs: "live" | "on-command";
  /** Set where it depends on gold, but is slow, and votes on a sample much as it does on all rows. */
  hasUseForSamples?: boolean;
  /** The schemas of the keys that it adds to lflens.json. */
  settings?: z.ZodRawShape;
  /** Every project has one source of each kind. One that the config doesn't ask for gives no LFs. */
  create(context: SourceContext): Source<Settings>;
}

/** What stays the same for a source's life. When any of it changes, the project makes a new source. */
export interface SourceContext extends RunnerContext {
  dataset: SourceData;
  /** It turns LFs' answers into votes. */
  task: Task;
}

/** The rows to vote on, and what is known of them. */
export interface SourceData {
  rows: RowStore;
  /** Where rows of `dev` follow those of the corpus, how many the latter are. */
  corpusSize?: number;
  schema: Schema;
  pairing?: Pairing;
  bags?: number[][];
  columnVotes: NamedVotes[];
  /** The ids that several different rows have. It is missing for the test set, whose ids are its own. */
  ambiguousIds?: ReadonlySet<string>;
}

/** The LF files as they are at one moment. */
export interface Code extends RunRequest {
  /** Those of `files` whose LFs run only on command. */
  onDemand: string[];
}

/** What may change from one run of a source to the next. */
export interface SourceRequest<Settings = object> extends Code {
  config: Settings & { lfs: string | string[] };
  /** Where a key of the config is, which is where a source that the key turns on shows its lens. */
  locate(...key: PropertyKey[]): Location;
  task: Task;
  /** Each row's gold class where models may use it, and otherwise `NONE`. It never holds a test label. */
  usableGold: Int32Array;
  /** In place of that, where the gold rows are not among these rows, as on Spark's executors. */
  goldTexts?: GoldText[];
}

/** Only `run` and `result` are needed. */
export interface Source<Settings = object> {
  /**
   * Brings the votes up to date. It is called on every keystroke, so it must return at once when nothing that it
   * depends on has changed. Calls never overlap. It rejects when the job is cancelled, and with an InputError for a
   * config that it can't work with; broken code gives problems instead.
   */
  run(request: SourceRequest<Settings>, job: Job): Promise<void>;
  /** Its LFs with their votes on the rows, also in the middle of a run. Unchanged votes stay the same object. */
  result(): RunResult;

  /** The files that the votes depend on, as absolute paths. */
  inputFiles?(): string[];
  /** Whether it must run again. Without `checksAll`, each call checks only one batch of the files of installed packages. */
  changedOnDisk?(checksAll: boolean): boolean;
  /** Grows whenever something has changed that bears on every version of the code, such as an installed package. */
  revision?(): number;
  /** One for each runner that guesses which LFs an edit has left alone. */
  confirmations?: Confirmation[];
  /** What the LF matched in a row on its way to this vote. Nothing for an LF of another source. */
  matches?(lf: string, row: number, vote: number): Promise<TextRange[]>;
  /** The LFs whose code may keep something from one row for the next. */
  statefulLfs?(): string[];
  /** Those of its files that may have slices. It doesn't run them. */
  filesWithSlices?(): string[];

  /** For a source that runs on command: the calls that asking these LFs would take. By default, all that vote. */
  quotes?(request: AskRequest): Quote[];
  /** Makes those calls, and stores the answers for the next run. When cancelled, it keeps what it has got. */
  ask?(request: AskRequest, job: Job): Promise<Asked>;

  close?(): void;
}

/** What asking an LF would take. */
export interface Quote {
  lf: string;
  calls: number;
  /** How many of those calls have an answer from an earlier version of the LF or the row. */
  earlier: number;
  /** A sentence on why the earlier answers don't count, where there are any. */
  whyEarlier?: string;
  /** How many calls have a valid answer already. Missing where none has. */
  answered?: number;
  /** How many of the valid answers were kept from an earlier version. Missing where none was. */
  kept?: number;
  /** Set where only some rows are to be asked about. `calls`, `earlier` and `answered` then count those alone. */
  only?: RowLimit;
  /** With `listsChoices`: what `calls` would be for each choice of rows. */
  callsIfOnly?: Record<RowChoice, number>;
  /** The LFs with which it shares a preprocessor or a memoised helper, which runs once for each row. */
  sharesWith?: string[];
  /** Set for a rule with several questions, which may take that many calls for each row. */
  questions?: number;
  /** Set where the calls go to an LLM. `tokensPerCall` is an estimate, and `budget` is in words, or empty. */
  llm?: { origin: string; model: string; tokensPerCall: number; budget: string };
}

export interface Asking {
  /** By default, all. */
  lfs?: string[];
  /** At most this many calls for each LF. */
  sample?: number;
  /** Take the answers of earlier versions as the present one's. */
  keepsEarlier?: boolean;
  /** First mark as outdated the answers that were kept from an earlier version, or all, so that they are asked again. */
  setsAside?: "kept" | "all";
  /** The rows to ask about. By default, those that each LF's settings name, or else all. */
  only?: RowChoice;
  /** Whether quotes should have `callsIfOnly`, which takes a fit of the label model for each LF. */
  listsChoices?: boolean;
  /** Holds the key, the confirmed hosts and what has been spent. By default there is no key, and only loopback. */
  llm?: LlmSession;
}

export interface AskRequest extends Asking {
  /** The rows that are uncovered or uncertain without this LF's votes. */
  rowsOf(lf: string, only: RowLimit): ReadonlySet<number>;
  /** Whether the LF needs an answer for the row at all. By default, it does. */
  among?(lf: string, row: number): boolean;
}

export interface Asked {
  answered: number;
  /** An error for each LF that failed on some rows. */
  problems: Problem[];
}
