// Loads a project's data as a changed lflens.json would have it, so that a bad change is never written.
import type { Job } from "../../core/job.ts";
import { cacheOf } from "../../storage/state-folder.ts";
import { parseConfig } from "../config/config.ts";
import type { FilterHost } from "../dataset/candidate-filter.ts";
import type { Dataset } from "../dataset/dataset.ts";
import { loadDataset } from "../dataset/load.ts";

export type TrialHost = Omit<FilterHost, "root">;

export function loadOnTrial(root: string, configText: string, host: TrialHost, job: Job): Promise<Dataset> {
  const loaded = parseConfig(configText);
  // With the cache, the project need not read a large corpus again once the change is made.
  const cache = host.trusted ? cacheOf(root, loaded.config) : undefined;
  return loadDataset(root, loaded, job, { cache, filterHost: { ...host, root } });
}

/** How many of the corpus's rows training may use. */
export function rowsLeftToTrain({ corpusSize, alsoInTest }: Dataset): number {
  return corpusSize - [...alsoInTest].filter((row) => row < corpusSize).length;
}
