import { orderKeys } from "../analysis/canonical-order.ts";
import { type CountedFigures, FigureCounter } from "../analysis/figures.ts";
import { binomialEstimate, type Estimate, widenToCover } from "../analysis/math/estimate.ts";
import type { PatternCounts } from "../analysis/pattern-counts.ts";
import { groupIntoPatterns, type PatternTable } from "../analysis/patterns.ts";
import type { VoteLogic } from "../analysis/vote-logic.ts";
import { mapVotes, NO_VOTES, NONE, type VoteColumn } from "../analysis/votes.ts";
import type { Problem } from "../core/problem.ts";
import { compareNames } from "../core/wording.ts";
import type { Evidence, UncertaintyCause } from "../label-model/model.ts";
import type { LfRun, RunResult } from "../sources/result.ts";
import type { LoadedConfig } from "./config/config.ts";
import { declaredDependencies } from "./config/declared.ts";
import { fitLabelModel, type ModelFit } from "./fit-label-model.ts";
import { type OnRowsAsked, onRowsAsked } from "./rows-asked.ts";
import { candidatePairs, findShared, type SharedResource } from "./shared-resources.ts";

export interface LfFigures extends LfRun, CountedFigures {
  learnedAccuracy: Estimate | null;
  uncertaintyCause: UncertaintyCause;
  /** Set where it has been asked about only some rows. Front ends show these shares in place of those of all rows. */
  onRowsAsked?: OnRowsAsked;
  /** Whether the user has muted it, to see the figures without it. */
  isMuted?: boolean;
}

/** The figures and the label model. They are made from counts alone, so Spark's driver can make them too. */
export interface Fit extends LoadedConfig, ModelFit {
  /** All LFs: those in files by file name and line, and then those of the other sources. */
  allLfs: LfFigures[];
  /** The LFs that vote, which are those that are in use and not muted. */
  lfs: LfFigures[];
  /** What the sources gave. */
  run: RunResult;
  /** It has a column for each of `allLfs`. */
  patternCounts: PatternCounts;
  /** The lists, patterns and helpers that several of `canonicalLfs` use. */
  shared: SharedResource[];
  corpusSize: number;
  coverage: number;
  conflict: number;
  /** The LFs that patterns refer to: the same ones as `lfs`, in a canonical order. */
  canonicalLfs: LfRun[];
  /** Each stratum's pattern of votes. */
  stratumTable: PatternTable;
}

export type Figures = Fit & { problems: Problem[] };

/** The votes are read from `patternCounts`, which has a column for each of the run's LFs. */
export function fitPatternCounts(
  { config, task, locate }: LoadedConfig,
  run: RunResult,
  patternCounts: PatternCounts,
  muted: ReadonlySet<string> = new Set(),
): { fit: Fit; evidence?: Evidence } {
  const { strata, columns } = patternCounts;
  const { logic } = task;
  const places = canonicalOrder(run.lfs, patternCounts, logic, ({ name, isUnused }) => !isUnused && !muted.has(name));
  const canonicalLfs = places.map((place) => run.lfs[place]);
  const shared = findShared(canonicalLfs);
  const names = canonicalLfs.map(({ name }) => name);
  const groupBy = (own: VoteColumn[]): PatternTable => groupIntoPatterns({ strata, columns: own }, logic);
  const stratumTable = groupBy(places.map((at) => columns[at]));
  const isCoarse = (vote: number): boolean => !task.lists && vote >= logic.plainBelow;
  const { evidence, ...modelFit } = fitLabelModel(
    { config, task, locate },
    {
      lfs: canonicalLfs,
      strata,
      declared: {
        dependencies: declaredDependencies(config, run, names),
        candidates: candidatePairs(shared),
        classBalance: task.classBalance,
        positive: task.positive,
      },
      hasCoarseVotes: places.some((at) => columns[at].classes.some(isCoarse)),
      tableWithout(isLeftOut, onlyPlain) {
        if (!onlyPlain && !canonicalLfs.some(isLeftOut)) return stratumTable;
        const kept = places.map((at) => (isLeftOut(run.lfs[at]) ? NO_VOTES : columns[at]));
        return groupBy(onlyPlain ? kept.map((each) => mapVotes(each, (vote) => (isCoarse(vote) ? NONE : vote))) : kept);
      },
    },
  );
  const { labelModel } = modelFit;

  const counter = new FigureCounter(stratumTable, strata, logic);
  const totals = counter.totals();
  const indexOf = new Map(places.map((place, index) => [place, index]));
  const allLfs = run.lfs.map((lf, place): LfFigures => {
    const index = indexOf.get(place);
    const counted = counter.of(columns[place], index !== undefined);
    const shares = { ...counted, onRowsAsked: onRowsAsked(lf, counted, totals.corpusSize) };
    if (index === undefined)
      return {
        ...lf,
        ...shares,
        learnedAccuracy: null,
        uncertaintyCause: "low-overlap",
        isMuted: muted.has(lf.name),
      };
    const figures = {
      ...lf,
      ...shares,
      learnedAccuracy: labelModel.accuracies[index],
      uncertaintyCause: labelModel.uncertaintyCauses[index],
    };
    return allowingForUnasked(figures);
  });
  const lfs = allLfs.filter((_, place) => indexOf.has(place));
  const fit = {
    config,
    task,
    locate,
    ...totals,
    allLfs,
    lfs,
    run,
    patternCounts,
    shared,
    canonicalLfs,
    stratumTable,
    ...modelFit,
  };
  return { fit, evidence };
}

/** An on-demand LF that has not answered every row has seen only a sample. */
export function allowingForUnasked(lf: LfFigures): LfFigures {
  return lf.answered && lf.answered.rows < lf.answered.of ? asSample(lf) : lf;
}

/** Widens the interval of an LF that has seen only some rows, since gold on those says little of the rest. */
export function asSample(lf: LfFigures): LfFigures {
  const { learnedAccuracy, claims, votesWithoutGold, goldAccuracy, uncertaintyCause } = lf;
  if (!learnedAccuracy) return lf;
  const cast = votesWithoutGold + (goldAccuracy?.rows ?? 0);
  return {
    ...lf,
    learnedAccuracy: widenToCover(learnedAccuracy, binomialEstimate(learnedAccuracy.value * cast, cast)),
    uncertaintyCause: 2 * votesWithoutGold < claims ? "few-votes" : uncertaintyCause,
  };
}

/** The places of the LFs that vote, in such an order that moving or renaming one changes no figure. */
function canonicalOrder(
  lfs: LfRun[],
  { strata, columns }: PatternCounts,
  logic: VoteLogic,
  votes: (lf: LfRun) => boolean,
): number[] {
  const places = [...lfs.keys()].filter((place) => votes(lfs[place]));
  const keys = orderKeys({ strata, columns: places.map((place) => columns[place]) }, logic);
  return [...places.keys()]
    .sort((a, b) => keys[a] - keys[b] || compareNames(lfs[places[a]].name, lfs[places[b]].name))
    .map((index) => places[index]);
}
