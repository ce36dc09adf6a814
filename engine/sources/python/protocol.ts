// The messages that the Python processes send. Their paths are absolute.

import type { Location } from "../../core/location.ts";
import type { Reply, Voted } from "../guest/protocol.ts";
import type { LfAnswer } from "../lf-files/answer-column.ts";

/** A function's body or a top-level statement, with the line and column of each node in it. */
export interface Fragment {
  digest: string;
  file: string;
  cell: number | null;
  positions: [number, number][];
}

export interface Analysed {
  type: "analysed";
  /** A pickle, which only the worker reads. */
  plan: string;
  fragments: Fragment[];
  /** Where each step of the plan is, through all of its runs. */
  steps: Location[];
  /** A digest of the code whose changes to the process or its packages outlast a load, if there is any. */
  lastingDigest: string | null;
  survey: ScriptSummary;
  /** Whether its code, or that of the user's modules that it imports, names a slicing function. */
  hasSlices: boolean;
}

/** What a script assumes of its rows and classes. */
export interface ScriptSummary {
  /** The calls that apply its last list of LFs. */
  applications: Application[];
  /** Whether its applier hands LFs the rows of pandas. */
  isSeries: boolean;
  /** Its tables whose names suggest that they are kept for scoring. */
  heldOut: Record<"dev" | "test", string[]>;
  /** The column that it takes true labels from, as in `Y_test = df_test.label.values`. */
  gold: string | null;
  hasLfs: boolean;
  /** Whether its LFs, or their helpers, name a column "text". */
  readsText: boolean;
  constants: Constant[];
}

export interface Application {
  /** The variable or expression that gives the rows, and all the variables that they pass through. */
  variable: string;
  variables: string[];
  /** The paths that the rows are read from, as written. A path that isn't known is the empty string. */
  files: string[];
  changes: RowChange[];
}

/** Something that a script does to its rows before it applies LFs. */
export interface RowChange {
  kind:
    | "changes" // It may change cells in any way.
    | "fills" // It fills empty cells.
    | "texts" // It makes text of cells.
    | "dates" // It may make dates of cells.
    | "renames" // It renames a column.
    | "adds" // It adds columns.
    | "index" // It sets the frame's index.
    | "cells" // It gives LFs the cells of one column in place of rows.
    | "drops" // It drops a column.
    | "selects" // It keeps only some columns.
    | "quotes"; // It keeps the quotes around cells.
  /** The column that it affects, or null if it may be any. */
  column: string | null;
  /** The name or the index that a renamed column had. */
  former: string | number | null;
  /** With "selects", the only columns that are left. */
  selected: string[];
  location: Location;
  /** The variables that hold the rows after this change, and the files that do, as in "file:clean.csv". */
  after: string[];
}

export interface Constant {
  name: string;
  value: number;
  /** The constants of one class or dictionary share this number. */
  group: number | null;
  location: Location;
}

/** What an LF may read of a row. */
export interface ColumnUse {
  columns: string[];
  /** The columns that it reads with `get` or the like, and so goes on without where a row lacks them. */
  asked: string[];
  /** The columns that its preprocessors add to a row. */
  added: string[];
  readsAll: boolean;
  readsIndex: boolean;
}

export type Analysis =
  Analysed | { type: "unparsed"; message: string; location: Location } | { type: "failed"; message: string };

export interface Definition {
  name: string;
  location: Location;
  /** The statement that makes it, however many calls lead there. */
  source: Location;
  isAlone: boolean;
  changesState: boolean;
  remembers: boolean;
  mayUseMeaning: boolean;
  fingerprint: string;
  /** Indexes into the resources. */
  uses: number[];
  listedAt: number | null;
  /** This is null where the script applies no LFs. */
  columnUse: ColumnUse | null;
  /** The index of the failure that has left it without something that it needs. */
  failure: number | null;
}

/** A statement that failed, and others that failed for lack of its value. */
export interface Failure {
  message: string;
  location: Location | null;
  /** What is lost, beside the LFs that use its value. */
  effect:
    | "lfs" // LFs that would vote aren't made.
    | "votes" // Something that LFs use isn't set up.
    | "unused" // LFs that wouldn't vote aren't made.
    | "list" // The applier's list isn't known.
    | "unknown" // It may have changed something that LFs use.
    | "none";
  /** Whether it wasn't tried, because it can't be separated from its script. */
  isObstacle: boolean;
  /** Whether the obstacle is a parameter that nothing in the file supplies. */
  lacksArgument: boolean;
  /** Whether installing something would mend it. The message then ends with the command. */
  needsInstall: boolean;
}

export type RawResource =
  | { kind: "list"; name: string; items: string[] }
  | { kind: "pattern"; name?: string; source: string }
  | { kind: "file"; file: string }
  | { kind: "helper" | "preprocessor"; name: string; key: string };

export interface Report {
  lfs: Definition[];
  hasList: boolean;
  resources: RawResource[];
  failures: Failure[];
  /** Warnings that the script's votes may differ from those here. */
  caveats: { message: string; location: Location }[];
}

export type WorkerReply =
  | Exclude<Reply, { type: "voted" | "called" }>
  /** `votes` has 32 bits for each row, in base 64. */
  | { type: "voted"; voted: Omit<Voted, "votes"> & { votes: string } }
  | {
      type: "called";
      vote: LfAnswer | string;
      searches: { subject: string; hits: Match[] }[];
      columns: string[] | null;
    };

/** `by` is the regular expression that matched, if one did. */
type Match = [start: number, end: number, by: string | null];

/** What the statements behind a script's rows have read. */
export interface FrameInputs {
  files: string[];
  /** The files that another process has changed since they were read. */
  changed: string[];
  /** The folders that were listed. */
  folders: string[];
  /** The names of the environment variables that were read. */
  variables: string[];
}

/** `digest` changes with the code of those statements, and with no other. `bare` names the lists of strings. */
export type FrameReply =
  | { type: "planned"; digest: string }
  | { type: "loaded"; digest: string; inputs: FrameInputs; bare: string[]; makesMissing: boolean }
  | { type: "failed"; message: string; location: Location };
