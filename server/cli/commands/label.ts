import path from "node:path";
import {
  describeOverruled,
  describeWritten,
  exportLabels,
  type LabelOptions,
  pathOrUrl,
  refuseFormatOnSpark,
} from "../../../engine/index.ts";
import { type AskOptions, askingCommand } from "../asking.ts";
import { type JsonFlag, jsonOption, runOption, spanFormatOption } from "../options.ts";
import { snapshotOf } from "../project.ts";
import { onSpark, type SparkFlags, withSparkFlags } from "../spark.ts";
import { job, printJson, tell, tellWarnings } from "../terminal.ts";

type Options = { out: string } & JsonFlag & LabelOptions & AskOptions & SparkFlags;

export const labelCommand = withSparkFlags(askingCommand("label", "write each row's label and class probabilities"))
  .requiredOption("--out <file>", "a .jsonl or .csv file or, with --spark, a folder or a URL for Parquet files")
  .addOption(spanFormatOption())
  .option("--with-columns", "add the rows' own columns")
  .option("--fill", "use the trained end model where no LF votes")
  .addOption(runOption("fill with this run's model, even if the project has changed since").implies({ fill: true }))
  .addOption(jsonOption())
  .action(async (dir: string, { out, json, ...options }: Options) => {
    const [root, file, { withColumns }] = [path.resolve(dir), pathOrUrl(out), options];
    if (options.spark !== undefined) refuseFormatOnSpark(options.format);
    const snapshot = options.spark === undefined ? await snapshotOf(dir, options) : undefined;
    const written = snapshot
      ? await exportLabels(snapshot, file, options, job)
      : await onSpark(options, (spark, cluster, job) =>
          spark.labelOnSpark(root, file, { ...cluster, withColumns }, job),
        );
    if (json) printJson(written);
    tellWarnings(written.warnings);
    tell(describeWritten(written, "a label"));
    const overruled = snapshot && describeOverruled(snapshot);
    if (overruled) tell(overruled);
  });
