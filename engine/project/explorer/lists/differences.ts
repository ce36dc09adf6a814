// Where a row's votes, label and gold differ, for the lists of rows.
import { matchesByClass, totalOf } from "../../../analysis/lists/list-scores.ts";
import { compareSpans, overlappingPairs, SPAN_WIDTH, type Span } from "../../../analysis/lists/spans.ts";
import { formatCount } from "../../../core/wording.ts";
import type { Task } from "../../../tasks/task.ts";
import { hasSpans, numberOfSpans, spansOf } from "./offsets.ts";

/** How a vote or a label compares with the gold. */
export interface Judgement {
  isRight: boolean;
  /** For lists, as in `2 right, 1 wrong, 1 missed`. */
  counts?: string;
}

/** A vote is right if the gold bears out all that it claims, whatever else the gold has. */
export function judgeVote({ logic, lists }: Task, vote: number, gold: number): Judgement | undefined {
  if (gold < 0) return undefined;
  const [right, claims] = [logic.rightIn(vote, gold), logic.claimsIn(vote)];
  return { isRight: right === claims, counts: lists && describeCounts({ right, wrong: claims - right }) };
}

/** Only a list needs it. */
export function judgeLabel(task: Task, label: number | null, gold: number): Judgement | undefined {
  const { lists } = task;
  if (!lists || gold < 0 || label === null) return undefined;
  const shape = { lists, width: hasSpans(task) ? SPAN_WIDTH : 1 };
  const { right, predicted, actual } = totalOf(matchesByClass(shape, label, gold).values());
  const counts = describeCounts({ right, wrong: predicted - right, missed: actual - right });
  return { isRight: label === gold, counts };
}

function describeCounts(counts: Record<string, number>): string | undefined {
  const parts = Object.entries(counts).flatMap(([name, count]) => (count > 0 ? `${formatCount(count)} ${name}` : []));
  return parts.join(", ") || undefined;
}

/** The bits of `VoteLogic.conflict` that stand for one kind of conflict or, without one, for all. */
export function maskOfKind({ logic }: Task, kind: string | undefined): number {
  return kind === undefined ? ~0 : 1 << (logic.conflictKinds ?? []).indexOf(kind);
}

/** The spans of a vote that conflict with another's. */
export function contestedSpans(task: Task, vote: number, other: number, kind?: string): Span[] {
  const pairs = overlappingPairs(spansOf(task, vote), spansOf(task, other)).filter(
    ([a, b]) => task.logic.conflict(numberOfSpans(task, [a]), numberOfSpans(task, [b])) & maskOfKind(task, kind),
  );
  return [...new Set(pairs.map(([own]) => own))];
}

/** The spans that only one of two labels has. */
export function differingSpans(task: Task, first: number | null, second: number | null): Span[] {
  const isSame = (a: Span, b: Span | undefined): boolean => b !== undefined && compareSpans(a, b) === 0;
  return [...spansOf(task, first), ...spansOf(task, second)]
    .sort(compareSpans)
    .filter((span, at, all) => !isSame(span, all[at - 1]) && !isSame(span, all[at + 1]));
}
