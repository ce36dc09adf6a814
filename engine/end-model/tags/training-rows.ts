// Chooses the rows that the end model of tags learns from, and gives each its targets and weights.
import { clamp, sum } from "../../analysis/math/arithmetic.ts";
import { increment } from "../../core/grouping.ts";
import type { Input } from "../learner.ts";
import { subsample } from "../subsample.ts";
import type { Target, TrainingSet } from "../training-set.ts";

export interface TrainingRow {
  /** Its place among the inputs. */
  row: number;
  /** Each tag's probability, and the tags of its label. */
  targets: ArrayLike<number>;
  tags: number[];
  /** How much it counts in the fit. */
  weight: number;
  /** How many of the corpus's rows it stands for, beside the others. */
  standsFor: number;
  source: Target["source"] | "silence";
}

/** `meaning` has learned from the gold already, and has spread that to the other rows' labels. */
const GOLD_WEIGHT = { withRules: 5, withMeaning: 3 };
const LEAST_SILENCE_WEIGHT = 0.05;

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
  const hasGold = targets.some((target) => target && target.source !== "votes");
  const silenceWeight = hasGold && !hasPredictedLabels ? weightOfSilence(targets, prior, unlabelledWeight) : 1;
  const rows = targets.flatMap((target, row): TrainingRow | [] => {
    if (!target)
      return usesSilence
        ? { row, targets: prior, tags: [], weight: silenceWeight, standsFor: unlabelledWeight, source: "silence" }
        : [];
    const weight = target.source === "votes" ? 1 : goldWeight;
    return { row, targets: target.probabilities, tags: target.list ?? [], weight, standsFor: 1, source: target.source };
  });
  return { inputs, rows };
}

/** The more tags the LFs miss, the less a row without a vote says, and the more is left to gold. */
function weightOfSilence(targets: (Target | null)[], prior: number[], unlabelledWeight: number): number {
  const missedPerRow = sum(prior);
  let [found, missed] = [0, 0];
  for (const target of targets) {
    if (target?.source === "votes") found += sum(Array.from(target.probabilities)) - missedPerRow;
    missed += missedPerRow * (!target ? unlabelledWeight : Number(target.source === "votes"));
  }
  return clamp((Math.max(0, found) / (Math.abs(found) + missed)) ** 2 || 0, LEAST_SILENCE_WEIGHT, 1);
}

/** Gives each target its rarest tag as a class. A sample takes the classes in turn, and so keeps the rare tags. */
function byRarestTag(targets: (Target | null)[]): (Target | null)[] {
  const counts = new Map<number, number>();
  for (const target of targets) for (const tag of target?.list ?? []) increment(counts, tag);
  const rarer = (a: number | null, b: number): number =>
    a !== null && (counts.get(a) as number) <= (counts.get(b) as number) ? a : b;
  return targets.map((target) => target && { ...target, label: (target.list ?? []).reduce(rarer, null) });
}
