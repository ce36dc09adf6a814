// What a language must supply for its LFs to run as guests: in a process of their own, which can be killed.

import type { ThresholdPlace } from "../../analysis/meaning/likeness.ts";
import type { Location } from "../../core/location.ts";
import type { Problem } from "../../core/problem.ts";
import type { LfCode } from "../../core/quick-fix.ts";
import type { Launched } from "../../execution/guest-process.ts";
import type { Inputs } from "../../storage/files.ts";
import type { CallOptions } from "../lf-files/runner.ts";
import type { LfRun } from "../result.ts";
import type { Externals, Reply, Request } from "./protocol.ts";

export interface GuestLanguage {
  /** Reads a file and the user's modules that it imports, and runs none of it. */
  compile(file: string, unsaved: ReadonlyMap<string, string>): Promise<Compilation>;
  /** Says whether a worker can be launched, such as once an interpreter has been found. */
  canLaunch(): Promise<boolean>;
  launch(options: LaunchOptions): Launched<Request, Reply>;
  /** What to look for in an LF whose answers vary. */
  causesOfInstability: string;
  /** Roughly what a worker needs for each cell that it holds, beside the cell's text. */
  bytesPerCell: number;
  /** Lists the files and folders of an installed package. `entry` is one of `packageInputs`, or of a file's `packages`. */
  filesOfPackage(entry: string): Iterable<string>;
  /** Whether an installed package can look at the clock unnoticed. */
  hidesClockOfPackages: boolean;
  /** Whether its workers answer an `InspectRequest`. */
  canInspect: boolean;
  close?(): void;
}

export type LaunchOptions = Partial<Pick<CallOptions, "mayUseNetwork" | "traces">> & { megabytes: number };

export interface Compilation {
  /** Two compilations have the same key if they give the same program, or the same problem. */
  key: string;
  /** A hash of all the code of the file and of the modules that it imports. */
  digest: string;
  /** Building takes time, so it is done only when the key is new. */
  build(): Program | Problem;
  /** The text of each of the user's files that went in, by absolute path. */
  sources: Map<string, string>;
  /** The paths of the sources whose text came from the editor and not from disk. */
  unsaved: Set<string>;
  inputs: Inputs;
  /** Files of installed packages. A worker keeps what it has imported, so a change to one needs a new worker. */
  packageInputs: Inputs;
}

/** A place in the code that can be found again after edits elsewhere have moved it. */
export interface Anchor {
  digest: string;
  offset: number;
}

export interface Lf extends Pick<LfRun, "name" | "uses" | "listedAt" | "isUnused"> {
  location: Location;
  /** Identifies the LF, whichever of several LF files exports it. */
  origin: string;
  /** A hash of the code that its votes seem to depend on. That is a guess, which a cold run confirms. */
  fingerprint: string;
  /** Index into the definitions that the worker has loaded. */
  definition: number;
  /** Whether no other LF is made at its location. */
  isAlone: boolean;
  /** It changes variables of its file, which must then be loaded again before another LF runs. */
  changesState?: boolean;
  /** Its code can keep something from one row for the next, so it must meet all rows, in their order. */
  remembers?: boolean;
  /** Its code names a helper that compares by meaning. */
  mayUseMeaning?: boolean;
  /** It lacks something that it needs, and a problem of its file says what. */
  isBroken?: boolean;
}

export interface Defined {
  lfs: Lf[];
  /** Whether a statement that makes LFs has failed. */
  isIncomplete?: boolean;
  /** Whether the file may make slices. */
  hasSlices: boolean;
  /** Gives the problems that don't stop the whole file. `codeAt` finds the code that a quick fix would change. */
  problems(codeAt: (location: Location, isAlone: boolean) => LfCode | undefined, counted: ReadonlySet<Lf>): Problem[];
}

/** A compiled LF file. `definitions` and `frames` are whatever its language's worker sends. */
export interface Program {
  /** What the worker needs to load it. */
  readonly payload: unknown;
  readonly importsPackages: boolean;
  /** A digest of the code whose effects may outlast it in the worker, if it has any. */
  readonly sideEffects: string | undefined;
  /** Gives the LFs or, with `runsSlices`, the slices in their place. */
  define(definitions: unknown, start: Location, runsSlices?: boolean): Defined;
  /** Finds the externals from the code, for a language whose worker doesn't send them. */
  externalsOf?(definitions: unknown, runsOnDemand: boolean): Externals;
  /** Finds the innermost of the stack frames that is in the user's own code. */
  anchor(frames: unknown[]): Anchor | undefined;
  /** Finds an anchor again. If the same code is in several places, it takes the one nearest to `line` of `cell`. */
  locate(anchor: Anchor | undefined, line?: number, cell?: number): Location | undefined;
  /** Finds a top-level statement, by the number that the worker gives its watchdog while that statement runs. */
  locateStatement(statement: number): Location | undefined;
  /** Finds the threshold of the comparison by meaning at an anchor. `sources` are those of the program's compilation. */
  thresholdPlace(anchor: Anchor, near: Location, sources: ReadonlyMap<string, string>): ThresholdPlace | undefined;
}
