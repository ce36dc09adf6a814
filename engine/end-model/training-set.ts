import type { AnswerShape } from "../analysis/answers.ts";
import type { Span } from "../analysis/lists/spans.ts";
import type { Input } from "./learner.ts";
import type { EndModelSettings } from "./settings.ts";

/** The label of one row. */
export interface Target {
  /** The label model's probabilities, or else 1 for the gold class. */
  probabilities: ArrayLike<number>;
  /** The most probable class. It is null on a tie, and for a list. */
  label: number | null;
  /** The label where that is a list of tags or spans, as in `Prediction`. */
  list?: number[];
  candidates?: Span[];
  /** Gold that was picked for its votes or its class is a biased sample, so no model is scored on it. */
  source: "votes" | "gold" | "picked-gold";
}

export const isGold = ({ source }: { source: Target["source"] | "silence" | null }): boolean =>
  source === "gold" || source === "picked-gold";

/** All that an end model may learn from. It holds nothing of the test set, and its rows come in a canonical order. */
export interface TrainingSet {
  /** By default, a row has one class. */
  shape?: AnswerShape;
  classCount: number;
  positive?: number;
  /** The class balance that the user has declared. */
  classBalance?: number[];
  /** The class balance that the label model has estimated. */
  prior: number[];
  /** Set where that is only a guess from how often rules vote for each class. */
  isPriorGuessed?: boolean;
  settings: EndModelSettings;
  inputs: Input[];
  /** Each row's label, or null where it has neither a vote nor gold. */
  targets: (Target | null)[];
  /** Set where the weak labels are a model's predictions, which a closer copy of that model would always fit better. */
  hasPredictedLabels?: boolean;
  /** The rows of each bag, where votes and gold are about whole bags. */
  bags?: number[][];
  /** Where these rows are a sample, how many rows it was drawn from. The sample's random part comes first. */
  drawnFrom?: { rows: number; labelled: number; gold: number };
  /** `settings.views`, as keys of the inputs. */
  views?: string[][];
}

/** Something that was tried, for the run's report. */
export interface Trial {
  /** Sentences that say what was tried, how it scored, and why it was kept or not. */
  finding: string;
  isKept: boolean;
}
