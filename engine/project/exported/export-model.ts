import fs from "node:fs";
import path from "node:path";
import { checkpoint, type Job } from "../../core/job.ts";
import { InputError } from "../../core/problem.ts";
import { type CandidateSettings, dictionariesOf, taggerFileOf } from "../../data/candidates/settings.ts";
import { isFile } from "../../data/files/data-path.ts";
import { decode } from "../../data/files/decode.ts";
import { type EncoderSource, filesOf, locateEncoder } from "../../encoder/source.ts";
import type { SavedModel } from "../../end-model/saved.ts";
import { RULE_FILE } from "../../sources/rules/runner.ts";
import { parse } from "../../sources/rules/syntax/parser.ts";
import { readConfig } from "../config/config.ts";
import { Model } from "../prediction/model.ts";
import { modelSettingsSchema } from "../prediction/settings.ts";
import { encoderOf, encoderOfRun, filesOfRun } from "../prediction/sources.ts";
import { loadModel, type RunChoice, readReport, readRun } from "../runs/runs.ts";
import type { DownloadOptions } from "../training/download.ts";
import { cardOf, type ModelCard } from "./card.ts";
import { cardAsMarkdown } from "./card-markdown.ts";
import { type Content, writeExportFolder } from "./folder.ts";
import { ENTRIES, EXPORT_FORMAT, FILTER_FILE, FORMAT_NAME } from "./format.ts";

interface ExportOptions extends RunChoice, DownloadOptions {
  out: string;
}

interface Exported {
  folder: string;
  card: ModelCard;
  warnings: string[];
}

/** Writes a run's model as a folder of plain data that needs nothing of the project. */
export async function exportModel(root: string, options: ExportOptions, job: Job): Promise<Exported> {
  await checkpoint(job, "Loading the end model");
  const { config } = await readConfig(root);
  const run = await loadModel(root, options);
  const files = filesOfRun(root, config, run, options);
  // A model that wouldn't work where it is going is refused here.
  await (await Model.open(files, job)).closingAfter((model) => model.rowReader());

  const { task, classes, inputs } = files;
  const encoder = files.saved.model === "embedding" ? locateEncoder(root, encoderOfRun(config, run)) : undefined;
  const saved = encoder ? withoutPath(files.saved, encoder) : files.saved;
  const settings = modelSettingsSchema.parse(files.settings);
  const card = cardOf({ ...files, saved }, run.run, await readRun(root, run.run), await readReport(root, run.run));
  const contents = new Map<string, Content>([
    ...dictionaryCopies(root, settings.candidates),
    ...taggerCopy(root, settings.candidates),
    ...filterCopy(root, settings.candidates),
    ...(encoder ? encoderCopies(encoder) : []),
    [ENTRIES.model, EXPORT_FORMAT.stringify({ format: FORMAT_NAME, task, classes, inputs, settings, saved })],
    [ENTRIES.card, `${EXPORT_FORMAT.stringify({ format: FORMAT_NAME, ...card }, 2)}\n`],
    [ENTRIES.readableCard, cardAsMarkdown(card)],
  ]);
  await checkpoint(job, "Writing the model");
  await writeExportFolder(options.out, contents, { root, config });
  return { folder: options.out, card, warnings: files.warnings };
}

export function describeExport({ folder, card: { run, model } }: Exported): string {
  return `Exported the ${model} model of run ${run} to ${folder}. Its ${ENTRIES.readableCard} says what it holds of the corpus.`;
}

/** It also points the settings at the copies. */
function dictionaryCopies(root: string, candidates: CandidateSettings | undefined): [string, Content][] {
  const names = [...new Set(dictionariesOf(candidates))];
  const copyOf = (name: string): string => `${ENTRIES.dictionaries}/${names.indexOf(name) + 1}-${path.basename(name)}`;
  for (const entity of Object.values(candidates?.entities ?? {}))
    entity.dictionary &&= [entity.dictionary].flat().map(copyOf);
  return names.map((name) => [copyOf(name), { copyOf: path.resolve(root, name) }]);
}

function taggerCopy(root: string, candidates: CandidateSettings | undefined): [string, Content][] {
  if (candidates?.tagger === undefined) return [];
  const copyOf = path.resolve(root, taggerFileOf(candidates.tagger));
  candidates.tagger = ENTRIES.tagger;
  return [[taggerFileOf(ENTRIES.tagger), { copyOf }]];
}

/** An export is plain data, so it takes a filter only as rules that need no other file. */
function filterCopy(root: string, candidates: CandidateSettings | undefined): [string, Content][] {
  const file = candidates?.filter;
  if (!candidates || file === undefined) return [];
  if (!RULE_FILE.test(file))
    throw new InputError(
      "An exported model runs no code, so it can't take this filter. Write the filter as rules, in a file such as filter.lfr.",
      { file },
    );
  const copyOf = path.resolve(root, file);
  const named = parse(decode(fs.readFileSync(copyOf), file)).tokens.find(({ role }) => role === "path");
  if (named)
    throw new InputError(
      `An exported model holds only the filter itself, and not the file ${named.raw}. Write its items as a list in the filter.`,
      { file, line: named.line },
    );
  candidates.filter = FILTER_FILE;
  return [[candidates.filter, { copyOf }]];
}

/** An encoder's path on this machine is nothing for those who get the export to read. */
function withoutPath(saved: SavedModel, { name, folder, isFromHub }: EncoderSource): SavedModel {
  const encoder = { ...encoderOf(saved), name: isFromHub ? name : path.basename(folder) };
  return { ...saved, learned: { ...Object(saved.learned), encoder } };
}

function encoderCopies(encoder: EncoderSource): [string, Content][] {
  const { folder } = encoder;
  return filesOf(encoder)
    .filter((name) => isFile(path.join(folder, name)))
    .map((name) => [`${ENTRIES.encoder}/${name}`, { copyOf: path.join(folder, name) }]);
}
