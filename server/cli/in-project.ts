import path from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { InputError, type Problem } from "../../engine/problem.ts";
import { Project } from "../../engine/project/project.ts";
import { requireAskable, type Snapshot } from "../../engine/project/snapshot.ts";
import type { Task } from "../../engine/task.ts";
import { counted, formatCount, quoted } from "../../engine/wording.ts";
import { PrintLimiter } from "../print-limiter.ts";
import { showProgress, tell } from "./terminal.ts";

export function projectCommand(name: string, description: string): Command {
  return new Command(name).description(description).argument("[dir]", "the project's folder", ".");
}

export interface AskOptions {
  ask?: boolean;
  sample?: number;
  keepAnswers?: boolean;
  askAgain?: boolean;
}

/** A command that may run the LFs that cost money. It hands its options to `snapshotOf`. */
export function askingCommand(name: string, description: string): Command {
  return projectCommand(name, description)
    .option("--ask", 'run the LFs of "onDemand" on the rows that they haven\'t answered')
    .addOption(
      new Option("--sample <n>", "ask each about this many more rows at most")
        .argParser(countParser(0, 1e9))
        .implies({ ask: true }),
    )
    .option("--keep-answers", "take the answers of earlier versions of those LFs as their own")
    .addOption(
      new Option("--ask-again", "ask also about the rows that earlier versions have answered")
        .implies({ ask: true })
        .conflicts("keepAnswers"),
    );
}

export function countParser(least: number, most: number): (text: string) => number {
  return (text) => {
    const count = Number(text.trim() || Number.NaN);
    if (Number.isInteger(count) && count >= least && count <= most) return count;
    throw new InvalidArgumentError(`Expected a whole number from ${least} to ${formatCount(most)}.`);
  };
}

/** It also takes the run's folder, as `train` prints it. */
export function runOption(description: string): Option {
  return new Option("--run <number>", description).argParser((text) => {
    const number = /^(?:.*runs[\\/])?(\d+)[\\/]?$/.exec(text)?.[1];
    if (number === undefined) throw new InvalidArgumentError("Expected the number of a run, such as 3.");
    return Number(number);
  });
}

export const task: Task = { report: showProgress, announce: tell };

/** Runs the project's LFs once. */
export async function snapshotOf(dir: string, options: AskOptions = {}): Promise<Snapshot> {
  const prints = new PrintLimiter(tell);
  const project = new Project(path.resolve(dir), {
    trusted: true,
    isLive: false,
    log: (text) => prints.add(text),
    explain: tell,
  });
  try {
    const snapshot = await project.refresh(task);
    if (!options.ask && !options.keepAnswers) return snapshot;
    requireAskable(snapshot);
    const failures = await ask(project, options);
    const answered = await project.refresh(task);
    return { ...answered, problems: [...failures, ...answered.problems] };
  } finally {
    project.close();
  }
}

/** The first Ctrl+C waits for the calls that are on their way. */
async function ask(project: Project, { ask: mayAsk, sample, keepAnswers, askAgain }: AskOptions): Promise<Problem[]> {
  const asking = { sample: mayAsk ? sample : 0, keepsEarlier: keepAnswers };
  const quotes = project.quotes();
  if (quotes.length === 0) tell('No LF can be asked. Those that run on demand are in the files of "onDemand".');
  const repeated = quotes.find(({ earlier }) => earlier > 0);
  if (repeated && !keepAnswers && !askAgain)
    throw new InputError(
      `${quoted(repeated.lf)} has ${counted(repeated.earlier, "answer")} from before its code, its files or the rows changed. Add --keep-answers to use them, or --ask-again to pay for new ones.`,
    );
  for (const { lf, calls, earlier } of quotes) {
    const count = Math.min(asking.sample ?? calls, calls - (keepAnswers ? earlier : 0));
    if (count > 0) tell(`Asking ${quoted(lf)} about ${counted(count, "row")}.`);
  }
  const interruption = new AbortController();
  const interrupt = (): void => interruption.abort();
  process.once("SIGINT", interrupt);
  const { answered, problems } = await project.ask(asking, { ...task, signal: interruption.signal });
  process.off("SIGINT", interrupt);
  if (interruption.signal.aborted)
    throw new InputError(
      `Interrupted after ${counted(answered, "answer")}. They are kept, and the next run goes on from there.`,
    );
  return problems;
}
