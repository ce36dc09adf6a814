import { isDeepStrictEqual } from "node:util";
import type { LfRun, RunResult } from "../../sources/result.ts";
import { haveSameColumns } from "../../sources/result.ts";
import { analyse, type LfFigures, type Loaded, type Snapshot } from "../snapshot.ts";
import type { Sample } from "./sample.ts";

/** What can be shown in the middle of a refresh. */
export interface PartialFigures {
  snapshot: Snapshot;
  samples: Sample[];
  /** Set while the corpus is still being read. The snapshot's rows are then only a preview of it. */
  estimatedRows?: number;
}

/** A sample of this size is as good as a preview. */
const FAIR_SIZE = 200;

/** Whether every LF that a preview has figures for has some here that are about as good. */
export function isAsGood({ lfs }: RunResult, samples: Sample[], preview: PartialFigures): boolean {
  const known = new Set([
    ...lfs.flatMap(({ name, state }) => (state === "running" ? [] : name)),
    ...samples.flatMap(({ loaded, names }) => (loaded.dataset.corpusSize >= FAIR_SIZE ? [...names] : [])),
  ]);
  return preview.samples.every(({ names }) => [...names].every((name) => known.has(name)));
}

/**
 * Like `analyse`, but reuses the figures of `before` where no vote has come in since, which saves a pass over a large
 * corpus. Gives `before` itself where nothing at all has changed.
 */
export function analysePartial(loaded: Loaded, run: RunResult, codeFiles: string[], before?: Snapshot): Snapshot {
  if (before?.gold !== loaded.gold || !haveSameVoters(before.run, run)) return analyse(loaded, run, codeFiles);
  const { slices = [] } = run;
  const isSame =
    run.lfs.every(({ state }, at) => state === before.run.lfs[at].state) && isDeepStrictEqual(slices, before.slices);
  if (isSame && isDeepStrictEqual(run.problems, before.run.problems)) return before;

  const allLfs = before.allLfs.map((lf, at): LfFigures => ({ ...lf, ...run.lfs[at] }));
  const fresh = new Set(allLfs.flatMap(({ name, state }) => (state === "fresh" ? name : [])));
  const ofSources = new Set(before.run.problems);
  const advice = before.problems.filter((each) => !ofSources.has(each) && each.lfs.every((lf) => fresh.has(lf)));
  const lfs = allLfs.filter(({ isUnused }) => !isUnused);
  return { ...before, run, codeFiles, allLfs, lfs, slices, problems: [...run.problems, ...advice] };
}

function haveSameVoters(a: RunResult, b: RunResult): boolean {
  const factsOf = ({ name, location }: LfRun): unknown => [name, location];
  return (
    haveSameColumns(a.lfs, b.lfs) &&
    isDeepStrictEqual([a.lfs.map(factsOf), a.dependencies], [b.lfs.map(factsOf), b.dependencies])
  );
}
