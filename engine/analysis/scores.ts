import { mean, sum } from "./math/arithmetic.ts";

export interface Scores {
  /** How many rows were scored. A row that got no label counts as wrong. */
  rows: number;
  accuracy: number;
  /** The positive class's F1 or, without a positive class, the macro average over the classes that occur. */
  f1: number;
  /** Only lists have these. Their `accuracy` is the share of rows that are wholly right, and `f1` is the micro average. */
  precision?: number | null;
  recall?: number | null;
  classes?: ClassScores[];
}

/** The scores of one tag, or of the spans of one class. */
export interface ClassScores {
  name: string;
  /** How often the gold has it. */
  gold: number;
  f1: number;
  /** Null where it is never predicted. */
  precision: number | null;
  /** Null where the gold never has it. */
  recall: number | null;
}

/** With `counts`, each entry stands for that many rows. */
export function score(
  predicted: (number | null)[],
  gold: number[],
  classCount: number,
  positive?: number,
  counts?: number[],
): Scores {
  const byClass = Array.from({ length: classCount }, () => ({ right: 0, predictions: 0, actual: 0 }));
  for (const [row, label] of predicted.entries()) {
    const count = counts?.[row] ?? 1;
    byClass[gold[row]].actual += count;
    if (label !== null) byClass[label].predictions += count;
    if (label === gold[row]) byClass[label].right += count;
  }
  const rows = sum(byClass.map(({ actual }) => actual));
  const averaged =
    positive === undefined
      ? byClass.filter(({ predictions, actual }) => predictions + actual > 0)
      : [byClass[positive]];
  const f1s = averaged.map(({ right, predictions, actual }) =>
    right === 0 ? 0 : (2 * right) / (predictions + actual),
  );
  return { rows, accuracy: sum(byClass.map(({ right }) => right)) / rows, f1: mean(f1s) };
}
