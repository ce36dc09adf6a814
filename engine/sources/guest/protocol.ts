// The messages between the engine and the workers in which LFs run. They are the same for every language.
import type { AnswerSpace } from "../../analysis/answers.ts";
import type { Row } from "../../core/row.ts";
import type { Notations, UnclearNotation } from "../../data/notation/notation.ts";
import type { PackedRows } from "../../data/store/packed.ts";
import type { LfAnswer } from "../lf-files/answer-column.ts";
import type { FileRead, TextRange } from "../lf-files/runner.ts";

/** A watchdog may write a `LimitExceeded` as JSON to this file descriptor, just before it kills the worker. */
export const STALL_FD = 4;

export interface Thrown {
  message: string;
  /** The stack frames, innermost first, in the language's own form. */
  frames: unknown[];
  /** If the error came from a service, these are its HTTP status and the seconds that it asks us to wait. */
  status?: number;
  retryAfter?: number;
  /** Set if the LF read a column whose notation the user has yet to settle. */
  unclear?: UnclearNotation;
}

/** Rows on which an LF failed in one way, and the first of them. */
export interface Fault extends Thrown {
  code: "lf-error" | "bad-vote";
  rows: number;
  firstRow: number;
}

/** What one LF made of one part. Row numbers are those of the corpus. */
export interface Voted {
  /** A code for each row or, unless the shape is "one", an index into `lists`. A negative number is no vote. */
  votes: Int32Array;
  /** The different lists that the LF has answered, each as in a `LfAnswer`. */
  lists: number[][];
  /** The processor time that the LF took. */
  seconds: number;
  faults: Fault[];
  /** A row that got another answer when asked again. */
  unstableRow?: number;
  /** The engine adds these, from the questions that it has answered. */
  comparisons?: Comparison[];
}

/** Users' code compares a text with phrases by meaning, and its worker does nothing until it gets a `Compared`. */
export interface Question {
  type: "compare";
  /** How many of the request's LFs have voted, since a question may overtake their votes. */
  lf: number;
  /** The present row's place in the request's part. It is negative if there is none. */
  row: number;
  text: string;
  phrases: string[];
  /** With a threshold the answer is 1 or 0. Without one, it is the similarity to the nearest phrase. */
  threshold?: number | "default";
  frames: unknown[];
}

export interface Compared {
  type: "compared";
  /** Without an answer the helper throws. If that error reaches the worker's own code, the request has "failed". */
  answer?: number;
  /** The answers for a column of the whole part, as 32-bit floats in base 64. Its texts come only once in a request. */
  column?: { key: string; texts?: (string | null)[]; answers: string };
}

/** A question that an LF has asked about a column. */
export interface Comparison extends Pick<Question, "phrases" | "frames"> {
  column: string;
  threshold: number;
}

export interface LoadRequest {
  type: "load";
  file: string;
  /** The program's payload. */
  program: unknown;
  seconds: number;
  /** Whether to find the file's `Externals`, which takes too long to do at every keystroke. */
  wantsExternals?: boolean;
}

/** What a file's code uses or changes outside its LFs' fingerprints. */
export interface Externals {
  usesPackages: boolean;
  /** The entry file or folder of each package that it imports, by name. */
  packages: Record<string, string>;
  /** Whether it changes anything that isn't shown to be its own, and so perhaps a global or a module. */
  changesShared: boolean;
  /** The remaining keys are there only if the file's LFs run on demand. `Basis` explains them. */
  setup?: string;
  formerSetup?: string;
  /** The arrays have an item for each definition. */
  words?: string[][];
  columns?: (string[] | null | undefined)[];
  memos?: string[][];
  portableFingerprints?: string[];
  /** Without these, an LF's former fingerprint is its present one. */
  formerFingerprints?: string[][];
}

export interface LfToRun {
  file: string;
  /** Index into the file's definitions. */
  definition: number;
  seconds: number;
}

/** Runs LFs, one after the other, on a part that the worker holds. Each is answered with "voted". */
export interface ApplyRequest {
  type: "apply";
  /** The part's first row. */
  start: number;
  lfs: LfToRun[];
  /** How many rows with a vote to ask again, and as many without. */
  rechecks: number;
  /** Whether the LF goes on from the part before, so that its random numbers are not seeded anew. */
  resumes: boolean;
  /** The worker's limit of memory during this request. */
  megabytes: number;
}

/** Asks an LF once, about a row that comes with the request. What it throws is answered with "failed". */
export interface CallRequest extends LfToRun {
  type: "call";
  row: Row;
  /** Whether to find out what it matches. */
  traces: boolean;
}

/** Asks which of a file's LFs can reach something that has changed since it was loaded. */
export interface InspectRequest {
  type: "inspect";
  file: string;
}

export type Work = LoadRequest | ApplyRequest | CallRequest | InspectRequest;

export type Request =
  | { type: "start"; answers: AnswerSpace; aliases: Record<string, string>; notations: Notations; megabytes: number }
  /** A part that isn't kept is dropped when the next comes. */
  | { type: "rows"; start: number; rows: PackedRows; keeps: boolean }
  | { type: "cancel" }
  | Compared
  | Work;

/** The worker has run out of time or memory, and is of no more use. */
export type LimitExceeded =
  /**
   * `row` is -1 if it isn't known. While a file loads, it is the number of a top-level statement instead. `seconds` is
   * set if the worker allowed more time, as for importing packages.
   */
  { type: "stalled"; row: number; seconds?: number } | { type: "overflowed"; megabytes: number };

/** Something beside the code and the row that votes may depend on. It is sent before it is used, in case of a kill. */
export type Influence =
  /** A file is in doubt if it may have no bearing on the votes. A change to it reruns LFs, but outdates no paid answer. */
  | ({ type: "read"; isInDoubt: boolean } & FileRead)
  /** Files of installed packages, with their stamps. */
  | { type: "installed"; files: FileRead[] }
  | { type: "variable"; name: string }
  /** The clock, chance, or something else that can't be checked later. */
  | { type: "varies" };

/** The engine notes this influence itself, when it gets a question. The fingerprint is missing if the encoder failed. */
export interface EncoderUse {
  type: "encoder";
  ofPictures: boolean;
  fingerprint?: string;
}

/** `megabytes` is the worker's resident memory. */
export type Answer =
  | { type: "loaded"; definitions: unknown; externals?: Externals; megabytes: number }
  | { type: "inspected"; definitions: number[] }
  | { type: "failed"; thrown: Thrown }
  | { type: "applied"; megabytes: number }
  /** A `vote` that is a text says why the answer is no vote. */
  | { type: "called"; vote: LfAnswer | string; spans: TextRange[]; columns?: string[] }
  | { type: "cancelled" }
  | LimitExceeded;

export type Reply =
  | Answer
  /** Users' code starts now. */
  | { type: "begun" }
  /** Users' code waits for a package to load, until the next "begun". */
  | { type: "waiting" }
  | { type: "progress"; fraction: number }
  | { type: "voted"; voted: Voted }
  | Question
  | Influence;
