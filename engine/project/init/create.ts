// Writes a new project's files. This is the last step of `init`.

import fs from "node:fs";
import path from "node:path";
import { describeProblem, InputError } from "../../core/problem.ts";
import { formatCount } from "../../core/wording.ts";
import type { FileSettings } from "../../data/table.ts";
import { TYPES_PATH } from "../../sources/typescript/sdk/types-path.ts";
import { describeFileError, relativePath } from "../../storage/files.ts";
import { createTask } from "../../tasks/index.ts";
import { CONFIG_FILE, parseConfig } from "../config/config.ts";
import { findFiles } from "../config/find-files.ts";
import { CONFIG_VERSION, type Config, type ConfigFile } from "../config/schema.ts";
import type { Dataset } from "../dataset/dataset.ts";
import { RowsNotLoaded } from "../dataset/frames/read-frame.ts";
import { loadDataset } from "../dataset/load.ts";
import { writeTypes } from "../sdk-types.ts";
import { cacheOfNewProject, type InitHost } from "./read-corpus.ts";
import type { StarterLanguage } from "./starter/templates.ts";
import { type Starter, writeStarter } from "./starter/write.ts";

export interface Plan
  extends FileSettings,
    Pick<
      ConfigFile,
      | "task"
      | "dev"
      | "test"
      | "lfs"
      | "classValues"
      | "positive"
      | "unrelated"
      | "candidates"
      | "meaning"
      | "endModel"
      | "python"
    > {
  corpus: string;
  classes: string[];
  id?: string;
  text?: string;
  image?: string;
  label?: string | false;
  /** That of the starter file. The default is TypeScript. */
  language?: StarterLanguage;
}

export interface Created {
  /** Relative to the project. */
  files: string[];
  /** The file to open first: the config if `meaning` has its figures there, or else an LF file. */
  firstFile: string;
  /** Set if a starter file was written. */
  starter?: Starter["lfs"];
  /** The number of pairs, if the rows are pairs. */
  pairs?: number;
  /** What to tell of the documents that can't be read. */
  warnings: string[];
}

const MOST_WARNINGS = 5;
const TSCONFIG_FILE = "lfs/tsconfig.json";

/** Gives `tsc` and other editors the project's types. VS Code finds them without it. */
const TSCONFIG = {
  compilerOptions: {
    target: "ES2022",
    module: "Preserve",
    strict: true,
    allowJs: true,
    allowImportingTsExtensions: true,
    skipLibCheck: true,
    noEmit: true,
    paths: { lflens: [`../${TYPES_PATH}`] },
  },
};

export function requireNoProject(root: string): void {
  if (fs.existsSync(path.join(root, CONFIG_FILE)))
    throw new InputError(
      `${root} already has an ${CONFIG_FILE}, and nothing is written over. Edit that file, or choose another folder.`,
    );
}

/** Gives the plan's lflens.json and its rows. A script's rows are checked when they are first loaded. */
export async function loadPlan(
  root: string,
  plan: Plan,
  host: InitHost,
): Promise<{ json: string; config: Config; dataset?: Dataset }> {
  const { task, corpus, meaning, classes, id, text, image, label, language: _, ...settings } = plan;
  // `meaning` has a lens, which a long list of classes would push out of sight.
  const file: ConfigFile = {
    version: CONFIG_VERSION,
    task,
    corpus,
    meaning,
    classes,
    fields: { id, text, image, label },
    ...settings,
  };
  const loaded = parseConfig(toJson(file));
  const dataset = await loadDataset(root, loaded, host, { cache: cacheOfNewProject(root, host) }).catch(
    (error: unknown) => (error instanceof RowsNotLoaded ? undefined : Promise.reject(error)),
  );
  return { json: toJson(file), config: loaded.config, dataset };
}

/** Writes a project once its plan is known to load. Files that exist stay as they are. */
export async function createProject(root: string, plan: Plan, host: InitHost): Promise<Created> {
  requireNoProject(root);
  const { language = "typescript" } = plan;
  const { json, config, dataset } = await loadPlan(root, plan, host);

  const files = new Map<string, string>();
  const [ownLfFile] = findFiles(root, config.lfs);
  const starter = !ownLfFile && dataset ? writeStarter(root, dataset, config, language) : undefined;
  if (starter) files.set(starter.file, starter.text);
  const hasTsconfig = [TSCONFIG_FILE, "tsconfig.json"].some((name) => fs.existsSync(path.join(root, name)));
  if (!plan.lfs && language === "typescript" && !hasTsconfig) files.set(TSCONFIG_FILE, toJson(TSCONFIG));
  // The config is written last, because it is what makes the folder a project.
  files.set(CONFIG_FILE, json);
  try {
    if (dataset) await writeTypes(root, dataset, createTask(config, dataset.lists).answers);
    for (const [name, content] of files) {
      fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
      fs.writeFileSync(path.join(root, name), content, { flag: "wx" });
    }
  } catch (error) {
    throw new InputError(`The project can't be written to ${root}: ${describeFileError(error)}.`);
  }
  const unread = (dataset?.problems ?? []).filter(({ code }) => code === "unread-document").map(describeProblem);
  const more = `${formatCount(unread.length - MOST_WARNINGS + 1)} more documents can't be read. The project's problems name each.`;
  const lfFile = ownLfFile ? relativePath(root, ownLfFile) : starter?.file;
  return {
    files: [...files.keys()].reverse(),
    firstFile: lfFile && !plan.meaning ? lfFile : CONFIG_FILE,
    starter: starter?.lfs,
    warnings: unread.length > MOST_WARNINGS ? [...unread.slice(0, MOST_WARNINGS - 1), more] : unread,
    pairs: dataset?.schema.hasPairs ? dataset.corpusSize : undefined,
  };
}

function toJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
