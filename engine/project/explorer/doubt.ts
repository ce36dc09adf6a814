import { compareSpans } from "../../analysis/lists/spans.ts";
import type { RowLabel, Task } from "../../tasks/task.ts";

/**
 * How sure the votes are of something that the gold denies. For lists, that is a tag or a span that the gold lacks.
 * What only the gold has is no ground for doubt, since LFs miss much.
 */
export function doubtOfGold(task: Task, byVotes: RowLabel, gold: number): number {
  if (!task.lists) return task.confidenceOf(byVotes);
  const { probabilities, candidates } = byVotes;
  const ofGold = task.certain(gold);
  const isInGold = (at: number): boolean =>
    candidates
      ? (ofGold.candidates ?? []).some((span) => compareSpans(span, candidates[at]) === 0)
      : ofGold.probabilities[at] === 1;
  return Array.from(probabilities).reduce((doubt, each, at) => (each > doubt && !isInGold(at) ? each : doubt), 0);
}
