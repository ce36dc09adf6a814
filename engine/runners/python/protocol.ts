// What the Python processes send. Paths are absolute.
import type { Location } from "../../problem.ts";
import type { Reply, Voted } from "../guest/protocol.ts";
import type { Hit } from "../guest/spans.ts";

/** A function's body or a top-level statement, with the line and column of each place in it. */
export interface Piece {
  digest: string;
  file: string;
  cell: number | null;
  places: [number, number][];
}

export interface Analysed {
  type: "analysed";
  /** For the worker. */
  plan: string;
  pieces: Piece[];
  traces: string | null;
}

export type Analysis =
  | Analysed
  | { type: "unparsed"; message: string; file: string; cell: number | null; line: number; column: number }
  | { type: "failed"; message: string };

export interface Definition {
  name: string;
  location: Location;
  /** The statement that makes it, however many calls lead there. */
  source: Location;
  isAlone: boolean;
  changesState: boolean;
  remembers: boolean;
  fingerprint: string;
  /** Indexes into the ingredients. */
  uses: number[];
  listedAt: number | null;
  /** The index of the failure that has left it without something that it needs. */
  failure: number | null;
}

/** A statement that failed, and others that failed for lack of its value. */
export interface Failure {
  message: string;
  location: Location | null;
  /**
   * What is lost beside the LFs that name it: LFs that would vote, a change to what they use, unused LFs, the applier's
   * list, or who knows what.
   */
  effect: "lfs" | "votes" | "unused" | "list" | "unknown" | "none";
  /** Whether it wasn't tried, because it can't be separated from its script. */
  isObstacle: boolean;
}

export type RawIngredient =
  | { kind: "list"; name: string; items: string[] }
  | { kind: "pattern"; name?: string; source: string }
  | { kind: "file"; file: string }
  | { kind: "helper" | "preprocessor"; name: string; key: string };

export interface Report {
  lfs: Definition[];
  hasList: boolean;
  ingredients: RawIngredient[];
  failures: Failure[];
  /** Where the script's votes may differ from those here. One with a column holds only if the data has it. */
  doubts: { message: string; location: Location; column: string | null }[];
}

export type WorkerReply =
  | Exclude<Reply, { type: "voted" | "called" }>
  /** `votes` has 16 bits for each row, in base 64. */
  | { type: "voted"; voted: Omit<Voted, "votes"> & { votes: string } }
  | { type: "called"; vote: number | string; searches: { subject: string; hits: Omit<Hit, "subject">[] }[] };
