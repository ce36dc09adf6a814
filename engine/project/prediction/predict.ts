import type { Writable } from "node:stream";
import { checkpoint, type Job } from "../../core/job.ts";
import { InputError } from "../../core/problem.ts";
import { CONFIG_FILE } from "../config/config.ts";
import { labelOutputTo } from "../export/destination.ts";
import { StreamOutput } from "../export/output.ts";
import { candidateColumns, type OwnColumns, ownCells, ownColumns } from "../export/own-columns.ts";
import type { SpanFormatName } from "../export/span-files/index.ts";
import { countOfEntries, type LabelledRows, type Written, writeLabels } from "../export/write-labels.ts";
import type { DownloadOptions } from "../training/download.ts";
import { Model } from "./model.ts";
import type { NewRows } from "./new-rows.ts";
import { tablesOfStream } from "./records.ts";
import { type ModelSource, readModel } from "./sources.ts";

interface PredictOptions extends DownloadOptions {
  /** A file or a folder, or a stream of JSON Lines. */
  input: string | AsyncIterable<Uint8Array>;
  /** A file, or a stream for JSON Lines. */
  out: string | Writable;
  /** Add the rows' own columns. */
  withColumns?: boolean;
  /** For spans: another tool's format, where the file's name doesn't tell it. */
  format?: SpanFormatName;
}

/** Labels that are written soon cost the garbage collector least. */
const ROWS_AT_A_TIME = 1000;

type Parts = AsyncIterable<NewRows> | NewRows[];

/** Labels new rows with a saved model, a part at a time. It needs neither the corpus nor the LFs. */
export async function predictFile(source: ModelSource, options: PredictOptions, job: Job): Promise<Written> {
  const { input, out, withColumns, format } = options;
  await checkpoint(job, "Loading the end model");
  const files = await readModel(source, options);
  const inputs = typeof input === "string" ? [input, ...files.ownFiles] : files.ownFiles;
  const output = labelOutputTo(out, { format, hasSpans: files.task === "spans" }, files.root, files.config, inputs);
  const warnings = new Set(files.warnings);

  const writing = (await Model.open(files, job)).closingAfter(async (model) => {
    const reader = await model.rowReader();
    const write = async (parts: () => Parts): Promise<Written> => {
      const own = withColumns ? await columnsOfAll(parts(), job) : candidateColumns(files.inputs);
      return writeLabels(
        output,
        labelled(model, parts(), own, job),
        { task: model.task, extra: own && [...own.keys()] },
        // Classifying and writing take turns, so only the first reports its progress.
        { signal: job.signal },
      );
    };
    if (typeof input === "string") return write(() => reader.readFile(input, warnings, job));
    const arriving = reader.readRecords(tablesOfStream(input), warnings, job, process.cwd());
    if (!withColumns) return write(() => arriving);
    // A stream can't be read twice. So a pipe gets each part with its own columns, and for a file all parts are held.
    const [held, total] = [[] as NewRows[], { file: output.file, rows: 0, labelled: 0, warnings: [] }];
    let withEntries = 0;
    for await (const part of arriving)
      if (output instanceof StreamOutput) {
        const { rows, labelled, withTags, withSpans } = await write(() => [part]);
        total.rows += rows;
        total.labelled += labelled;
        withEntries += withTags ?? withSpans ?? 0;
      } else held.push(part);
    return output instanceof StreamOutput
      ? { ...total, ...countOfEntries(model.task, withEntries) }
      : write(() => held);
  });
  const written = await writing.catch((error: unknown) => {
    throw files.config ? error : withoutConfig(error);
  });
  return { ...written, warnings: [...warnings, ...written.warnings] };
}

/** The readers of files advise changes to the config, as they would in a project. */
function withoutConfig(error: unknown): unknown {
  if (!(error instanceof InputError) || !error.reason.includes(CONFIG_FILE)) return error;
  const advice = `An exported model has no ${CONFIG_FILE} and reads files as its project did, so change the file.`;
  return new InputError(`${error.reason} ${advice}`, error.location);
}

async function* labelled(
  model: Model,
  parts: Parts,
  own: OwnColumns | undefined,
  job: Job,
): AsyncGenerator<LabelledRows> {
  let before = 0;
  for await (const { table, rows: all, columns, pictures } of parts) {
    const ownOf = own && ownCells(table, own);
    const after = table.fraction ?? 1;
    for (let start = 0; start < all.length; start += ROWS_AT_A_TIME) {
      await checkpoint(job, "Classifying rows", before + ((after - before) * start) / all.length);
      const rows = all.slice(start, start + ROWS_AT_A_TIME);
      const task = model.taskForBatch();
      const labels = await model.labelRows(rows, columns, task, { signal: job.signal }, pictures);
      yield {
        rows,
        task,
        isTokenised: table.isTokenised,
        labelOf: (row) => labels[row],
        extraOf: ownOf && ((row) => ownOf(start + row)),
      };
    }
    before = after;
  }
}

/** The header must be known before the first row is written, so the rows are read once more for it. */
async function columnsOfAll(parts: Parts, job: Job): Promise<OwnColumns> {
  const all: OwnColumns = new Map();
  for await (const { table, schema } of parts) {
    await checkpoint(job, "Finding the columns", table.fraction);
    for (const [name, reading] of ownColumns([table], schema))
      all.set(name, (all.get(name) ?? reading) === reading ? reading : "as-is");
  }
  return all;
}
