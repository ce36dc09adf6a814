// What the label models of tags and of spans learn from.
import type { AnswerSpace } from "../analysis/answers.ts";
import type { Lists } from "../analysis/lists/lists.ts";
import type { Stratum } from "../analysis/pattern-counts.ts";
import type { PatternTable } from "../analysis/patterns.ts";
import type { VoteLogic } from "../analysis/vote-logic.ts";
import type { LabelModelName } from "./index.ts";
import type { Declared } from "./model.ts";

/** Each vote of a pattern, and each stratum's gold, is the number of a list. Models may read only `usableGold`. */
export interface ListEvidence extends Declared {
  /** The value of `labelModel` in lflens.json. */
  name: LabelModelName;
  answers: AnswerSpace;
  lists: Lists;
  logic: VoteLogic;
  /** Its rows are the strata, whose order means nothing. LFs and patterns come in a canonical order. */
  table: PatternTable;
  strata: Stratum[];
  lfCount: number;
  /** The LFs that have been asked about only some rows, so that their silence says nothing. */
  partlyAsked: number[];
}
