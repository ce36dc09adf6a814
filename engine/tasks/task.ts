// A task says what a label is: one class, a list of tags, or a list of spans. It gives each vote and each label a
// number, so that figures, lists of rows and an edit's effect are worked out in the same way for every task.
import type { AnswerColumn, AnswerSpace } from "../analysis/answers.ts";
import type { Lists } from "../analysis/lists/lists.ts";
import type { Span } from "../analysis/lists/spans.ts";
import type { Scores } from "../analysis/scores.ts";
import type { VoteLogic } from "../analysis/vote-logic.ts";
import type { VoteColumn } from "../analysis/votes.ts";
import type { Row } from "../core/row.ts";
import type { Cell } from "../data/table.ts";

/** The keys of lflens.json that describe the labels. */
export interface TaskSettings {
  classes: string[];
  classGroups?: Record<string, string[]>;
  classValues?: Record<string, string>;
  positive?: string;
  classBalance?: Record<string, number>;
}

/** A row's label, its probabilities, and where they come from. */
export interface RowLabel {
  /** A class's index, or the number of a list. It is null without evidence, and on a tie between classes. */
  label: number | null;
  source: "gold" | "votes" | "model" | null;
  /** One for each class or tag or, in a span project, for each of `candidates`. */
  probabilities: ArrayLike<number>;
  /** The spans that were weighed, in order. The label's are among them. */
  candidates?: Span[];
}

export type OutputFormat = "csv" | "jsonl";

export interface Task {
  classes: string[];
  /** The class whose F1 is the main score of a single-label project. */
  positive?: number;
  /** The share of the rows that have each class, where the user has declared it. */
  classBalance?: number[];
  answers: AnswerSpace;
  /** Set where labels and votes are lists. A list of tags holds ascending codes, and one of spans is `listOfSpans`. */
  lists?: Lists;
  logic: VoteLogic;

  /**
   * Reads a row's gold, and gives `NONE` for a cell that says nothing. Throws an InputError that says what is wrong
   * with the cell; the caller adds the file and line.
   */
  readLabel(cell: Cell | undefined, row: Row): number;
  /** The same for a cell of a vote column. */
  readVote(cell: Cell | undefined, row: Row): number;
  /** Whether a cell of a vote column has a vote from each of several sources. Undefined where it could be either. */
  holdsSeveralVotes(cell: Cell): boolean | undefined;
  /** Turns an LF's answers into one vote for each row. The same answers give the same object. */
  votesOf(answers: AnswerColumn): VoteColumn;

  /** A vote or a label in words, as in `spam`, `bread, not cake` or `Drug "aspirin"`. */
  describe(code: number, row?: Row): string;
  /** The distinct classes in a label. */
  classesOf(label: number): number[];
  /** The label with all certainty, as gold gives it. */
  certain(label: number): Pick<RowLabel, "probabilities" | "candidates">;
  /** How far a label is from being another, from 0 on a tie to 1. For a list, its entry nearest to even odds counts. */
  marginOf(label: RowLabel): number;
  /** The label's probability or, for a list, that of its least certain decision. It is 0 without a label. */
  confidenceOf(label: RowLabel): number;

  /** Compares labels with their gold. With `counts`, each entry stands for that many rows. */
  score(labels: (number | null)[], gold: number[], counts?: number[]): Scores;

  /** The key under which gold.jsonl and the written lines have a label. */
  labelKey: "label" | "labels" | "spans";
  /** A label as gold.jsonl holds it, which `readLabel` can read. */
  cellOf(label: number, row: Row): Cell;
  /** A vote as a vote column may hold it. */
  cellOfVote(vote: number, row: Row): Cell;
  /** The columns that `label` and `predict` write after a row's id. */
  outputColumns(format: OutputFormat): string[];
  outputCells(label: RowLabel, format: OutputFormat, row: Row): unknown[];
}
