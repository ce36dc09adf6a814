import type { AnswerSpace } from "../../analysis/answers.ts";
import type { CountedFigures } from "../../analysis/figures.ts";
import type { Estimate } from "../../analysis/math/estimate.ts";
import type { ClassScores } from "../../analysis/scores.ts";
import type { ConflictMap } from "../explorer/conflicts.ts";
import type { OnRowsAsked } from "../rows-asked.ts";

/** All that a report shows. It holds no rows, so the page can't give any away. */
export interface ReportContent {
  /** The name of the project's folder. */
  project: string;
  /** The day on which the report is written, such as 2026-03-31. */
  date: string;
  rows: number;
  coverage: number;
  conflict: number;
  classes: string[];
  answers: AnswerSpace;
  labelModel: { name: string; summary: string };
  /** The labels' score in words, or null if there is no gold. */
  labelScore: string | null;
  warnings: string[];
  /** The LFs are in the order of their code. */
  lfs: ReportedLf[];
  conflicts: ConflictMap;
  spread: Spread;
  /** The confusion matrix is empty if there is no gold. */
  confusion: Confusion[];
  /** Tags and spans have these in place of a confusion matrix, if there is gold. */
  classScores?: ClassScores[];
}

export interface ReportedLf extends CountedFigures {
  name: string;
  /** Set for an on-demand LF that has answered only some rows. Its shares are then of those. */
  onRowsAsked?: OnRowsAsked;
  learnedAccuracy: Estimate | null;
  /** The two accuracies, as the lens words them. */
  inWords: { learned: string; gold: string };
}

/** The label model's probabilities on the corpus's rows that have a vote. With lists, each tag or span counts. */
export interface Spread {
  /** The class whose probability it is, or null for each row's most probable class. */
  of: number | null;
  /** A histogram: the number of rows in each of some equal bins from 0 to 1. A bin includes its lower end. */
  bins: number[];
}

/** The gold rows of one class that get one label from their votes. */
export interface Confusion {
  gold: number;
  label: number | null;
  rows: number;
}
