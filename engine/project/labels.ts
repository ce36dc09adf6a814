// An item's label, from each place that one can come from: gold, the label model and an end model.

import { oneHot } from "../analysis/math/probability.ts";
import type { Pattern } from "../analysis/patterns.ts";
import { NONE } from "../analysis/votes.ts";
import type { Prediction } from "../end-model/saved.ts";
import type { FittedLabelModel } from "../label-model/model.ts";
import type { ItemLabel } from "../tasks/task.ts";
import type { Snapshot } from "./snapshot.ts";

const MOST_KEPT_PROBABILITIES = 4e6;

export function labelFromGold(label: number, classCount: number): ItemLabel {
  return { label, source: "gold", probabilities: oneHot(label, classCount) };
}

/** An item's gold, where it has some and `useGold` lets it overrule the votes. */
export function overrulingGold({ config, task, gold }: Snapshot, item: number): ItemLabel | undefined {
  return config.useGold && gold.classes[item] >= 0 ? labelFromGold(gold.classes[item], task.classes.length) : undefined;
}

export function labelFromModel({ label, probabilities, hasEvidence }: Prediction): ItemLabel {
  return { label, source: hasEvidence ? "model" : null, probabilities };
}

export function labelOfPattern(labelModel: FittedLabelModel, pattern: Pattern): ItemLabel {
  const probabilities = labelModel.probabilities(pattern);
  if (pattern.lfs.length === 0) return { label: null, source: null, probabilities };
  return { label: labelModel.decide(probabilities, pattern), source: "votes", probabilities };
}

/** Gives a function from an item to the label model's label, which works out each pattern once while memory allows. */
export function labelsFromVotes({ table, labelModel, softModel }: Snapshot): (item: number) => ItemLabel {
  if (softModel)
    return (item) => ({
      label: softModel.label(item),
      source: table.patterns[table.ofRow[item]].lfs.length > 0 ? "votes" : null,
      probabilities: softModel.probabilities(item),
    });
  const known = new Map<number, ItemLabel>();
  return (item) => {
    const index = table.ofRow[item];
    let label = known.get(index);
    if (!label) {
      label = labelOfPattern(labelModel, table.patterns[index]);
      if (known.size * label.probabilities.length <= MOST_KEPT_PROBABILITIES) known.set(index, label);
    }
    return label;
  };
}

/** Gives a function from an item to the label model's class, or `NONE`. It is quick enough to call for every item. */
export function classesFromVotes({ table, labelModel, softModel }: Snapshot): (item: number) => number {
  if (softModel) {
    const labels = softModel.labels();
    return (item) => labels[item];
  }
  const ofPattern = Int16Array.from(table.patterns, (pattern) => labelOfPattern(labelModel, pattern).label ?? NONE);
  return (item) => ofPattern[table.ofRow[item]];
}
