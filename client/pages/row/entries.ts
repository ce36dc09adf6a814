// Shows what each vote adds to each tag or span.
import { formatTerm, percent } from "../../../engine/core/wording.ts";
import type { ExplainedEntry, RowDetail } from "../../../server/lsp/messages.ts";
import { breakable } from "../names.ts";
import { barCell, type Child, element, lfLink } from "../page.ts";
import type { RowActions } from "./editor.ts";

const [ADDS, TAKES] = [0, 1];

export function drawEntries(
  { labelModel, explanation }: RowDetail,
  entries: ExplainedEntry[],
  noun: "tag" | "span",
  send: RowActions["send"],
): Child[] {
  const model = `Label model: ${labelModel}`;
  if (entries.length === 0) return [element("p", "quiet", model)];
  const largest = entries
    .flatMap(({ terms }) => terms)
    .reduce((most, { logOdds }) => Math.max(most, Math.abs(logOdds)), 1);
  const lines = entries.flatMap((entry) => [
    element(
      "tr",
      "total",
      Object.assign(element("th", "", ...breakable(entry.name)), { scope: "row" }),
      element("td", "quiet", standingOf(entry)),
      barCell(percent(entry.probability), -1, entry.probability),
    ),
    ...entry.terms.map(({ from, vote, logOdds }) =>
      element(
        "tr",
        "term",
        Object.assign(element("th", "", vote === undefined ? from : lfLink(from, "", send)), { scope: "row" }),
        element("td", "", ...breakable(vote ?? "")),
        barCell(formatTerm(logOdds), logOdds < 0 ? TAKES : ADDS, Math.abs(logOdds) / largest),
      ),
    ),
  ]);
  const reasons = explanation.votes.flatMap(({ lf, reason }) =>
    reason ? element("p", "quiet", `${lf}: ${reason}`) : [],
  );
  return [
    element("table", "parts entries", ...lines),
    ...reasons,
    element("p", "quiet", `Each number adds to the log odds of the ${noun} above it. ${model}`),
  ];
}

function standingOf({ isInLabel, isInGold, threshold }: ExplainedEntry): string {
  return [
    isInLabel ? "proposed" : "not proposed",
    threshold !== undefined && `threshold ${percent(threshold, 0)}`,
    isInGold !== undefined && (isInGold ? "in the gold" : "not in the gold"),
  ]
    .filter(Boolean)
    .join(" · ");
}
