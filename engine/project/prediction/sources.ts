// A model comes from one of a project's runs, or from an exported folder. After this file, the two are alike.
import path from "node:path";
import * as z from "zod";
import type { Job } from "../../core/job.ts";
import type { InputError } from "../../core/problem.ts";
import { quoted, quotedList } from "../../core/wording.ts";
import { mentionFilesOf } from "../../data/candidates/settings.ts";
import { openEncoder, type RunningEncoder } from "../../encoder/open.ts";
import type { NamedEncoder, Reads } from "../../encoder/source.ts";
import type { SavedModel } from "../../end-model/saved.ts";
import { isPicture } from "../../model-runner/inputs.ts";
import { startEncoder } from "../../model-runner/start-encoder.ts";
import { isInside } from "../../storage/files.ts";
import { readConfig } from "../config/config.ts";
import type { Config } from "../config/schema.ts";
import { damagedExport, ENTRIES, exportedModelSchema, FILTER_FILE, readExported } from "../exported/format.ts";
import { damaged, type LoadedModel, loadModel, type RunChoice } from "../runs/runs.ts";
import type { StoredModel } from "../runs/stored-model.ts";
import { type DownloadOptions, encoderIn, encoderOptionsOf, hasConsent } from "../training/download.ts";
import { type ModelSettings, modelSettingsOf } from "./settings.ts";

export type ModelSource = { folder: string } | ({ root: string } & RunChoice);

/** A model's data, and all that it needs of the place where it is stored. */
export interface ModelFiles extends StoredModel {
  settings: ModelSettings;
  /** The folder that the paths in `settings` are relative to. */
  root: string;
  /** Its model.json, as messages name it. */
  file: string;
  /** The project's config. An exported model has none. */
  config?: Config;
  /** Files and folders that no output may replace, beside those that the config names. */
  ownFiles: string[];
  warnings: string[];
  startEncoder(job: Job): Promise<RunningEncoder>;
  damaged(): InputError;
}

const encoderUsed = z.object({ encoder: z.object({ name: z.string(), fingerprint: z.string() }) });

export function encoderOf({ learned }: SavedModel): { name: string; fingerprint: string } | undefined {
  return encoderUsed.safeParse(learned).data?.encoder;
}

const readsOf = ({ inputs }: StoredModel): Reads => (inputs.some(isPicture) ? "pictures" : "texts");

/** The config's encoder of the kind that a run needs. */
export function encoderOfRun(config: Config, model: StoredModel): NamedEncoder {
  return encoderIn(config, readsOf(model));
}

export async function readModel(source: ModelSource, download: DownloadOptions): Promise<ModelFiles> {
  if ("folder" in source) return filesOfExport(source.folder);
  const { config } = await readConfig(source.root);
  return filesOfRun(source.root, config, await loadModel(source.root, source), download);
}

export function filesOfRun(root: string, config: Config, model: LoadedModel, download: DownloadOptions): ModelFiles {
  const { task, classes, inputs, saved, file } = model;
  const encoder = encoderOptionsOf(config, readsOf(model));
  const savedFingerprint = encoderOf(saved)?.fingerprint;
  const mayDownload = hasConsent(download, config, encoder.reads);
  const otherTask = `The model has the task that it was trained for, ${quoted(task)}. Train again for the present one.`;
  const otherClasses = `The model has the classes that it was trained for, ${quotedList(classes)}. Train again for the present ones.`;
  return {
    ...{ task, classes, inputs, saved, file, root, config },
    settings: modelSettingsOf(config),
    ownFiles: model.codeFiles,
    warnings: [
      ...(task === config.task ? [] : [otherTask]),
      ...(JSON.stringify(classes) === JSON.stringify(config.classes) ? [] : [otherClasses]),
    ],
    startEncoder: (job) => startEncoder({ ...encoder, root, savedFingerprint, trusted: true, mayDownload }, job),
    damaged: () => damaged(file),
  };
}

async function filesOfExport(root: string): Promise<ModelFiles> {
  const model = await readExported(root, ENTRIES.model, exportedModelSchema);
  const [file, folder] = [path.join(root, ENTRIES.model), path.join(root, ENTRIES.encoder)];
  const { filter = FILTER_FILE, gold } = model.settings.candidates ?? {};
  const isOwn = (name: string): boolean => isInside(root, path.resolve(root, name));
  if (filter !== FILTER_FILE || gold !== undefined || !mentionFilesOf(model.settings.candidates).every(isOwn))
    throw damagedExport(file);
  const savedFingerprint = encoderOf(model.saved)?.fingerprint;
  const source = {
    name: folder,
    reads: readsOf(model),
    folder,
    isFromHub: false,
    prefix: model.settings.encoderPrefix,
    savedFingerprint,
  };
  return {
    ...model,
    root,
    file,
    ownFiles: [root],
    warnings: [],
    // It gets no cache, since a service must not keep what it is sent.
    async startEncoder(job) {
      const encoder = await openEncoder(source, undefined, job);
      if (encoder.fingerprint === savedFingerprint) return encoder;
      encoder.close();
      throw damagedExport(folder);
    },
    damaged: () => damagedExport(file),
  };
}
