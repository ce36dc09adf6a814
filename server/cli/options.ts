// The arguments and options that several commands share.

import path from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { formatCount, type ModelSource, type RunChoice, spanFormats } from "../../engine/index.ts";

export function projectCommand(name: string, description: string): Command {
  return new Command(name).description(description).argument("[dir]", "the project's folder", ".");
}

export function countParser(least: number, most: number): (text: string) => number {
  return (text) => {
    const count = Number(text.trim() || Number.NaN);
    if (Number.isInteger(count) && count >= least && count <= most) return count;
    throw new InvalidArgumentError(`Expected a whole number from ${least} to ${formatCount(most)}.`);
  };
}

/** `--run` takes a run's number, or its folder as `train` prints it. */
export function runOption(description: string): Option {
  return new Option("--run <number>", description).argParser((text) => {
    const number = /^(?:.*runs[\\/])?(\d+)[\\/]?$/.exec(text)?.[1];
    if (number === undefined) throw new InvalidArgumentError("Expected the number of a run, such as 3.");
    return Number(number);
  });
}

export function spanFormatOption(): Option {
  const description = "write spans in another tool's format; .conll, .bilou and .pubtator files need no option";
  return new Option("--format <name>", description).choices(spanFormats);
}

export interface ModelFlags extends RunChoice {
  from?: string;
}

/** A command that uses a project's model or an exported one. Its action hands these flags to `modelSource`. */
export function modelCommand(name: string, description: string): Command {
  return projectCommand(name, description)
    .option("--from <folder>", "use the model that `lflens export` wrote there, in place of the project's")
    .addOption(runOption("use this run's model in place of the latest").conflicts("from"));
}

export function modelSource(dir: string, { from, run }: ModelFlags): ModelSource {
  return from === undefined ? { root: path.resolve(dir), run } : { folder: path.resolve(from) };
}

export interface JsonFlag {
  json?: boolean;
}

export function jsonOption(): Option {
  return new Option("--json", "print the result as JSON");
}
