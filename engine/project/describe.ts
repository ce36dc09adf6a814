// The words for figures and results that the editor and the command line share.
import type { Estimate } from "../analysis/estimate.ts";
import { counted, formatCount, percent } from "../wording.ts";
import type { Written } from "./export.ts";
import type { RunSummary } from "./runs.ts";
import type { LfFigures } from "./snapshot.ts";

export function describeEstimate({ value, low, high }: Estimate): string {
  return `${percent(value, 0)} (${Math.round(100 * low)}–${Math.round(100 * high)})`;
}

export function describeGold({ value, rows }: NonNullable<LfFigures["goldAccuracy"]>): string {
  // One wrong vote in a thousand must not read as perfect.
  return `${percent(value < 1 ? Math.min(value, 0.99) : 1, 0)} of ${formatCount(rows)}`;
}

/** The text of an LF's lens. */
export function describeFigures({
  state,
  coverage,
  conflict,
  learnedAccuracy,
  goldAccuracy,
  errors,
}: LfFigures): string {
  if (state === "running") return "running…";
  if (state === "stopped") return "stopped, so it has no figures";
  return [
    `coverage ${percent(coverage)}`,
    `conflict ${percent(conflict)}`,
    `accuracy ${learnedAccuracy ? describeEstimate(learnedAccuracy) : "unknown"}`,
    goldAccuracy && `gold ${describeGold(goldAccuracy)}`,
    errors > 0 && `fails on ${counted(errors, "row")}`,
    state === "stale" && "stale",
  ]
    .filter(Boolean)
    .join(" · ");
}

export function describeRun({ model, trainedOn, goldRows, alsoInTest, test, positive }: RunSummary): string[] {
  const gold = goldRows > 0 ? `${formatCount(goldRows)} with gold` : "from votes alone";
  return [
    `Trained the label model and a ${model} end model on ${counted(trainedOn, "row")} (${gold}).`,
    test
      ? `On ${counted(test.rows, "test row")}: accuracy ${percent(test.accuracy)}, ${positive ? `F1 of ${positive}` : "mean F1"} ${percent(test.f1)}.`
      : 'It has no score, since the project has no test set: name a file of gold rows with "test" in lflens.json.',
    ...(alsoInTest > 0 ? [`Left out ${counted(alsoInTest, "row")} whose content is also in the test set.`] : []),
  ];
}

export function describeWritten({ file, rows, labelled }: Written, what: "a label" | "a vote"): string {
  return `Wrote ${counted(rows, "row")}, ${formatCount(labelled)} with ${what}, to ${file}.`;
}
