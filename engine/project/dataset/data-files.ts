import type { Job } from "../../core/job.ts";
import { InputError } from "../../core/problem.ts";
import { mentionFilesOf } from "../../data/candidates/settings.ts";
import { formatByExtension, hasSettingsOf, listsClassNames } from "../../data/files/data-file.ts";
import { readTables, sourceFinder, withoutEmpty } from "../../data/files/read-many.ts";
import { isUrl, nameOf, needsSpark } from "../../data/files/urls.ts";
import type { DataFile } from "../../data/formats/format.ts";
import { withListGold } from "../../data/gold/list-gold.ts";
import { picturesOrOthers } from "../../data/pictures/files.ts";
import type { ReadOptions, Table } from "../../data/table.ts";
import type { Cache } from "../../storage/cache.ts";
import type { LoadedConfig } from "../config/config.ts";
import { findFiles, matchPatterns, type Patterns } from "../config/find-files.ts";
import { matchPatternsAndUrls, urlsAmong } from "../config/find-urls.ts";
import type { Config } from "../config/schema.ts";
import { type Frame, frameOf } from "./frames/frame-path.ts";
import { storedFrames } from "./frames/frame-store.ts";
import { readFrame } from "./frames/read-frame.ts";

export const splits = ["corpus", "dev", "test"] as const;
type Split = (typeof splits)[number];

export function readOptions(config: Config): ReadOptions {
  const { format, encoding, columns, header, quote, files, fields, classValues, voteColumns, candidates } = config;
  const classes = fields.label === false && voteColumns.length === 0 ? undefined : config.classes;
  const expectedColumns = [...Object.values(fields).flatMap((names) => names || []), ...voteColumns];
  return {
    ...{ format, encoding, columns, header, quote, files, fields, classes, classValues, voteColumns, expectedColumns },
    unpack: config.unpack,
    exemptsCsv: isSetForOtherFiles(config),
    hasCandidates: candidates !== undefined,
    ...(config.task !== "single-label" && { task: config.task }),
  };
}

/** Whether the project has a file for which `quote` may have been set that is no `.csv` with a header. */
function isSetForOtherFiles(config: Config): boolean {
  const { format, columns } = config;
  const patterns = splits.flatMap((split) => config[split] ?? []).filter((pattern) => !pattern.startsWith("!"));
  const isOther = (pattern: string): boolean =>
    formatByExtension(pattern) === "tsv" ||
    (formatByExtension(pattern) === undefined && (format ?? columns) !== undefined);
  return patterns.some(isOther) || (columns !== undefined && patterns.length > 1);
}

/** Every file that the dataset is read from. */
export function dataPatterns(config: Config | undefined): Patterns[] {
  return [...splits.map((split) => config?.[split]), mentionFilesOf(config?.candidates), config?.candidates?.gold];
}

/** The files on disk that the dataset is read from. For a script, those are its stored rows. */
export function dataFilesOf(root: string, config: Config | undefined): string[] {
  const frames = storedFrames(root, config);
  const stored = frames.flatMap(({ variables, store, manifest }) =>
    manifest ? variables.map((name) => store.rowsFile(manifest, name)) : [],
  );
  const files = dataPatterns(config).flatMap((patterns) => findFiles(root, patterns));
  return [...files.filter((file) => !frames.some(({ script }) => script === file)), ...stored];
}

/** The data paths of a split. A run on Spark gives the files that it has `listed` for the config's URLs. */
export function filesOf(root: string, loaded: LoadedConfig, split: Split, listed?: string[]): string[] {
  const { config, locate } = loaded;
  if (config[split] === undefined) return [];
  const [url] = urlsAmong(config[split]);
  if (url && !listed) throw new InputError(needsSpark(url, `"${split}"`), locate(split));
  if (split === "corpus") requireFilesOfSettings(root, loaded, listed);
  const matches = matchPatternsAndUrls(root, config[split], listed ?? []);
  const unmatched =
    matches.length === 0 ? String(config[split]) : matches.find(({ files }) => files.length === 0)?.pattern;
  if (unmatched === undefined) return [...new Set(matches.flatMap((match) => withoutCompanions(match.files)))];
  throw new InputError(noMatch(unmatched, split), locate(split));
}

/** Leaves out files that only describe the others, such as a list of class names, which a glob may match too. */
export function withoutCompanions(files: string[]): string[] {
  return files.length > 1 ? picturesOrOthers(files.filter((file) => !listsClassNames(file))) : files;
}

/** Refuses a path in "files" that matches nothing, or a typo would silently leave its file with other settings. */
function requireFilesOfSettings(root: string, { config, locate }: LoadedConfig, listed: string[] = []): void {
  for (const pattern of Object.keys(config.files ?? {}))
    if (!matchPatterns(root, pattern)[0]?.files.length && !listed.some((url) => hasSettingsOf(url, pattern)))
      throw new InputError(noMatch(pattern, "files"), locate("files", pattern));
}

function noMatch(pattern: string, key: string): string {
  const advice = isUrl(pattern) ? "" : " Paths are relative to this file.";
  return `No file matches ${JSON.stringify(pattern)} in "${key}".${advice}`;
}

/** Reads the files of a split whole, and leaves out those that have no rows. */
export async function readSplit(
  root: string,
  files: string[],
  split: Split,
  config: Config,
  job: Job,
  cache?: Cache,
): Promise<Table[]> {
  const options = readOptions(config);
  const find = sourceFinder(root, options, cache);
  const sourceOf = async (file: string): Promise<DataFile | undefined> => (frameOf(file) ? undefined : find(file));
  const readScript = async (file: string): Promise<Table> =>
    withListGold(await readFrame(root, frameOf(file) as Frame, options), options);
  const filled = withoutEmpty(await readTables(files, sourceOf, job, `Reading the ${split} rows`, readScript));
  if (filled.length > 0 || files.length === 0) return filled;
  throw new InputError(`The ${split === "corpus" ? split : `${split} set`} is empty: it has no rows.`, {
    file: nameOf(root, files[0]),
  });
}
