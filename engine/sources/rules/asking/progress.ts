// How far a rule that asks has come, given the passes that say where it needs answers.
import type { Location } from "../../../core/location.ts";
import { type Problem, problem } from "../../../core/problem.ts";
import { counted, formatCount, quoted } from "../../../core/wording.ts";
import { ANSWER, type AskingRule } from "../../llm/questions.ts";
import type { Answered } from "../../result.ts";
import type { CheckedRule, Scan } from "../checks/checked.ts";

export interface AskingProgress {
  rule: AskingRule;
  /** Of the rows that the rest of its condition leaves open. */
  answered: Answered;
}

export function progressOf(
  name: string,
  location: Location,
  { scope, needs }: Required<CheckedRule>["asking"],
  rowsOf: (scan: Scan) => Uint32Array,
): AskingProgress {
  const isOpen = new Uint8Array(needs[0].marks.answers.length);
  for (const need of needs)
    for (const row of rowsOf(need)) isOpen[row] ||= Number(need.marks.answers[row] === ANSWER.unasked);
  const of = rowsOf(scope).length;
  const rows = of - isOpen.reduce((count, open) => count + open, 0);
  const asked = needs.map(({ marks }) => marks.answered);
  const limits = [...new Set(asked.flatMap((each) => each?.only ?? []))].sort();
  return {
    rule: {
      name,
      location,
      needs: needs.map((need) => ({ question: { text: need.marks.question }, rows: rowsOf(need) })),
    },
    answered: {
      rows,
      of,
      // Where other tests have a say, the answered rows are no sample of the corpus, so no figure is scaled to them.
      inCorpus: needs.length === 1 && of === isOpen.length ? (asked[0]?.inCorpus ?? 0) : 0,
      areSomeKept: asked.some((each) => each?.areSomeKept),
      only: limits.length > 0 && rows < of ? limits : undefined,
    },
  };
}

export function unansweredProblems(
  { rule: { name, location }, answered }: AskingProgress,
  trusted: boolean,
): Problem[] {
  if (answered.rows === answered.of) return [];
  const message =
    `${quoted(name)} asks an LLM, and has answers for ${formatCount(answered.rows)} of the ${counted(answered.of, "row")} ` +
    "that it needs them for; on the rest it abstains. ";
  return trusted
    ? [problem("unanswered", `${message}Click "Ask" above it, or add --ask to the command.`, location, [name])]
    : [problem("untrusted", `${message}Trust this workspace to ask.`, location, [name])];
}
