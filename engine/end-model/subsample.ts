// Cuts a training set down to what time and memory allow.
import { clamp } from "../analysis/math/arithmetic.ts";
import type { Value } from "../core/row.ts";
import { usesNgrams } from "./features/index.ts";
import { PAIR } from "./features/pair-input.ts";
import { MOST_CELLS } from "./features/table.ts";
import { REACH } from "./features/text/index.ts";
import type { Input } from "./learner.ts";
import type { TrainingSet } from "./training-set.ts";

const MOST = { rows: 100_000, features: 15e6, probabilities: 4e7, products: 3e9 };
/** Unless a semi-supervised strategy is asked for, more rows than this only cost time. */
const USEFUL_ROWS = { least: 5000, perLabel: 20 };
/** The share of the budget that goes to random rows, whatever their labels. */
const RANDOM_SHARE = 0.3;

export interface Subsample {
  trainingSet: TrainingSet;
  /** How many of its first rows are a random sample of all rows. */
  randomRows: number;
}

/** Takes some random rows, then gold, then rows with votes from each class in turn, until the budget is spent. */
export function subsample(trainingSet: TrainingSet): Subsample {
  const { inputs, targets, classCount, settings } = trainingSet;
  const needsAll = settings.loss === "positive-unlabelled";
  const useful =
    needsAll || !["auto", "none"].includes(settings.unlabelled)
      ? Number.POSITIVE_INFINITY
      : USEFUL_ROWS.perLabel * targets.filter(Boolean).length;
  const mostRows = Math.min(clamp(useful, USEFUL_ROWS.least, MOST.rows), MOST.probabilities / classCount);
  const mostFeatures = Math.min(MOST.features, MOST.products / classCount);

  const groups = trainingSet.bags ?? inputs.map((_, row) => [row]);
  const taken = new Set<number>();
  let [rows, features] = [0, 0];
  const takeUpTo = (share: number, candidates: Iterable<number>): void => {
    for (const group of candidates) {
      if (rows >= share * mostRows || features >= share * mostFeatures) return;
      if (taken.has(group)) continue;
      taken.add(group);
      rows += groups[group].length;
      for (const row of groups[group]) features += Math.min(featuresOfInput(inputs[row], classCount), 2 * MOST_CELLS);
    }
  };
  takeUpTo(needsAll ? 1 : RANDOM_SHARE, groups.keys());
  const randomRows = rows;
  takeUpTo(1, byPriority(trainingSet, groups));
  takeUpTo(1, groups.keys());
  if (taken.size === groups.length) return { trainingSet, randomRows: inputs.length };

  const kept = groups.filter((_, group) => taken.has(group));
  let nextRow = 0;
  return {
    randomRows,
    trainingSet: {
      ...trainingSet,
      inputs: kept.flat().map((row) => inputs[row]),
      targets: kept.flat().map((row) => targets[row]),
      bags: trainingSet.bags && kept.map((group) => group.map(() => nextRow++)),
    },
  };
}

/** The labelled groups, with gold before votes. Within each, the classes take turns, so that rare ones are kept. */
function byPriority({ targets }: TrainingSet, groups: number[][]): number[] {
  const seen = new Map<number | null, number>();
  return groups
    .flatMap(([row], group) => {
      const target = targets[row];
      if (!target) return [];
      const turn = seen.get(target.label) ?? 0;
      seen.set(target.label, turn + 1);
      return { group, turn: target.source === "votes" ? groups.length + turn : turn };
    })
    .sort((a, b) => a.turn - b.turn)
    .map(({ group }) => group);
}

function featuresOfInput({ [PAIR]: terms, ...columns }: Input, classCount: number): number {
  const ofPair = terms ? Object.values(terms).flat().length : 0;
  return ofPair + featuresIn(columns, usesNgrams(classCount) && !terms ? REACH.runs : 0);
}

/** A rough count of the features that a value gives. */
function featuresIn(value: Value, ngramReach: number): number {
  if (typeof value === "string")
    return 1 + Math.min(value.length, REACH.words) / 4 + 1.5 * Math.min(value.length, ngramReach);
  if (value === null || typeof value !== "object") return 2;
  return Object.values(value).reduce((total: number, inner) => total + featuresIn(inner, ngramReach), 0);
}
