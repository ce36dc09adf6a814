// Makes a file of the user's the test set, if it can serve as one.
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Job } from "../../core/job.ts";
import { InputError } from "../../core/problem.ts";
import { quoted } from "../../core/wording.ts";
import { loadGoldFacts } from "../../data/candidates/gold-facts.ts";
import { relationClasses } from "../../data/candidates/relations.ts";
import { findColumn, goldColumnOf } from "../../data/table.ts";
import { realPathOf, relativePath } from "../../storage/files.ts";
import { matchPatterns, type Patterns } from "../config/find-files.ts";
import { positiveIndex, unrelatedIndex } from "../config/schema.ts";
import type { Dataset } from "../dataset/dataset.ts";
import { type Setting, withSettings } from "../editing/fix-config.ts";
import type { Loaded } from "../snapshot.ts";
import { canCopyRows } from "./test-file.ts";
import { loadOnTrial, rowsLeftToTrain, type TrialHost } from "./trial.ts";

/** The paths are relative to the project. */
export interface TestFiles {
  data: string;
  /** The file of the documents' true facts. */
  facts?: string;
  /** The column of `data` that has the gold, where the project doesn't find it by itself. */
  label?: string;
}

const NOTHING_LEFT = "Training never sees test rows, so none would be left for it.";

/** Gives the text of lflens.json with this test set. It throws unless the project loads with that, and can still train. */
export async function addTestSet(
  project: Loaded,
  configText: string,
  { data, facts, label }: TestFiles,
  host: TrialHost,
  job: Job,
): Promise<string> {
  if (facts === undefined) refuseCorpus(project, data);
  if (label !== undefined) requireNoGoldColumn(project.dataset, label);
  const settings: Setting[] = [[["test"], facts === undefined ? data : await documentsToTest(project, data, facts)]];
  if (facts !== undefined) settings.push([["candidates", "gold"], facts]);
  if (label !== undefined) settings.push([["fields", "label"], label]);
  const text = withSettings(configText, settings);
  const dataset = await loadOnTrial(project.root, text, host, job);
  if (label !== undefined && !isDeepStrictEqual(dataset.gold, project.dataset.gold))
    throw new InputError(
      `The corpus has a column ${quoted(label)} too, which would become its gold. If you want that, set "fields.label" in lflens.json first.`,
    );
  if (rowsLeftToTrain(dataset) === 0)
    throw new InputError(`${path.basename(data)} has every row of the corpus. ${NOTHING_LEFT}`);
  return text;
}

/** Documents that are the corpus's too are listed one by one, since only those with true facts can be test documents. */
async function documentsToTest({ root, config, task }: Loaded, data: string, facts: string): Promise<Patterns> {
  const { candidates } = config;
  if (!candidates) throw new InputError("True facts are about candidates, and this project has none.");
  if (candidates.gold !== undefined && path.resolve(root, candidates.gold) !== path.resolve(root, facts))
    throw new InputError(
      `The project has its true facts in ${candidates.gold}. Add these to it, and choose that file.`,
    );
  const filesOf = (patterns: Patterns): string[] => matchPatterns(root, patterns).flatMap(({ files }) => files);
  const [chosen, corpus] = [filesOf(data), new Set(filesOf(config.corpus))];
  if (!chosen.some((file) => corpus.has(file))) return data;
  const wanted = relationClasses(task.classes, positiveIndex(config), unrelatedIndex(config));
  const table = await loadGoldFacts(
    root,
    { ...candidates, gold: facts },
    wanted.map((index) => task.classes[index]),
  );
  const named = chosen.map((file) => relativePath(root, file)).filter((file) => table?.of(file));
  if (named.length === 0) throw new InputError(`${facts} names none of these documents.`);
  return named;
}

/** It goes by the paths, so that a corpus without labels is refused for the right reason too. */
export function refuseCorpus(project: Loaded, data: string): void {
  const pathsOf = (patterns: Patterns): string[] =>
    matchPatterns(project.root, patterns).flatMap(({ files }) => files.map(realPathOf));
  const inTest = new Set(pathsOf(data));
  if (!pathsOf(project.config.corpus).every((file) => inTest.has(file))) return;
  const advice = canCopyRows(project) ? "Set only some rows aside, or choose another file." : "Choose other rows.";
  throw new InputError(`That is the corpus itself. ${NOTHING_LEFT} ${advice}`);
}

/** All files share one name for their gold, and a column that loses that name is shown to the LFs and the model. */
export function requireNoGoldColumn({ heads, labelledHeads, schema }: Dataset, label: string): void {
  for (const table of [...heads, ...labelledHeads]) {
    const own = goldColumnOf(table, schema.label);
    if (findColumn(table.columns, own) >= 0 && findColumn([own], label) < 0)
      throw new InputError(
        `The project has its labels in ${quoted(own)}, and all its files must agree. Rename ${quoted(label)} to ${quoted(own)} in the test file.`,
      );
  }
}
