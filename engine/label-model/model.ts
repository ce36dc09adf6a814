// The interface of a label model: the evidence that goes in, and the fitted model that comes out.

import type { Span } from "../analysis/lists/spans.ts";
import type { Estimate } from "../analysis/math/estimate.ts";
import type { Pattern } from "../analysis/patterns.ts";
import type { SoftVotes } from "../analysis/soft-votes.ts";
import type { Dependency } from "../core/dependency.ts";
import type { GoldSampling } from "./gold-sample.ts";
import type { AgreementModel } from "./structure/agreement.ts";
import type { VoteIndex } from "./vote-index.ts";

/** What the user has said of the LFs and the classes. */
export interface Declared {
  dependencies: Dependency[];
  /** Pairs of LFs whose code has something in common, which makes a dependency likelier. The lower LF is first. */
  candidates?: [number, number][];
  classBalance?: number[];
  positive?: number;
}

/** The votes, and what is known of the gold among them. LFs and groups come in a canonical order. */
export interface GoldEvidence {
  votes: VoteIndex;
  /** How the gold seems to have been sampled, leaving aside gold that is marked as picked. */
  goldSample: GoldSampling;
}

/** All that a label model may learn from. A declared `classBalance` that gold contradicts has been taken out. */
export interface Evidence extends Declared, GoldEvidence {
  /** Sets of LFs that repeat each other. */
  copies: number[][];
  /** How pairs of LFs agree, leaving out copies and declared dependencies. */
  agreement: AgreementModel;
  /** Set where gold or the votes contradict the declared class balance. */
  balanceMismatch?: BalanceMismatch;
}

/** A class whose declared share is plainly wrong. */
export interface BalanceMismatch {
  /** What shows it: the sheer number of gold rows, gold as a random sample, or the votes. */
  source: "count" | "sample" | "votes";
  classIndex: number;
  declared: number;
  /** The nearest share that the count allows, the class's share of the sample, or the share that the votes give it. */
  found: number;
}

/** What most widens the interval of a learned accuracy. */
export type UncertaintyCause =
  "few-votes" | "low-overlap" | "shared-errors" | "little-gold" | "unfair-gold" | "hidden-gold" | "unknown-balance";

/**
 * A row's logits, split by where they come from. They add up to the whole. Each array has one for each class or, for
 * lists, the log-odds of each tag or candidate span.
 */
export interface LogitParts {
  prior: Float64Array;
  /** What each vote of the pattern adds. */
  contributions: Float64Array[];
  /** What belongs to no single vote: abstentions, dependencies and corrections. */
  other: Float64Array;
  /** What the row's picture changes, where it has a say. */
  picture?: Float64Array;
}

export interface LearnedAccuracies {
  /** Each LF's learned accuracy. It is null where no row of the LF has gold or another vote. */
  accuracies: (Estimate | null)[];
  uncertaintyCauses: UncertaintyCause[];
}

export interface LearnedOfClass {
  /** Each LF's learned accuracy on this class alone. */
  accuracies: (Estimate | null)[];
  /** The probability above which a row gets the tag. */
  threshold?: number;
}

export interface FittedLabelModel extends LearnedAccuracies {
  /** Tells the user what was fitted, and why. */
  summary: string;
  /** The probabilities of a row on which no LF votes. */
  prior: number[];
  /** Set where that rests on nothing but how often rules vote for each class. */
  isPriorGuessed?: boolean;
  /** One for each class or tag, or for each of `candidates`. */
  probabilities(pattern: Pattern): Float64Array;
  /** In a span project, the spans that these votes make possible, in order. */
  candidates?(pattern: Pattern): Span[];
  /** For lists: what the model has learned of each class. */
  byClass?: LearnedOfClass[];
  explain(pattern: Pattern): LogitParts;
  /** The label to give a row with these votes and probabilities, or null on a tie between classes. */
  decide(probabilities: Float64Array, pattern: Pattern): number | null;
}

/** A model that has soft votes, which differ from row to row, labels rows and not patterns. */
export interface RowLabelModel {
  /** `softVotes` may be a later version of the source's. */
  probabilities(row: number, softVotes?: SoftVotes): Float64Array;
  label(row: number): number | null;
  /** Every row's label, or `NONE`. */
  labels(): ArrayLike<number>;
  /** `pattern` is the row's votes, with the source's among them. */
  explain(row: number, pattern: Pattern): LogitParts;
  /** Where pictures have a say: the label that the votes alone would give the row, if its picture overrules that. */
  overruled?(row: number): number | undefined;
}

export interface LabelModel {
  fit(evidence: Evidence): FittedLabelModel;
}
