import { sum } from "../analysis/math/arithmetic.ts";
import type { Scores } from "../analysis/scores.ts";
import type { Task } from "../tasks/task.ts";
import type { Fit } from "./fit.ts";
import { labelOfPattern } from "./labels.ts";
import type { Snapshot } from "./snapshot.ts";

export interface LabelScore extends Scores {
  /** How many of the scored rows get a label from their votes. */
  labelled: number;
  /** Whether the label model has learned from these rows, which flatters it. */
  seen: boolean;
}

/** What a reader must know of the gold rows, in order not to be misled by their score. */
export interface ScoredRows {
  /** How many were picked for labelling other than at random. */
  picked: number;
  /** Whether some have votes and still no label, as on a tie. */
  hasTies: boolean;
  /** How many the label model may learn from. It leaves out those that the test set has too. */
  usable: number;
}

export function scoredRowsOf({ patternCounts: { strata }, stratumTable }: Fit, { labelled }: LabelScore): ScoredRows {
  let [picked, withVote, usable] = [0, 0, 0];
  for (const [stratum, { gold, usableGold, count, isPicked }] of strata.entries()) {
    if (usableGold >= 0) usable += count;
    if (isPicked) picked += count;
    if (gold >= 0 && stratumTable.patterns[stratumTable.ofRow[stratum]].lfs.length > 0) withVote += count;
  }
  return { picked, hasTies: withVote > labelled, usable };
}

/** The accuracy on the rows that get a label. It is undefined for lists, where a row without one can be right. */
export function accuracyWhereLabelled({ accuracy, rows, labelled }: LabelScore, { lists }: Task): number | undefined {
  return lists || labelled === 0 ? undefined : Math.round(accuracy * rows) / labelled;
}

/** The label model's score on all gold rows of the corpus and `dev`, from their votes alone. */
export function scoreLabels(fit: Fit | Snapshot): LabelScore | null {
  const { config, task, patternCounts } = fit;
  const cases = "softModel" in fit && fit.softModel ? casesOfItems(fit) : casesOfStrata(fit);
  if (cases.length === 0) return null;
  return {
    ...task.score(
      cases.map(({ label }) => label),
      cases.map(({ gold }) => gold),
      cases.map(({ count }) => count),
    ),
    labelled: sum(cases.map(({ label, count }) => (label === null ? 0 : count))),
    seen: config.labelModel !== "majority" && patternCounts.strata.some(({ usableGold }) => usableGold >= 0),
  };
}

/** Gold rows that have the same label and gold. */
interface Case {
  label: number | null;
  gold: number;
  count: number;
}

function casesOfStrata({ patternCounts: { strata }, stratumTable: { patterns, ofRow }, labelModel }: Fit): Case[] {
  return strata.flatMap(({ gold, count }, stratum) =>
    gold < 0 ? [] : { label: labelOfPattern(labelModel, patterns[ofRow[stratum]]).label, gold, count },
  );
}

/** With soft votes, the rows of a stratum can get different labels. */
function casesOfItems({ gold: { classes }, softModel }: Snapshot): Case[] {
  const cases: Case[] = [];
  for (const [row, gold] of classes.entries())
    if (gold >= 0) cases.push({ label: softModel?.label(row) ?? null, gold, count: 1 });
  return cases;
}

/** The score to lead with: the micro F1 of lists, the F1 of the positive class or, without one, accuracy. */
export function mainScoreOf({ positive, lists }: Task): { key: "accuracy" | "f1"; name: string } {
  if (lists) return { key: "f1", name: "micro F1" };
  return positive === undefined ? { key: "accuracy", name: "accuracy" } : { key: "f1", name: "F1" };
}
