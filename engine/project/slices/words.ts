// A slice's figures and scores in words.
import { counted, excerpt, formatCount, percent, withInterval } from "../../core/wording.ts";
import { describeGoldRows } from "../describe.ts";
import type { Figures } from "../fit.ts";
import type { TestReport } from "../runs/run-report.ts";
import { type SliceFigures, type SliceGold, sliceFigures } from "./figures.ts";

/** As in `312 rows (6.2%) · LF coverage 71.0% · F1 83.0% (70–91) on 41 gold rows`. */
export function describeSlice({ state, rows, share, coverage, gold, picked, errors }: SliceFigures): string {
  if (state === "running") return "running…";
  if (state === "stopped") return "broken, so it has no figures";
  return [
    rows > 0 ? `${counted(rows, "row")} (${share < 0.001 ? "under 0.1%" : percent(share)})` : "no rows",
    coverage !== null && `LF coverage ${percent(coverage)}`,
    gold && describeSliceGold(gold, picked),
    errors > 0 && `fails on ${counted(errors, "row")}`,
    state === "stale" && "stale",
  ]
    .filter(Boolean)
    .join(" · ");
}

/** A line for each slice of a project. */
export function describeSlices(figures: Figures): string[] {
  return sliceFigures(figures).map((slice) => `Slice ${excerpt(slice.name, 40)}: ${describeSlice(slice)}`);
}

function describeSliceGold({ rows, labelled, measure, score }: SliceGold, picked: number): string {
  const unlabelled = labelled < rows ? `, ${formatCount(rows - labelled)} unlabelled` : "";
  return `${measure} ${withInterval(score)} on ${describeGoldRows(rows, picked)}${unlabelled}`;
}

/** A sentence for each slice, with the end model's score on its test rows. */
export function describeSliceScores({ slices = [], measure }: TestReport): string[] {
  return slices.map(({ name, rows, endModel, accuracy, caveat }) => {
    const score = endModel ? `${measure} ${withInterval(endModel)}` : accuracy && `accuracy ${withInterval(accuracy)}`;
    const scored = score ? `${score} on ${counted(rows ?? 0, "test row")}` : "no score";
    return `Slice ${excerpt(name, 40)}: ${scored}${caveat ? `; ${caveat}` : ""}.`;
  });
}
