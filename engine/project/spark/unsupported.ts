// What a run on Spark refuses, since its results could differ from those of a run on one machine.

import fs from "node:fs";
import path from "node:path";
import { InputError } from "../../core/problem.ts";
import { findDataFile } from "../../data/files/data-file.ts";
import { contentColumns, type Schema } from "../../data/schema.ts";
import { type Format, findColumn, type ReadOptions } from "../../data/table.ts";
import { AGENT_LABELS_FILE } from "../../sources/agent-labels/file.ts";
import type { LoadedConfig } from "../config/config.ts";
import { findFiles } from "../config/find-files.ts";
import { framesOf } from "../dataset/frames/frame-path.ts";
import type { Survey } from "./protocol.ts";

const REFUSED: Partial<Record<Format, string>> = {
  text: "plain text",
  html: "web pages",
  pdf: "PDFs",
  docx: "Word files",
  eml: "mail",
  mbox: "mail",
  workbook: "a workbook",
  sqlite: "a SQLite file",
};

export function cannot(what: string, advice = "Run without --spark."): string {
  return `A run on Spark can't take ${what}. ${advice}`;
}

export function requireSupported(root: string, { config, locate }: LoadedConfig): void {
  const { onDemand, fields, endModel } = config;
  const refuse = (key: string[], what: string, advice?: string): never => {
    throw new InputError(cannot(what, advice), locate(...key));
  };
  if (findFiles(root, onDemand).length > 0)
    refuse(["onDemand"], "LFs that run on demand", 'Put their votes in the data, and name them in "voteColumns".');
  if (config.llm) refuse(["llm"], "an LLM", 'Put its votes in the data, and name them in "voteColumns".');
  if (fs.existsSync(path.join(root, AGENT_LABELS_FILE)))
    throw new InputError(cannot("an agent's labels", 'Put them in the data, and name them in "voteColumns".'), {
      file: AGENT_LABELS_FILE,
    });
  if (fields.bag !== undefined) refuse(["fields", "bag"], "bags");
  if (fields.image !== undefined) refuse(["fields", "image"], "pictures");
  if (config.candidates?.filter) refuse(["candidates", "filter"], "a filter of candidates");
  if (config.meaning) refuse(["meaning"], "meaning as a source");
  if (endModel.goldVoter) refuse(["endModel", "goldVoter"], "the model of the gold rows as a voter");
  if (framesOf(root, config).size > 0)
    refuse(["corpus"], "a script's frame", "Save the rows as Parquet, CSV or JSON Lines.");
}

/** A Parquet file may hold pictures although the config names none. */
export function requireNoPictures(surveys: Survey[]): void {
  const head = surveys.find(({ head }) => head.pictureColumn !== undefined)?.head;
  if (head) throw new InputError(cannot("pictures"), { file: head.file });
}

/** Pairs without ids get theirs by comparing all rows, which no executor has. */
export function requireSamePairing(surveys: Survey[], { id }: Schema): void {
  const other = surveys.find(({ pairing }) => pairing !== surveys[0].pairing);
  if (other)
    throw new InputError(
      cannot("rows of which only some are pairs", 'Name the columns of offsets in "fields.spans".'),
      {
        file: other.head.file,
      },
    );
  if (surveys[0].pairing === "spans" && id === undefined)
    throw new InputError(cannot("pairs without ids", "Add a column of ids."), { file: surveys[0].head.file });
}

export function requireSplittable(root: string, dataPath: string, options: ReadOptions): void {
  const { file, part, format } = findDataFile(root, dataPath, options);
  if (format === "image") throw new InputError(cannot("pictures"), { file });
  const what = REFUSED[format] ?? (part === undefined ? undefined : "a part of a file");
  if (what) throw new InputError(cannot(what, "Save the rows as Parquet, CSV or JSON Lines."), { file });
}

/** Refuses a case in which finding the test rows' duplicates needs a count over the whole corpus. */
export function requireDuplicatesByContent({ config, locate }: LoadedConfig, schema: Schema): void {
  const { test, useGold, endModel } = config;
  if (test && useGold && contentColumns(schema).some(({ name }) => findColumn(endModel.inputs ?? [], name) >= 0))
    throw new InputError(
      cannot(
        'columns in "endModel.inputs" beside "test" and gold',
        'Leave out one of them, or set "useGold" to false.',
      ),
      locate("endModel", "inputs"),
    );
}
