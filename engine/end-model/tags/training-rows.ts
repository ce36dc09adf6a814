// Chooses the rows that the end model of tags learns from, and gives each its targets and weights.
import { increment } from "../../core/grouping.ts";
import type { Input } from "../learner.ts";
import { subsample } from "../subsample.ts";
import type { Target, TrainingSet } from "../training-set.ts";

export interface TrainingRow {
  /** Its place among the inputs. */
  row: number;
  targets: ArrayLike<number>;
  /** How much it counts in the fit. */
  weight: number;
  /** How many of the corpus's rows it stands for, beside the others. */
  standsFor: number;
  isLabelled: boolean;
}

/** `meaning` has learned from the gold already, and has spread that to the other rows' labels. */
const GOLD_WEIGHT = { withRules: 5, withMeaning: 3 };

/**
 * A row without a vote has the label model's prior as its targets. Without such rows, a model of votes that are all
 * for a tag would learn that every row has one. With `"unlabelled": "none"` they are left out all the same.
 */
export function trainingRows(whole: TrainingSet): { inputs: Input[]; rows: TrainingRow[] } {
  const { prior, settings, hasPredictedLabels } = whole;
  const { inputs, targets } = subsample({ ...whole, targets: byRarestTag(whole.targets) }).trainingSet;
  const all = whole.drawnFrom ?? { rows: whole.inputs.length, labelled: whole.targets.filter(Boolean).length };
  const labelled = targets.filter(Boolean).length;
  // A sample favours the rows with labels.
  const unlabelledWeight = ((all.rows - all.labelled) / (targets.length - labelled)) * (labelled / all.labelled);
  // Where only gold has labels, no LF has passed over the other rows, and so nothing is known of them.
  const usesSilence = settings.unlabelled !== "none" && targets.some((target) => target?.source === "votes");
  const goldWeight = !usesSilence ? 1 : hasPredictedLabels ? GOLD_WEIGHT.withMeaning : GOLD_WEIGHT.withRules;
  const rows = targets.flatMap((target, row): TrainingRow | [] => {
    if (!target)
      return usesSilence ? { row, targets: prior, weight: 1, standsFor: unlabelledWeight, isLabelled: false } : [];
    const weight = target.source === "votes" ? 1 : goldWeight;
    return { row, targets: target.probabilities, weight, standsFor: 1, isLabelled: true };
  });
  return { inputs, rows };
}

/** Gives each target its rarest tag as a class. A sample takes the classes in turn, and so keeps the rare tags. */
function byRarestTag(targets: (Target | null)[]): (Target | null)[] {
  const counts = new Map<number, number>();
  for (const target of targets) for (const tag of target?.list ?? []) increment(counts, tag);
  const rarer = (a: number | null, b: number): number =>
    a !== null && (counts.get(a) as number) <= (counts.get(b) as number) ? a : b;
  return targets.map((target) => target && { ...target, label: (target.list ?? []).reduce(rarer, null) });
}
