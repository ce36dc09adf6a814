// What a comparison of new rows with the corpus gives. `drift --json` prints it, and docs/drift.md promises its shape.

export const FIGURE_KINDS = ["lf", "class", "prediction", "unknown-words", "word", "length", "column"] as const;
export type FigureKind = (typeof FIGURE_KINDS)[number];

/** The share of rows that have one trait, in the corpus and in the new rows. */
export interface DriftFigure {
  kind: FigureKind;
  /** The LF, class, word or column. It is null for a figure of all LFs, of rows without a class, or of the text. */
  name: string | null;
  /** The rows that are counted, as in `with a vote from "reply"`. */
  trait: string;
  corpus: number;
  input: number;
  /** For a prediction: the share among the test rows, which the end model has not learned from. */
  test?: number;
  /** Cohen's h. It is positive where the share has risen. */
  effect: number;
  /** The p-value, adjusted for all the tests that were made. */
  p: number;
}

export interface MovedFigure extends DriftFigure {
  /** A few new rows that have the trait if its share has risen, and lack it if its share has fallen. */
  rows: { id: string; content: string }[];
}

export interface NotCompared {
  kind: FigureKind;
  /** The LF or the column. It is null where no figure of this kind was compared. */
  name: string | null;
  /** One or more whole sentences. */
  reason: string;
}

export interface RowsCompared {
  rows: number;
  /** Fewer than `rows` where a random sample was drawn. */
  compared: number;
  /** How many of those are left once copies, and the rows of a document or a bag, count as one. */
  distinct: number;
}

export interface UnknownWords {
  /** The mean share of a row's words that no other corpus row has, its own copies apart. */
  corpus: number;
  input: number;
  /** The unknown words that the most new rows have. */
  commonest: string[];
}

export interface Drift {
  drifted: boolean;
  corpus: RowsCompared;
  input: RowsCompared;
  falseAlarmRate: number;
  leastEffect: number;
  /** In the order of their kinds, and then with the largest effect first. */
  moved: MovedFigure[];
  /** The figures that didn't move, but for those of single words. */
  steady: DriftFigure[];
  /** Null where the rows have no text. */
  unknownWords: UnknownWords | null;
  notCompared: NotCompared[];
  warnings: string[];
}
