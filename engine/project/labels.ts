// A row's label, from each place that one can come from: gold, the label model and an end model.

import type { Pattern } from "../analysis/patterns.ts";
import { NONE } from "../analysis/votes.ts";
import type { Row } from "../core/row.ts";
import type { Prediction } from "../end-model/saved.ts";
import type { FittedLabelModel } from "../label-model/model.ts";
import type { RowLabel, Task } from "../tasks/task.ts";
import type { Snapshot } from "./snapshot.ts";

const MOST_KEPT_PROBABILITIES = 4e6;

export function labelFromGold(label: number, task: Task): RowLabel {
  return { label, source: "gold", ...task.certain(label) };
}

/** A row's gold, where it has some and `useGold` lets it overrule the votes. */
export function overrulingGold({ config, task, gold }: Snapshot, row: number): RowLabel | undefined {
  return config.useGold && gold.classes[row] >= 0 ? labelFromGold(gold.classes[row], task) : undefined;
}

export function labelFromModel(
  { label, list, probabilities, candidates, hasEvidence }: Prediction,
  task: Task,
): RowLabel {
  const ofList = list && task.lists?.numberOf(list);
  return {
    label: ofList ?? label,
    source: hasEvidence ? "model" : null,
    probabilities,
    ...(candidates && { candidates }),
  };
}

export function labelOfPattern(labelModel: FittedLabelModel, pattern: Pattern): RowLabel {
  const probabilities = labelModel.probabilities(pattern);
  if (pattern.lfs.length === 0) return { label: null, source: null, probabilities };
  const candidates = labelModel.candidates?.(pattern);
  const label = labelModel.decide(probabilities, pattern);
  return { label, source: "votes", probabilities, ...(candidates && { candidates }) };
}

/** Gives a function from a row to the label model's label, which works out each pattern once while memory allows. */
export function labelsFromVotes({ table, labelModel, softModel }: Snapshot): (row: number) => RowLabel {
  if (softModel)
    return (row) => {
      const label = softModel.label(row);
      const hasEvidence = label !== null || table.patterns[table.ofRow[row]].lfs.length > 0;
      return { label, source: hasEvidence ? "votes" : null, probabilities: softModel.probabilities(row) };
    };
  const known = new Map<number, RowLabel>();
  let kept = 0;
  return (row) => {
    const index = table.ofRow[row];
    let label = known.get(index);
    if (!label) {
      label = labelOfPattern(labelModel, table.patterns[index]);
      kept += label.probabilities.length;
      // A pattern of one row would gain nothing, and most patterns of spans are such.
      if (kept <= MOST_KEPT_PROBABILITIES && table.patterns[index].count > 1) known.set(index, label);
    }
    return label;
  };
}

/** Gives a function from a row to the label model's class, or `NONE`. It is quick enough to call for every row. */
export function classesFromVotes({ table, labelModel, softModel }: Snapshot): (row: number) => number {
  if (softModel) {
    const labels = softModel.labels();
    return (row) => labels[row];
  }
  const ofPattern = Int32Array.from(table.patterns, (pattern) => labelOfPattern(labelModel, pattern).label ?? NONE);
  return (row) => ofPattern[table.ofRow[row]];
}

/** A label in words. `NONE` and null give null. */
export function nameOfLabel(task: Task, label: number | null, row?: Row): string | null {
  return label === null || label === NONE ? null : task.describe(label, row);
}
