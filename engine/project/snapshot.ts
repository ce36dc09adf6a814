import { countPatterns } from "../analysis/pattern-counts.ts";
import { type Pattern, type PatternTable, renumber } from "../analysis/patterns.ts";
import { NONE } from "../analysis/votes.ts";
import type { Job } from "../core/job.ts";
import { BrokenLfsError, describeProblem, InputError, type Problem } from "../core/problem.ts";
import type { Evidence } from "../label-model/model.ts";
import type { Embeddings } from "../model-runner/embeddings.ts";
import type { LfRun, RunResult, SliceRun } from "../sources/result.ts";
import type { Code, SourceData, SourceRequest } from "../sources/source.ts";
import { advise } from "./advice/advise.ts";
import { unknownLfs } from "./config/declared.ts";
import { type Figures, type Fit, fitPatternCounts } from "./fit.ts";
import type { Gold } from "./gold/gold.ts";
import { type ProjectPictures, problemsOfPictures, withPictures } from "./soft/pictures.ts";
import { type SoftFit, withSoftVotes } from "./soft-fit.ts";

export type { LfFigures } from "./fit.ts";

/** A project as it was read from disk. */
export interface Loaded extends ProjectPictures {
  root: string;
  gold: Gold;
  embeddings: Embeddings;
}

/** A project's figures at one moment. Later edits leave it as it is. */
export interface Snapshot extends Loaded, SoftFit {
  problems: Problem[];
  /** The files that the votes depend on, as absolute paths. */
  codeFiles: string[];
  /** Each row's pattern of votes. */
  table: PatternTable;
  /** Each row's gold class where models may use it, and otherwise `NONE`. */
  usableGold: Int32Array;
  /** The named subsets of the rows, by file and line. They are no part of `lfs`, and no model sees them. */
  slices: SliceRun[];
  /** Runs the same slices on other rows. */
  sliceOn?(data: SourceData, job: Job): Promise<SliceRun[]>;
  /** Runs the same LFs on other rows. */
  runOn?(data: SourceData, job: Job): Promise<LfRun[]>;
}

/** What the sources need in order to vote on a loaded project, with this version of its LF files. */
export function requestOf(loaded: Loaded, code: Code): SourceRequest {
  const { config, locate, task } = loaded;
  return { ...code, config, locate, task, usableGold: usableGoldOf(loaded) };
}

/** Makes a snapshot of the sources' votes: fits the label model, works out the figures, and looks for problems. */
export function analyse(loaded: Loaded, run: RunResult, codeFiles: string[]): Snapshot {
  const { dataset, gold } = loaded;
  const { figures, evidence } = fitFigures(loaded, run, codeFiles);
  const ofLfs = problemsOfLfs(figures, evidence, dataset.schema.text !== undefined);
  return { ...figures, problems: [...ofLfs, ...problemsOfPictures(loaded), ...dataset.problems, ...gold.problems] };
}

export function problemsOfLfs(fit: Fit, evidence: Evidence | undefined, hasText: boolean): Problem[] {
  const { lfs, run } = fit;
  const hasEveryLf = lfs.every(({ state }) => state === "fresh") && !run.problems.some(blocksLabels);
  return [...run.problems, ...advise(fit, evidence, hasEveryLf, hasText), ...(hasEveryLf ? unknownLfs(fit, run) : [])];
}

/** Makes a snapshot without looking for problems, which saves the search for dependencies. */
export function fitFigures(
  loaded: Loaded,
  run: RunResult,
  codeFiles: string[],
  muted: ReadonlySet<string> = new Set(),
): { figures: Snapshot; evidence?: Evidence } {
  const { dataset, gold } = loaded;
  const usableGold = usableGoldOf(loaded);
  const { patternCounts, ofRow } = countPatterns(
    run.lfs.map(({ column }) => column),
    {
      corpusSize: dataset.corpusSize,
      gold: gold.classes,
      usableGold,
      picked: gold.picked,
      inTest: testItemsOf(loaded),
    },
  );
  const { fit: ofVotes, evidence } = fitPatternCounts(loaded, run, patternCounts, muted);
  const soft = withSoftVotes(ofVotes, evidence, { strata: ofRow, idKeys: dataset.idKeys, usableGold });
  const table = { patterns: soft.stratumTable.patterns, ofRow: renumber(ofRow, soft.stratumTable.ofRow) };
  const fit = withPictures(soft, loaded, table, usableGold);
  return {
    figures: { ...loaded, ...fit, codeFiles, table, usableGold, slices: run.slices ?? [], problems: [] },
    evidence,
  };
}

/** The rows whose gold is kept from the models because it would give test labels away. */
function testItemsOf({ config, dataset, gold }: Loaded): ReadonlySet<number> {
  const items = new Set(config.useGold ? dataset.alsoInTest : []);
  // A run's report fits the model again, with the test set's rows after the dataset's own.
  for (let row = dataset.rows.length; row < gold.classes.length; row++) items.add(row);
  return items;
}

function usableGoldOf({ config, dataset, gold }: Loaded): Int32Array {
  if (!config.useGold) return new Int32Array(gold.classes.length).fill(NONE);
  if (dataset.alsoInTest.size === 0) return gold.classes;
  const usable = gold.classes.slice();
  for (const row of dataset.alsoInTest) usable[row] = NONE;
  return usable;
}

/** For each of `canonicalLfs`, its index in `lfs`. */
export function placesOfCanonicalLfs({ lfs, canonicalLfs }: Snapshot): number[] {
  const placeOfName = new Map(lfs.map(({ name }, place) => [name, place]));
  return canonicalLfs.map(({ name }) => placeOfName.get(name) as number);
}

/** Whether an LF votes on rows with this pattern. A source with soft votes, which has one for every row, doesn't count. */
export function isCovered({ canonicalLfs }: Fit, { lfs }: Pattern): boolean {
  return lfs.some((lf) => !canonicalLfs[lf].softVotes);
}

export function blocksLabels({ severity, code }: Problem): boolean {
  return severity === "error" || code === "untrusted";
}

/** Labels, votes and models are made from all of the LFs or not at all. */
export function requireNoBrokenLf({ problems }: { problems: Problem[] }): void {
  const blocking = problems.filter(blocksLabels);
  if (blocking.length > 0) throw new BrokenLfsError(blocking);
}

/** Before paying for calls: a bad stored answer is mended by asking again, but any other error would waste them. */
export function requireAskable(snapshot: Snapshot): void {
  const askable = new Set(snapshot.lfs.filter(({ answered }) => answered).map(({ name }) => name));
  const problems = snapshot.problems.filter(({ code, lfs }) => !(code === "bad-vote" && askable.has(lfs[0])));
  requireNoBrokenLf({ ...snapshot, problems });
}

export function requireEveryLf(snapshot: Figures): void {
  const { lfs, locate } = snapshot;
  requireNoBrokenLf(snapshot);
  if (lfs.length === 0)
    throw new InputError("The project has no LFs and no vote columns, so nothing votes.", locate("lfs"));
}

/** The warnings about the config and the data, which are repeated beside every result that is made from them. */
export function dataWarnings({ dataset, gold, problems }: Snapshot): string[] {
  return [
    ...problems.filter(({ code }) =>
      [
        "unknown-lf",
        "unanswered",
        "unreadable-reply",
        "budget-spent",
        "not-separable",
        "wrong-balance",
        "unused-agent-label",
        "no-image-encoder",
      ].includes(code),
    ),
    ...dataset.problems,
    ...gold.problems,
  ].map(describeProblem);
}
