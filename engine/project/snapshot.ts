import { advise } from "../analysis/advice.ts";
import type { Estimate } from "../analysis/estimate.ts";
import { type CountedFigures, FigureCounter } from "../analysis/figures.ts";
import { groupIntoPatterns, type PatternTable } from "../analysis/patterns.ts";
import { groupByGold } from "../label-model/evidence.ts";
import { labelModels } from "../label-model/index.ts";
import type { FittedLabelModel } from "../label-model/model.ts";
import { BrokenLfsError, describeProblem, InputError, type Problem } from "../problem.ts";
import type { LfRun, RunResult } from "../runners/runner.ts";
import { compareNames } from "../wording.ts";
import type { LoadedConfig } from "./config.ts";
import type { Dataset } from "./dataset.ts";
import type { Gold } from "./gold.ts";

export interface LfFigures extends LfRun, CountedFigures {
  learnedAccuracy: Estimate | null;
  /** What its vote adds to its class's score in the label model. */
  weight: number;
}

export interface Loaded extends LoadedConfig {
  root: string;
  dataset: Dataset;
  gold: Gold;
}

/** A project's figures at one moment. Later edits leave it as it is. */
export interface Snapshot extends Loaded {
  /** Files in name order and, within each, LFs from top to bottom; then the vote columns. */
  lfs: LfFigures[];
  coverage: number;
  conflict: number;
  problems: Problem[];
  /** The files that the votes depend on, as absolute paths. */
  codeFiles: string[];
  /** The LFs that `table`'s patterns refer to: the same ones, in name order. */
  voters: LfRun[];
  table: PatternTable;
  /** For each row, the gold class that models may use, or -1. */
  usableGold: Int16Array;
  labelModel: FittedLabelModel;
}

export function analyse(loaded: Loaded, run: RunResult, codeFiles: string[]): Snapshot {
  const { config, dataset, gold } = loaded;
  const classCount = config.classes.length;
  // In name order, so that moving an LF changes no digit of any figure.
  const voters = run.lfs.toSorted((a, b) => compareNames(a.name, b.name));
  const columns = voters.map(({ column }) => column);
  const table = groupIntoPatterns(columns, dataset.rows.length, classCount);
  const usableGold = gold.classes.map((label, row) => (config.useGold && !dataset.alsoInTest.has(row) ? label : -1));
  const labelModel = labelModels[config.labelModel].fit({
    groups: groupByGold(table, usableGold),
    lfCount: voters.length,
    classCount,
  });

  const counter = new FigureCounter(table, dataset.corpusSize, gold.classes);
  const indexOf = new Map(voters.map((lf, index) => [lf, index]));
  const lfs = run.lfs.map((lf): LfFigures => {
    const index = indexOf.get(lf) as number;
    return {
      ...lf,
      ...counter.of(lf.column),
      learnedAccuracy: labelModel.accuracies[index],
      weight: labelModel.weights[index],
    };
  });
  const advice = advise(
    lfs.filter(({ state, errors }) => state === "fresh" && errors === 0),
    {
      classes: config.classes,
      prior: labelModel.prior,
      rowCount: dataset.corpusSize,
      hasText: dataset.schema.text !== undefined,
      hasEveryLf: lfs.every(({ state }) => state === "fresh") && !run.problems.some(blocksLabels),
    },
  );
  const problems = [...run.problems, ...advice, ...dataset.problems, ...gold.problems];
  return { ...loaded, ...counter.totals(), lfs, problems, codeFiles, voters, table, usableGold, labelModel };
}

export function blocksLabels({ severity, code }: Problem): boolean {
  return severity === "error" || code === "untrusted";
}

/** Labels, votes and models are made from all of the LFs or not at all. */
export function requireEveryLf({ problems, lfs, locate }: Snapshot): void {
  const blocking = problems.filter(blocksLabels);
  if (blocking.length > 0) throw new BrokenLfsError(blocking);
  if (lfs.length === 0)
    throw new InputError("The project has no LFs and no vote columns, so nothing votes.", locate("lfs"));
}

/** What was doubtful in the data files. It bears repeating beside every result made from them. */
export function dataWarnings({ dataset, gold }: Snapshot): string[] {
  return [...dataset.problems, ...gold.problems].map(describeProblem);
}
