import type { Estimate } from "../analysis/estimate.ts";
import type { Pattern } from "../analysis/patterns.ts";

/** Rows with the same votes and the same gold. */
export interface RowGroup extends Pattern {
  /** The class, or -1 without gold. */
  gold: number;
}

/** All that a label model may learn from. LFs and groups come in a canonical order. */
export interface Evidence {
  groups: RowGroup[];
  lfCount: number;
  classCount: number;
}

export interface FittedLabelModel {
  /** The probabilities of a row on which no LF votes. */
  prior: number[];
  /** For each LF; null where nothing speaks to it. */
  accuracies: (Estimate | null)[];
  /** For each LF, what its vote adds to its class's log-odds. */
  weights: number[];
  probabilities(pattern: Pattern): Float64Array;
}

export interface LabelModel {
  fit(evidence: Evidence): FittedLabelModel;
}
