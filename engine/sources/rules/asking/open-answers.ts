// A condition with a question is true, false or still open on each row, as in Kleene's logic. This file makes ordinary
// conditions of it: where the rule votes, and where it needs an answer. A missing answer is open also under `not`.
import { hashOf } from "../../../core/hash.ts";
import { ANSWER } from "../../llm/questions.ts";
import type { CheckedCondition, CheckedRule, Scan } from "../checks/checked.ts";
import { leavesOf } from "../checks/leaves.ts";
import { AnswerMarks } from "./answer-marks.ts";

const NEVER: CheckedCondition = { kind: "or", parts: [] };

const scanOf = (condition: CheckedCondition): Scan => ({ condition, fingerprint: hashOf(condition) });

export const asks = (condition: CheckedCondition): boolean =>
  leavesOf(condition).some((leaf) => leaf.kind === "marked" && leaf.list instanceof AnswerMarks);

export function scansOf(condition: CheckedCondition): Scan & Pick<CheckedRule, "asking"> {
  if (!asks(condition)) return scanOf(condition);
  const beforeAsking = needsOf(condition, false).map(({ where }) => where);
  return {
    ...scanOf(surely(condition, true, true)),
    asking: {
      scope: scanOf(beforeAsking.length === 1 ? beforeAsking[0] : { kind: "or", parts: beforeAsking }),
      needs: needsOf(condition, true).map(({ marks, where }) => ({ marks, ...scanOf(where) })),
    },
  };
}

/** Holds where the condition is known to have this value. Without `usesAnswers`, every question counts as open. */
function surely(condition: CheckedCondition, value: boolean, usesAnswers: boolean): CheckedCondition {
  if (!asks(condition)) return value ? condition : { kind: "not", part: condition };
  if (condition.kind === "not") return surely(condition.part, !value, usesAnswers);
  if ("parts" in condition) {
    const parts = condition.parts.map((part) => surely(part, value, usesAnswers));
    return { kind: (condition.kind === "and") === value ? "and" : "or", parts };
  }
  if (condition.kind !== "marked" || !usesAnswers) return NEVER;
  return { ...condition, mark: (condition.mark === ANSWER.yes) === value ? ANSWER.yes : ANSWER.no };
}

/** Each question, with where it matters: where no part beside it has already decided an `and` or an `or` around it. */
function needsOf(
  condition: CheckedCondition,
  usesAnswers: boolean,
  guards: CheckedCondition[] = [],
): { marks: AnswerMarks; where: CheckedCondition }[] {
  if (condition.kind === "not") return needsOf(condition.part, usesAnswers, guards);
  if (condition.kind === "marked" && condition.list instanceof AnswerMarks)
    return [{ marks: condition.list, where: { kind: "and", parts: guards } }];
  if (!("parts" in condition)) return [];
  const { kind, parts } = condition;
  const undecided = parts.map(
    (part): CheckedCondition => ({ kind: "not", part: surely(part, kind === "or", usesAnswers) }),
  );
  return parts.flatMap((part, at) =>
    asks(part) ? needsOf(part, usesAnswers, [...guards, ...undecided.toSpliced(at, 1)]) : [],
  );
}
