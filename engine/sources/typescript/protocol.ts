// What the engine and the worker that runs TypeScript LFs say to each other.
/** The variable in which a bundle finds "lflens" and its packages. */
export const HOST = "__lflens";

/** The worker's argument that leaves the network open. */
export const WITH_NETWORK = "--with-network";

/** The pipe through which the worker sends each `Question`, and gets its answer, as a line of JSON. */
export const QUESTIONS_FD = 5;

export interface Payload {
  /** The body of an async function that returns the file's exports. It keeps the bundle's lines. */
  code: string;
  /** Absolute paths or `node:` names, to import before the bundle runs. */
  packages: string[];
}

/** A place in a bundle. Lines start at 1 and columns at 0. */
export interface Frame {
  line: number;
  column: number;
}

/** One call of `lf` or `slice`. */
export interface Definition {
  isSlice: boolean;
  /** It is missing for an LF that is neither named nor exported. */
  name: string | undefined;
  /** The export that holds the LF, if any. */
  exportName: string | undefined;
  /** The LF's position among those of that export. */
  ordinal: number;
  /** The stack of calls that made the LF, innermost first. */
  frames: Frame[];
}
