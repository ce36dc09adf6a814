import path from "node:path";
import {
  describeWritten,
  InputError,
  pathOrUrl,
  predictFile,
  refuseFormatOnSpark,
  type SpanFormatName,
} from "../../../engine/index.ts";
import { type JsonFlag, jsonOption, type ModelFlags, modelCommand, modelSource, spanFormatOption } from "../options.ts";
import { onSpark, type SparkFlags, withSparkFlags } from "../spark.ts";
import { job, printJson, tell, tellWarnings } from "../terminal.ts";

interface Options extends SparkFlags, ModelFlags, JsonFlag {
  input: string;
  out: string;
  withColumns?: boolean;
  format?: SpanFormatName;
}

export const predictCommand = withSparkFlags(modelCommand("predict", "classify new rows with a trained end model"))
  .requiredOption(
    "--input <file>",
    "a file in any corpus format, a folder, a glob in quotes, or - for JSON Lines on standard input",
  )
  .requiredOption(
    "--out <file>",
    "a .jsonl or .csv file, or - for JSON Lines on standard output; with --spark, a folder",
  )
  .addOption(spanFormatOption())
  .option("--with-columns", "add the rows' own columns")
  .addOption(jsonOption())
  .action(async (dir: string, { input, out, withColumns, format, json, ...flags }: Options) => {
    if (json && out === "-")
      throw new InputError("With --out -, the rows are the JSON on standard output. Leave out --json.");
    const [source, shared] = [modelSource(dir, flags), { withColumns, mayDownload: "if-configured" as const }];
    const here = {
      input: input === "-" ? process.stdin : path.resolve(input),
      out: out === "-" ? process.stdout : path.resolve(out),
    };
    if (flags.spark !== undefined) refuseFormatOnSpark(format);
    const written =
      flags.spark === undefined
        ? await predictFile(source, { ...shared, ...here, format }, job)
        : await onSpark(flags, (spark, cluster, job) =>
            spark.predictOnSpark(source, { ...shared, ...cluster, input: pathOrUrl(input), out: pathOrUrl(out) }, job),
          );
    if (json) printJson(written);
    tellWarnings(written.warnings);
    if (out !== "-") tell(describeWritten(written, "a label"));
  });
