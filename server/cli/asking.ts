// The options that run on-demand LFs, which are slow or cost money.

import { type Command, InvalidArgumentError, Option } from "commander";
import {
  type AskOptions,
  askOnDemand,
  isAsking,
  originNamed,
  type Problem,
  type Project,
  ROW_CHOICES,
} from "../../engine/index.ts";
import { frontEnd } from "./front-end.ts";
import { countParser, projectCommand } from "./options.ts";
import { job } from "./terminal.ts";

export type { AskOptions };

/** A command with those options. Its action hands them to `snapshotOf`. */
export function askingCommand(name: string, description: string): Command {
  return projectCommand(name, description)
    .option("--ask", "first run the on-demand LFs on the rows that they haven't answered, which may cost money")
    .addOption(
      new Option("--sample <n>", "like --ask, but ask each on-demand LF about at most this many more rows")
        .argParser(countParser(0, 1e9))
        .implies({ ask: true }),
    )
    .addOption(
      new Option(
        "--only <rows>",
        "like --ask, but ask only about rows that no other LF covers, or whose label is uncertain",
      )
        .choices(ROW_CHOICES)
        .implies({ ask: true }),
    )
    .option("--keep-answers", "after an edit to an on-demand LF, go on using the answers from before the edit")
    .addOption(
      new Option("--ask-again", "after an edit to an on-demand LF, ask again in place of using the earlier answers")
        .implies({ ask: true })
        .conflicts("keepAnswers"),
    )
    .addOption(new Option("--undo-keep", "undo --keep-answers").conflicts(["keepAnswers", "ask"]))
    .addOption(
      new Option("--ask-all-again", "set all stored answers aside, and ask about every row again")
        .implies({ ask: true })
        .conflicts("keepAnswers"),
    )
    .option(
      "--lf <name>",
      "apply the options above only to this on-demand LF; may be repeated",
      (name, names: string[] = []) => [...names, name],
    )
    .option("--allow-host <host>", 'let rows and the key go to this host of "llm.url"; may be repeated', addOrigin)
    .hook("preAction", (command) => {
      const options = command.opts<AskOptions>();
      if (options.lf && !isAsking(options)) command.error("error: --lf needs a flag such as --ask or --keep-answers.");
    });
}

function addOrigin(host: string, origins: string[] = []): string[] {
  const origin = originNamed(host);
  if (!origin) throw new InvalidArgumentError("Expected a host, such as api.example.com or http://10.0.0.5:8080.");
  return [...origins, origin];
}

/** The first Ctrl+C waits for the calls that are under way. */
export async function askUntilInterrupted(project: Project, options: AskOptions): Promise<Problem[]> {
  const interruption = new AbortController();
  const interrupt = (): void => interruption.abort();
  process.once("SIGINT", interrupt);
  try {
    return await askOnDemand(project, options, frontEnd, { ...job, signal: interruption.signal });
  } finally {
    process.off("SIGINT", interrupt);
  }
}
