// The figures and the labels where an on-demand LF has been asked about only some rows.

import type { CountedFigures } from "../analysis/figures.ts";
import type { Pattern } from "../analysis/patterns.ts";
import { counted } from "../core/wording.ts";
import type { FittedLabelModel } from "../label-model/model.ts";
import type { RowLimit } from "../sources/on-demand/row-choice.ts";
import type { LfRun } from "../sources/result.ts";

/** An LF's shares of the corpus's rows that it has been asked about. */
export interface OnRowsAsked extends Pick<CountedFigures, "coverage" | "overlap" | "conflict"> {
  rows: number;
  /** How some were chosen. Without it they are a random sample, so the shares stand for the whole corpus. */
  only?: RowLimit[];
}

/** Gives nothing for an LF that has seen all rows, or none. */
export function onRowsAsked({ answered }: LfRun, figures: CountedFigures, corpusSize: number): OnRowsAsked | undefined {
  if (!answered?.inCorpus || answered.rows === answered.of) return undefined;
  const { inCorpus: rows, only } = answered;
  const [coverage, overlap, conflict] = [figures.coverage, figures.overlap, figures.conflict].map(
    (share) => Math.round(share * corpusSize) / rows,
  );
  return { rows, only, coverage, overlap, conflict };
}

/** Follows an LF's name. */
export function describeRowsAsked({ rows, only }: OnRowsAsked): string {
  return only
    ? `has been asked about ${counted(rows, "row")} of the corpus, chosen as ${only.join(" or ")}. Its figures are for those alone, and may be far from what it would get on the rest.`
    : `has been asked about ${counted(rows, "row")} of the corpus, chosen at random. Its figures are for those.`;
}

/**
 * The `limited` LFs were asked about rows that were chosen by the others' votes. To a model of `all` LFs, they seem to
 * avoid the others, and their silence seems to say something. So that model judges only them and the rows on which
 * they vote, and all else is left to the model that was fitted `without` them.
 */
export function joinModels(all: FittedLabelModel, without: FittedLabelModel, limited: number[]): FittedLabelModel {
  const modelOf = (lfs: Pattern["lfs"]): FittedLabelModel => (lfs.some((lf) => limited.includes(lf)) ? all : without);
  return {
    summary: `${without.summary} That leaves out the LFs that were asked about chosen rows, which count only where they vote.`,
    prior: without.prior,
    accuracies: all.accuracies.map((_, lf) => modelOf([lf]).accuracies[lf]),
    uncertaintyCauses: all.uncertaintyCauses.map((_, lf) => modelOf([lf]).uncertaintyCauses[lf]),
    probabilities: (pattern) => modelOf(pattern.lfs).probabilities(pattern),
    explain: (pattern) => modelOf(pattern.lfs).explain(pattern),
    decide: (probabilities, pattern) => modelOf(pattern.lfs).decide(probabilities, pattern),
  };
}
