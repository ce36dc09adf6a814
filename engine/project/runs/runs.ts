// Saves and loads training runs. Each is a numbered folder in .lflens/runs/.

import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import path from "node:path";
import { globSync } from "tinyglobby";
import * as z from "zod";
import { InputError } from "../../core/problem.ts";
import { quoted, quotedList } from "../../core/wording.ts";
import { fromVersion1 } from "../../end-model/saved.ts";
import { UNNAMED_TEXT } from "../../model-runner/inputs.ts";
import { describeFileError } from "../../storage/files.ts";
import { ensureStateFolder, STATE_FOLDER } from "../../storage/state-folder.ts";
import { StoredFormat } from "../../storage/stored-format.ts";
import { renameWhenFree, withDraft } from "../../storage/write-atomically.ts";
import { type Provenance, provenanceSchema } from "./provenance.ts";
import { reportAsMarkdown } from "./report-markdown.ts";
import { type RunDetails, runDetailsSchema } from "./run-details.ts";
import { type RunFacts, type RunRecord, runFactsSchema } from "./run-record.ts";
import { type RunReport, runReportSchema } from "./run-report.ts";
import { type StoredModel, storedModelSchema } from "./stored-model.ts";

export const READABLE_REPORT = "report.md";
const RUN_FORMAT = new StoredFormat(2, "A newer LF Lens trained this model. Update LF Lens, or train again.");
const RUNS = `${STATE_FOLDER}/runs`;

export interface RunSummary extends RunRecord {
  /** The run's folder, relative to the project. */
  run: string;
  number: number;
  report: RunReport;
}

const versioned = z.looseObject({ version: z.number() });
const runFile = z.object({ codeFiles: z.array(z.string()), provenance: provenanceSchema.optional() });
const modelFile = z.union([
  storedModelSchema.extend({ version: z.literal(RUN_FORMAT.version) }),
  z
    .object({ version: z.literal(1), classes: storedModelSchema.shape.classes, learned: z.unknown() })
    .transform(({ classes, learned }) => ({
      task: "single-label" as const,
      classes,
      inputs: [{ name: UNNAMED_TEXT, key: "text", reading: "as-is" as const }],
      saved: fromVersion1(learned),
    })),
]);

function runNumbers(root: string, pattern: string): number[] {
  const names = globSync(pattern, { cwd: path.join(root, RUNS), onlyFiles: false, expandDirectories: false });
  return names.flatMap((name) => /^(\d+)(?:\/|$)/.exec(name)?.[1] ?? []).map(Number);
}

function runFolder(number: number): string {
  return `${RUNS}/${String(number).padStart(4, "0")}`;
}

/** The files go into a draft folder, which gets its number only once it is whole, so no run is ever half saved. */
export async function saveRun(
  root: string,
  record: RunRecord,
  model: StoredModel,
  report: RunReport,
  details: RunDetails,
): Promise<RunSummary> {
  try {
    await ensureStateFolder(root);
    const run = await withDraft(path.join(root, RUNS), async (draft) => {
      const write = (name: string, text: string): Promise<void> =>
        fs.writeFile(path.join(draft, name), text, { flush: true });
      await fs.mkdir(draft);
      await write("model.json", RUN_FORMAT.stringify(model));
      await write("report.json", RUN_FORMAT.stringify(report));
      await write("details.json", RUN_FORMAT.stringify(details));
      await write(READABLE_REPORT, reportAsMarkdown(record, report));
      await write("run.json", `${RUN_FORMAT.stringify(record, 2)}\n`);
      return claimFolder(root, draft);
    });
    return { ...record, run, number: Number(path.basename(run)), report };
  } catch (error) {
    throw new InputError(`The run can't be saved: ${describeFileError(error)}.`, { file: RUNS });
  }
}

/** Renames the draft to the next free number. Two runs that finish at once get a folder each. */
async function claimFolder(root: string, draft: string): Promise<string> {
  for (let number = Math.max(0, ...runNumbers(root, "*")) + 1; ; number++)
    try {
      await renameWhenFree(draft, path.join(root, runFolder(number)));
      return runFolder(number);
    } catch (error) {
      if (!existsSync(path.join(root, runFolder(number)))) throw error;
    }
}

export interface ListedRun {
  number: number;
  /** Its run.json, relative to the project. */
  file: string;
  record?: RunFacts;
  /** Why there is no record. */
  failure?: string;
}

/** Lists the latest runs first. */
export async function listRuns(root: string, limit: number): Promise<{ runs: ListedRun[]; total: number }> {
  const numbers = runNumbers(root, "*/run.json").sort((a, b) => b - a);
  const runs = numbers.slice(0, limit).map((number): Promise<ListedRun> => {
    const file = `${runFolder(number)}/run.json`;
    return readRun(root, number).then(
      (record) => ({ number, file, record }),
      ({ reason }: InputError) => ({ number, file, failure: reason }),
    );
  });
  return { runs: await Promise.all(runs), total: numbers.length };
}

export async function readRun(root: string, number: number): Promise<RunFacts> {
  const file = `${runFolder(number)}/run.json`;
  if (!existsSync(path.join(root, file))) throw new InputError(`Run ${number} has been deleted.`);
  return readStored(root, file, runFactsSchema);
}

/** Runs of version 1 have no report. */
export async function readReport(root: string, number: number): Promise<RunReport | undefined> {
  const file = `${runFolder(number)}/report.json`;
  return existsSync(path.join(root, file)) ? readStored(root, file, runReportSchema) : undefined;
}

/** Runs of earlier releases have none. */
export async function readDetails(root: string, number: number): Promise<RunDetails | undefined> {
  const file = `${runFolder(number)}/details.json`;
  return existsSync(path.join(root, file)) ? readStored(root, file, runDetailsSchema) : undefined;
}

export interface LoadedModel extends StoredModel {
  run: number;
  /** Runs of releases up to 0.2.0 have no provenance. */
  provenance?: Provenance;
  /** Its model.json, relative to the project. */
  file: string;
  /** The files that the LFs were read from or read, as absolute paths. */
  codeFiles: string[];
}

export interface RunChoice {
  /** The number of the run whose model to use, even if the project has changed since. The default is the latest. */
  run?: number;
}

export function hasRun(root: string): boolean {
  return runNumbers(root, "*/run.json").length > 0;
}

/** With `requiredClasses`, a model trained for other classes is refused. */
export async function loadModel(
  root: string,
  choice: RunChoice,
  required?: Pick<StoredModel, "task" | "classes">,
): Promise<LoadedModel> {
  const finished = runNumbers(root, "*/run.json");
  if (finished.length === 0)
    throw new InputError('There is no trained end model yet. Run "LF Lens: Train" or "lflens train" first.');
  const latest = Math.max(...finished);
  const { run: number = latest } = choice;
  if (!finished.includes(number))
    throw new InputError(`There is no run ${number}. The latest is run ${latest}.`, { file: RUNS });
  const run = runFolder(number);
  const { codeFiles, provenance } = await readStored(root, `${run}/run.json`, runFile);
  const file = `${run}/model.json`;
  const { task, classes, inputs, saved } = await readStored(root, file, modelFile);
  if (required && task !== required.task)
    throw new InputError(`This model was trained for another task, ${quoted(task)}. Train again.`, { file: run });
  if (required && JSON.stringify(classes) !== JSON.stringify(required.classes))
    throw new InputError(`This model was trained for other classes (${quotedList(classes)}). Train again.`, {
      file: run,
    });
  return {
    task,
    classes,
    inputs,
    saved,
    file,
    provenance,
    run: number,
    codeFiles: codeFiles.map((name) => path.resolve(root, name)),
  };
}

async function readStored<Value>(root: string, file: string, schema: z.ZodType<Value>): Promise<Value> {
  const text = await fs.readFile(path.join(root, file), "utf8").catch(() => Promise.reject(damaged(file)));
  const stored = RUN_FORMAT.parse(text, { file });
  try {
    return schema.parse(versioned.parse(stored));
  } catch {
    throw damaged(file);
  }
}

export function damaged(file: string): InputError {
  return new InputError("The saved model is damaged. Train again.", { file });
}
