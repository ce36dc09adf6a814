import type { Writable } from "node:stream";
import { InputError } from "../../core/problem.ts";
import type { Config } from "../config/schema.ts";
import { Output, StreamOutput } from "./output.ts";
import { type SpanFormatName, spanFormatOf } from "./span-files/index.ts";
import { SpanOutput } from "./span-files/span-output.ts";

/** A file's path, or a stream for JSON Lines. */
export type Destination = string | Writable;

export type AnyOutput = Output | StreamOutput;

export function outputTo(out: Destination, root: string, config: Config | undefined, otherInputs: string[]): AnyOutput {
  return typeof out === "string" ? new Output(out, root, config, otherInputs) : new StreamOutput(out);
}

/** Labels may also be written in another tool's format, if they are spans. */
export function labelOutputTo(
  out: Destination,
  { format: name, hasSpans }: { format?: SpanFormatName; hasSpans: boolean },
  root: string,
  config: Config | undefined,
  otherInputs: string[],
): AnyOutput | SpanOutput {
  const format = spanFormatOf(typeof out === "string" ? out : undefined, name, hasSpans);
  if (!format) return outputTo(out, root, config, otherInputs);
  if (typeof out === "string") return new SpanOutput(out, format, root, config, otherInputs);
  throw new InputError(`${format.title} is written only to a file. Name one in the option "out".`);
}
