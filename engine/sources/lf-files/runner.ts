// What a language provides so that its LF files can be a source: a `Runner`, which turns files and rows into votes.

import type { AnswerSpace } from "../../analysis/answers.ts";
import type { AnyClue } from "../../analysis/suggestions/clue.ts";
import type { Job } from "../../core/job.ts";
import { limits } from "../../core/limits.ts";
import type { Location } from "../../core/location.ts";
import { type Problem, problem } from "../../core/problem.ts";
import type { Edit } from "../../core/quick-fix.ts";
import type { Row } from "../../core/row.ts";
import { formatCount } from "../../core/wording.ts";
import type { FileColumn } from "../../data/columns/file-columns.ts";
import type { Notations } from "../../data/notation/notation.ts";
import type { Schema } from "../../data/schema.ts";
import type { RowStore } from "../../data/store/row-store.ts";
import type { Embeddings } from "../../model-runner/embeddings.ts";
import type { PictureEmbeddings } from "../../model-runner/picture-embeddings.ts";
import type { Cache } from "../../storage/cache.ts";
import type { RunResult } from "../result.ts";
import type { LfAnswer } from "./answer-column.ts";

/** Where the rows come from, for LFs that must see them as their own script would. */
export interface CorpusOutline {
  columns: FileColumn[];
  /** The columns that no LF may read. */
  withheld: string[];
  /** Whether the corpus is a script's list of strings, which its LFs get in place of rows. */
  isBare: boolean;
  /** Whether quotes in CSV files enclose a cell, and are no part of it. */
  hasQuotes: boolean;
  /** The data files of each split, relative to the project. For a script, `variable` holds the rows. */
  paths: Record<"corpus" | "dev" | "test", { file: string; variable?: string }[]>;
  /** Folders with the values that scripts had when their rows were loaded. */
  stores: string[];
}

/** All that is fixed for a runner's life. When any of it changes, the project makes a new runner. */
export interface RunnerContext {
  root: string;
  trusted: boolean;
  rows: RowStore;
  dataset?: { schema: Schema };
  corpus: CorpusOutline;
  /** Whether each row has the entities `a` and `b`. */
  hasPairs: boolean;
  /** Other names under which a row's `id` and `text` can be read. */
  aliases: Record<string, string>;
  /** How the columns spell numbers and dates. */
  notations?: Notations;
  answers: AnswerSpace;
  /** Seconds that an LF may spend on one row. */
  timeout: number;
  /** Megabytes that the LFs of one language of code may take, where the config says. */
  memory?: number;
  /** How many cores the runners may use, where that is not all. */
  cores?: number;
  /** Takes what users' code prints. */
  log: (text: string) => void;
  /** Takes a line on a choice that the user may wonder about. */
  explain: (line: string) => void;
  /** The interpreter that the config names, and the one that the editor has chosen. */
  python: { configured?: string; askEditor(): Promise<string | undefined> };
  /** The vectors of rows and phrases, for LFs that go by meaning. */
  embeddings: Embeddings;
  /** The same for pictures, where rows have them. */
  pictures?: PictureEmbeddings;
  /** Where a key of the config is. */
  locate: (key: "python") => Location;
  /** Keeps votes on rows that have a `digest`. Missing where nothing may be written. */
  cache?: Cache;
  /** Whether edits will follow, so that it pays to keep rows in the workers. */
  isLive: boolean;
  /** Whether the rows are a quick sample. LFs are then not asked twice about a row to see if they are stable. */
  isSample?: boolean;
  /** Whether to find the LFs but run none, because they are asked on demand through a `Caller`. */
  onlyDefines?: boolean;
  /** Whether to run the files' slices in place of their LFs. A slice then votes class 0 on its rows. See `Slicer`. */
  runsSlices?: boolean;
}

/** A file that code is about to read. Its stamp and digest are taken by the process that reads it, just before. */
export interface FileRead {
  file: string;
  /** What `stampOf` gives. */
  stamp?: string;
  /** What `digestOfFile` gives. It is taken only where answers are paid for. */
  digest?: string;
}

export function tooManyLfs(file: Location): Problem {
  return problem(
    "lf-error",
    `This file has over ${formatCount(limits.lfs)} LFs, which is the limit. Let one LF look for a whole list.`,
    file,
  );
}

export interface RunRequest {
  /** Absolute paths. */
  files: string[];
  /** The editor's unsaved text, by absolute path. */
  unsaved: ReadonlyMap<string, string>;
}

/** A part of a cell's text, in UTF-16 units. `column` is a key of the row. */
export interface TextRange {
  column: string;
  start: number;
  end: number;
}

/** An LF that votes for a class where a clue holds. */
export interface Draft {
  clue: AnyClue;
  /** A class, a group, or another answer as `describeAnswer` words it, such as `not spam`. */
  className: string;
}

/** Writes an LF, and the edits that add it to a file's `text`. Throws an InputError where the language can't say it. */
export type LfWriter = (
  draft: Draft,
  into: { text: string; rows: RowStore; corpus?: CorpusOutline; answers: AnswerSpace; lfNames: string[] },
) => {
  name: string;
  code: string;
  /** What `code` needs from "lflens" to read a pair. The edits import it. */
  helper?: string;
  edits: Edit[];
};

export interface CallOptions {
  mayUseNetwork: boolean;
  /** Whether to find out what the LF matches. */
  traces: boolean;
  seconds: number;
  onRead?: (read: FileRead) => void;
}

/**
 * `badVote` says what the LF returned, and `failure` is a sentence that follows the LF's name.
 * `columns` are the names that a paid LF's process has looked up in rows so far. Without them, it may have read all.
 */
export type CallResult =
  | { vote: LfAnswer; spans: TextRange[]; columns?: string[] }
  | { badVote: string; columns?: string[] }
  | { failure: string; location?: Location; status?: number; retryAfter?: number };

/** Asks LFs about single rows, one at a time. */
export interface Caller {
  call(lf: string, row: Row): Promise<CallResult>;
  close(): void;
}

/** Turns LF files of one language into votes. Broken code gives problems, never an exception. */
export interface Runner {
  /** Calls must not overlap. Rejects only when the task is cancelled. After an edit, it may guess what is unaffected. */
  run(request: RunRequest, job: Job): Promise<void>;
  /** Only a runner that guesses which LFs an edit has left alone has this. */
  readonly confirmation?: Confirmation;
  /** What is known now, also in the middle of a run. */
  result(): RunResult;
  /** What the LF matched in a row on its way to this vote. Nothing where that can't be known, or it is another's LF. */
  matches(lf: string, row: number, vote: LfAnswer): Promise<TextRange[]>;
  /** Makes a caller for the LFs as they are now. Only languages that can call a service have this. */
  caller?(options: CallOptions): Caller;
  /** The files that the votes depend on, as absolute paths. */
  inputFiles(): string[];
  /** Unless it `checksAll`, a change among the many files of installed packages may take several calls to find. */
  changedOnDisk(checksAll?: boolean): boolean;
  /** The LFs whose code may keep something from one row for the next. */
  statefulLfs?(): string[];
  /** The files that may have slices, as far as the last run has shown. */
  filesWithSlices(): string[];
  close(): void;
}

/** Checks a runner's guesses against a cold run, which loads the files afresh and runs every LF in them. */
export interface Confirmation {
  /** Whether the result is that of a cold run. */
  readonly isConfirmed: boolean;
  /** Grows whenever an installed package has outdated the votes. */
  readonly packageRevision: number;
  /**
   * Makes the result that of a cold run, and says whether it has changed since the last `run`. Cancelling ends only the
   * wait. A `run` of other code ends the work, and then nothing is confirmed.
   */
  confirm(job: Job): Promise<boolean>;
  /** The next `confirm` works anew, and reruns code that uses the clock or chance. */
  renew(): void;
}
