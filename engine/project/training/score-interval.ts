import { matchesByClass, totalOf } from "../../analysis/lists/list-scores.ts";
import { SPAN_WIDTH } from "../../analysis/lists/spans.ts";
import { sum } from "../../analysis/math/arithmetic.ts";
import { binomialEstimate, type Estimate } from "../../analysis/math/estimate.ts";
import type { Task } from "../../tasks/task.ts";

/** The task's main score with a 90% interval: accuracy, the F1 of `positive`, or the micro F1 of lists. */
export function scoreWithInterval(
  predicted: (number | null)[],
  gold: number[],
  { positive, lists, answers }: Pick<Task, "positive" | "lists" | "answers">,
): Estimate {
  if (lists) {
    const shape = { lists, width: answers.shape === "spans" ? SPAN_WIDTH : 1 };
    const rows = gold.map((label, row) => totalOf(matchesByClass(shape, predicted[row], label).values()));
    const [right, all] = [rows.map((row) => row.right), rows.map((row) => row.predicted + row.actual - row.right)];
    return toF1(shareOfClusters(right, all));
  }
  if (positive === undefined) return exactShare(predicted, gold);
  const counted = [...gold.keys()].filter((row) => gold[row] === positive || predicted[row] === positive);
  return toF1(shareOf(counted.filter((row) => predicted[row] === gold[row]).length, counted.length));
}

/** The share of the rows whose label is wholly right. */
export function exactShare(predicted: (number | null)[], gold: number[]): Estimate {
  return shareOf(gold.filter((label, row) => predicted[row] === label).length, gold.length);
}

/** The interval is from Jeffreys's prior, as if there had been only `trials / designEffect`. */
function shareOf(right: number, trials: number, designEffect = 1): Estimate {
  const { low, high } = binomialEstimate(right / designEffect, trials / designEffect);
  const value = right && right / trials;
  return { value, low: Math.min(value, low), high: Math.max(value, high) };
}

/** One row's entries tend to be right or wrong together, so they count as fewer than they are (Kish, 1965). */
function shareOfClusters(right: number[], trials: number[]): Estimate {
  const [allRight, all] = [sum(right), sum(trials)];
  const share = allRight / all;
  const spread = sum(right.map((each, row) => (each - share * trials[row]) ** 2));
  return shareOf(allRight, all, Math.max(1, spread / (all * share * (1 - share)) || 1));
}

/** F1 = 2J / (1 + J), where J is the share that is right among all that the gold or the prediction has. */
function toF1({ value, low, high }: Estimate): Estimate {
  const f1 = (share: number): number => (2 * share) / (1 + share);
  return { value: f1(value), low: f1(low), high: f1(high) };
}
