import path from "node:path";
import type { Location } from "../../core/location.ts";
import { describeProblem, type Problem, type ProblemCode } from "../../core/problem.ts";
import { counted, quotedList } from "../../core/wording.ts";

const MOST_OF_A_KIND = 5;
const SEE_STATS = 'Run "lflens stats"';

/** These kinds of message quote no cell, id or text. Every other kind, also a new one, is assumed to quote some. */
const SHAREABLE = new Set<ProblemCode>([
  "never-votes",
  "worse-than-chance",
  "duplicate",
  "one-class",
  "wrong-balance",
  "not-exported",
  "skipped-lines",
  "assumed-export",
  "joined-lines",
  "unknown-lf",
  "unanswered",
  "budget-spent",
  "undescribed-class",
  "unmerged-gold",
  "unused-agent-label",
]);

const WITHOUT_QUOTES: Partial<Record<ProblemCode, (problem: Problem) => string>> = {
  unstable: ({ lfs }) => `${quotedList(lfs)} answered differently when asked again about a row.`,
  "unreadable-reply": ({ lfs }) => `${quotedList(lfs)} abstains on rows where the model's reply was unreadable.`,
  "duplicate-id": () => "Different rows have the same id.",
  "unmatched-gold": () => "Some gold labels match no single row, and are not used.",
  "broken-gold": () => "This line is broken, and is not used.",
  "assumed-relation": () => "The config doesn't say which class the listed relations are.",
  "text-among-dates": () => "A column holds dates, but has text among them.",
  "text-among-numbers": () => "A column looks like numbers, but has text among them.",
};

/** The warnings, in words for readers who may see neither the data nor the machine. */
export function shareableWarnings(problems: Problem[]): string[] {
  const warnings = problems.filter(({ severity }) => severity === "warning");
  return [...new Set(warnings.map(({ code }) => code))].flatMap((code) => {
    const alike = warnings.filter((warning) => warning.code === code);
    const more = alike.length - MOST_OF_A_KIND;
    return [
      ...alike.slice(0, MOST_OF_A_KIND).map(describeForSharing),
      ...(more > 0 ? [`And ${counted(more, "more warning")} of this kind. ${SEE_STATS} to see all.`] : []),
    ];
  });
}

function describeForSharing(problem: Problem): string {
  const { location } = problem;
  return describeProblem({ location: location && withoutOuterFolders(location), message: shareableMessage(problem) });
}

export function shareableMessage(problem: Problem): string {
  const { code, message } = problem;
  if (SHAREABLE.has(code)) return message;
  return `${WITHOUT_QUOTES[code]?.(problem) ?? `There is a warning of the kind "${code}".`} ${SEE_STATS} for details.`;
}

/** The path of a file outside the project would give away the machine's folders. */
function withoutOuterFolders({ file, line }: Location): Location {
  return { file: file.startsWith("../") || path.isAbsolute(file) ? `…/${path.basename(file)}` : file, line };
}
