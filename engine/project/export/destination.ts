import type { Writable } from "node:stream";
import type { Config } from "../config/schema.ts";
import { Output, StreamOutput } from "./output.ts";

/** A file's path, or a stream for JSON Lines. */
export type Destination = string | Writable;

export type AnyOutput = Output | StreamOutput;

export function outputTo(out: Destination, root: string, config: Config | undefined, otherInputs: string[]): AnyOutput {
  return typeof out === "string" ? new Output(out, root, config, otherInputs) : new StreamOutput(out);
}
