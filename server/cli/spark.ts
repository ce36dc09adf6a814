// The options that run a command on Apache Spark.

import { constants } from "node:os";
import { type Command, Option } from "commander";
import { InputError, isUrl, type Job, loadSpark, needsSpark, type SparkOptions } from "../../engine/index.ts";
import { job } from "./terminal.ts";

export interface SparkFlags {
  spark?: string;
  sparkConf?: string[];
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export function withSparkFlags(command: Command): Command {
  return command
    .addOption(
      new Option("--spark <master>", "run on Apache Spark, such as local[*] or spark://host:7077").conflicts([
        "fill",
        "ask",
        "keepAnswers",
        "undoKeep",
        "lf",
      ]),
    )
    .option("--spark-conf <key=value>", "one of Spark's own settings; may be repeated", collect)
    .hook("preAction", () => {
      const { spark, sparkConf } = command.opts<SparkFlags>();
      if (!sparkConf) return;
      // A setting may be a secret. So the title takes the arguments' place in lists of processes, and no error repeats it.
      process.title = `lflens ${command.name()} --spark`;
      if (spark === undefined) command.error("error: --spark-conf needs --spark.");
      if (!sparkConf.every((text) => text.indexOf("=") > 0))
        command.error("error: --spark-conf takes a key and a value, as in spark.executor.memory=4g.");
    });
}

function collect(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/** Without this check, a URL would be taken for a path, and `--out` would make a folder called `s3a:`. */
export function refuseUrls(command: Command): void {
  const { spark, input, out, from } = command.opts();
  if (isUrl(from ?? ""))
    throw new InputError("--from names a folder on this machine, also with --spark. Copy the exported model here.");
  for (const [flag, value] of Object.entries({ "--input": input, "--out": out })) {
    if (spark === undefined && isUrl(value ?? "")) throw new InputError(needsSpark(value, flag));
    if (spark !== undefined && value === "-") throw new InputError(`With --spark, ${flag} can't be a pipe.`);
  }
}

/** On Ctrl+C, Spark is stopped and its half-written files are removed before this process ends. */
export async function onSpark<Result>(
  { spark: master = "", sparkConf = [] }: SparkFlags,
  work: (spark: Awaited<ReturnType<typeof loadSpark>>, options: SparkOptions, job: Job) => Promise<Result>,
): Promise<Result> {
  const settings = Object.fromEntries(sparkConf.map((text) => text.split(/=(.*)/s, 2)));
  const interruption = new AbortController();
  const { signal } = interruption;
  const interrupt = (name: NodeJS.Signals): void => {
    interruption.abort(name);
    // The library that removes drafts on exit ends the process if it finds no other listener, so this one stays for now.
    setImmediate(() => process.off(name, interrupt));
  };
  for (const name of SIGNALS) process.on(name, interrupt);
  try {
    return await work(await loadSpark(), { master, settings }, { ...job, signal });
  } catch (error) {
    if (!signal.aborted) throw error;
    job.announce?.("Interrupted. Spark has stopped, and nothing was written.");
    return process.exit(128 + constants.signals[signal.reason as NodeJS.Signals]);
  } finally {
    for (const name of SIGNALS) process.off(name, interrupt);
  }
}
