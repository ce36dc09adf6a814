// What every source gives: its LFs, each with its votes so far, and its problems.

import type { Likeness } from "../analysis/meaning/likeness.ts";
import type { SoftColumn, SoftVotes } from "../analysis/soft-votes.ts";
import type { VoteColumn } from "../analysis/votes.ts";
import type { Dependency } from "../core/dependency.ts";
import type { Job } from "../core/job.ts";
import type { Location } from "../core/location.ts";
import type { Problem } from "../core/problem.ts";
import type { LfCode } from "../core/quick-fix.ts";
import type { RowStore } from "../data/store/row-store.ts";
import type { Resource } from "./lf-files/resource.ts";
import type { RowLimit } from "./on-demand/row-choice.ts";

/**
 * - `fresh`: the votes are those of the present code.
 * - `stale`: they are from before the last edit, because the code is broken or still running.
 * - `running`: there are none yet.
 * - `stopped`: there are none, because the LF ran out of time or ended its process.
 */
export type LfState = "fresh" | "stale" | "running" | "stopped";

/** One LF of any source, with its votes so far. */
export interface LfRun {
  name: string;
  /** Where the LF is made, and its lens stands. LFs that one call makes share a location. Vote columns have none. */
  location?: Location;
  /** Its code, for quick fixes. */
  code?: LfCode;
  column: VoteColumn;
  /** Set where it gives each row probabilities. `column` then has each row's likeliest class or tags. */
  softVotes?: SoftColumn;
  softSource?: SoftSource;
  /** The number of rows on which it failed. */
  errors: number;
  state: LfState;
  /** Its processor time, known once it has run on every row. */
  secondsPerRow?: number;
  /** The lists, patterns and helpers that it uses, which other LFs may share. */
  uses?: Resource[];
  /** Its comparisons by meaning, for the hover's advice on their thresholds. */
  likenesses?: Likeness[];
  /** What its author may have meant, to be said if it never votes. */
  likelyFix?: string;
  /** Its place in a list of LFs that its file hands to an applier, which is then its place among the LFs. */
  listedAt?: { file: string; index: number };
  /** Its file hands an applier a list without it, so it gets figures but doesn't vote. */
  isUnused?: boolean;
  /** Set only by a runner with `onlyDefines`. */
  basis?: Basis;
  /** Set for an LF that runs on demand. */
  answered?: Answered;
}

/** The rows that an LF has been asked about. */
export interface Answered {
  rows: number;
  of: number;
  /** How many of `rows` are the corpus's, and not of `dev`. */
  inCorpus: number;
  areSomeKept?: boolean;
  /** How some of the rows were chosen. It is missing where they are a random sample, or all. */
  only?: RowLimit[];
}

/** What the model behind an LF's soft votes can do beside them. */
export interface SoftSource {
  /** The text of the voted class that is nearest to a row. */
  nearest(row: number): Nearest | undefined;
  /** Its votes on other rows, such as the test set's. */
  voteOn(items: RowStore, job: Job): Promise<SoftColumn>;
  /** Its votes on the rest of the rows, once it has also learned the weak labels of these. */
  learnFrom?(
    labelled: { has(row: number): boolean; probabilitiesOf(row: number): ArrayLike<number> },
    job: Job,
  ): Promise<SoftVotes>;
}

/** A class's name, description or example from the config, or the text of one of its gold rows. */
export interface Nearest {
  kind: "name" | "description" | "example" | "gold";
  text: string;
}

/** What an LF's answers may depend on, as far as that is known without asking it. */
export interface Basis {
  /** A hash of its own code and of all that this names. It stays the same when the project is moved. */
  fingerprint: string;
  /** The fingerprints that answers stored in version 1 may have instead, such as one with the project's path in it. */
  formerFingerprints: string[];
  /** A hash of the code that runs while its file loads, since that may change anything under any name. */
  setup: string;
  /** For a Python file with slices: what `setup` was in the releases that ran some of those along with the LFs. */
  formerSetup?: string;
  /** The files that were read while it loaded. */
  reads: string[];
  /** The strings and names in all that code. Some may name files or environment variables. */
  words: string[];
  /** Digests of the installed packages that its file imports, by name. */
  packages: Record<string, string>;
  /** The names of the only columns that its code can read. Missing where the code doesn't show that. */
  columns?: string[];
  /** Keys of the preprocessors and memoised helpers that it uses. */
  memos?: string[];
}

/** A named subset of the rows. It is written and run like an LF, but never votes. */
export interface SliceRun extends Pick<LfRun, "name" | "errors" | "state"> {
  location: Location;
  /** Its rows, in their order. */
  items: Uint32Array;
}

/** What a source, or all of them together, gives. */
export interface RunResult {
  lfs: LfRun[];
  problems: Problem[];
  /** Only an applier with a `Slicer` gives these. */
  slices?: SliceRun[];
  /** The dependencies that LF files declare. The LFs that they name may be in any language, or not exist. */
  dependencies?: { dependency: Dependency<string>; locations: Record<"from" | "to", Location> }[];
}

/** Whether its votes are those of the present code, on every row. */
export function hasAllVotes({ state, errors, answered }: LfRun): boolean {
  return state === "fresh" && errors === 0 && answered?.rows === answered?.of;
}

/** A quick test that no vote has changed, since sources keep a column's object for as long as its votes hold. */
export function haveSameColumns(a: LfRun[], b: LfRun[]): boolean {
  return (
    a.length === b.length &&
    a.every(({ column, isUnused }, at) => column === b[at].column && isUnused === b[at].isUnused)
  );
}
