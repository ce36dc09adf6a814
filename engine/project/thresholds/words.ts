// The advice on a threshold as plain text.
import { ROUNDING } from "../../analysis/meaning/likeness.ts";
import { counted, excerpt, formatCount, quoted, quotedList } from "../../core/wording.ts";
import type { NearRow, ThresholdAdvice } from "./advice.ts";

/** A line for each row, and one between them for the threshold. */
export function listNearRows({ likeness: { column, phrases, threshold }, above, below }: ThresholdAdvice): string[] {
  // Rounding up would show a row that fails as one that reaches the threshold.
  const line = ({ similarity, text, gold }: NearRow): string =>
    `${(Math.floor((similarity + ROUNDING) * 1000) / 1000).toFixed(3)}  ${text}${gold === null ? "" : `  (gold: ${excerpt(gold)})`}`;
  return [
    ...(above.length > 0 ? above.map(line) : ["no row is above"]),
    `───── ${excerpt(column, 40)} is like ${quotedList(phrases, 2)} at least ${threshold} ─────`,
    ...(below.length > 0 ? below.map(line) : ["no row is below"]),
  ];
}

/** What the offered threshold would change, and the labels that speak for it. */
export function describeOffer({ likeness, offer }: ThresholdAdvice): string | undefined {
  if (!offer) return undefined;
  const { threshold, changed, gold, others, className } = offer;
  const change =
    threshold < likeness.threshold ? `take in ${counted(changed, "more row")}` : `leave out ${counted(changed, "row")}`;
  const evidence = [
    gold.rows > 0 && `gold on ${formatCount(gold.agree)} of ${formatCount(gold.rows)}`,
    others.rows > 0 && `the other sources' label on ${formatCount(others.agree)} of ${formatCount(others.rows)}`,
  ].filter(Boolean);
  return `A threshold of ${threshold} would ${change}. Among those with a label, ${quoted(className)} is ${evidence.join(", and ")}.`;
}
