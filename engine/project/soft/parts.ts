// What goes into a label model with soft votes and what comes out, for classes and for tags alike.
import type { PatternTable } from "../../analysis/patterns.ts";
import type { FittedLabelModel, RowLabelModel } from "../../label-model/model.ts";

export interface RowFacts {
  /** Each row's stratum. */
  strata: Uint32Array;
  idKeys: Float64Array;
  usableGold: Int32Array;
}

/** The model of rows, and the parts of the model of patterns that it replaces. */
export interface SoftParts extends Pick<FittedLabelModel, "prior" | "accuracies" | "uncertaintyCauses" | "byClass"> {
  softModel: RowLabelModel;
}

/** The same patterns, by row in place of by stratum. */
export function ofRows({ patterns, ofRow }: PatternTable, strata: Uint32Array): PatternTable {
  return { patterns, ofRow: strata.map((at) => ofRow[at]) };
}
