// What a run on Spark refuses, since its results could differ from those of a run on one machine.

import fs from "node:fs";
import path from "node:path";
import { InputError } from "../../core/problem.ts";
import { findDataFile } from "../../data/files/data-file.ts";
import { contentColumns, type Schema } from "../../data/schema.ts";
import { type Format, findColumn, type ReadOptions } from "../../data/table.ts";
import { AGENT_LABELS_FILE } from "../../sources/agent-labels/file.ts";
import { createTask } from "../../tasks/index.ts";
import type { LoadedConfig } from "../config/config.ts";
import { findFiles } from "../config/find-files.ts";
import { framesOf } from "../dataset/frames/frame-path.ts";
import type { ModelFiles } from "../prediction/sources.ts";

const REFUSED: Partial<Record<Format, string>> = {
  text: "plain text",
  pubtator: "PubTator",
  bioc: "BioC",
  workbook: "a workbook",
  sqlite: "a SQLite file",
};

export function cannot(what: string, advice = "Run without --spark."): string {
  return `A run on Spark can't take ${what}. ${advice}`;
}

export function requireSupported(root: string, { config, task, locate }: LoadedConfig): void {
  const { onDemand, candidates, fields, endModel } = config;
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
  if (task.lists) refuse(["task"], "tags or spans");
  if (candidates) refuse(["candidates"], "candidates");
  if (fields.spans) refuse(["fields", "spans"], "rows that are pairs of entities");
  if (fields.bag !== undefined) refuse(["fields", "bag"], "bags");
  if (config.meaning) refuse(["meaning"], "meaning as a source");
  if (endModel.goldVoter) refuse(["endModel", "goldVoter"], "the model of the gold rows as a voter");
  if (framesOf(root, config).size > 0)
    refuse(["corpus"], "a script's frame", "Save the rows as Parquet, CSV or JSON Lines.");
}

export function requireSupportedModel({ task, classes, inputs, settings }: ModelFiles): void {
  if (createTask({ task, classes }).lists) throw new InputError(cannot("tags or spans"));
  if (settings.candidates || inputs.some(({ pairing }) => pairing))
    throw new InputError(cannot("a model of pairs of entities"));
}

export function requireSplittable(root: string, dataPath: string, options: ReadOptions): void {
  const { file, part, format } = findDataFile(root, dataPath, options);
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
