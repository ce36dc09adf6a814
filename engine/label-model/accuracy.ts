// Learned accuracy: the share of an LF's votes that are right, with a 90% interval.
//
// Votes on gold rows are counted. For the rest, accuracy ~ Beta(right + w·p, wrong + w·(1 − p)), where right and wrong
// count a fair sample of gold, p is the label model's estimate, and w is how many votes that counts as.

import { clamp } from "../analysis/math/arithmetic.ts";
import { betaEstimate, type Estimate } from "../analysis/math/estimate.ts";
import { isFairForEachLf } from "./gold-sample.ts";
import type { Evidence, LearnedAccuracies, UncertaintyCause } from "./model.ts";
import type { RowGroup, VoteIndex } from "./vote-index.ts";

/** One LF's votes on some rows. */
interface VoteCount {
  votes: number;
  /** How many are on rows with usable gold, and how many of those are right. */
  known: number;
  right: number;
  /** How many are on rows whose gold is hidden, because the test set has them too. */
  hidden: number;
}

/** One LF's votes on all rows, on those outside `dev`, and on those without picked gold. */
export interface LfRecord {
  all: VoteCount;
  corpus: VoteCount;
  unpicked: VoteCount;
  /** How many are on rows where another LF votes too, not counting its copies. */
  sharedVotes: number;
}

/**
 * How many gold votes the model's own estimate counts as, for an LF with this many shared votes. There is a ceiling,
 * because LFs can err together and no number of rows without gold can show it.
 */
export type PseudoVotes = (sharedVotes: number) => number;

export function pseudoVotesUpTo(ceiling: number): PseudoVotes {
  return (sharedVotes) => 1 / (1 / ceiling + 1 / (3 + sharedVotes));
}

/** The Beta prior. It keeps an interval from shrinking to a point. */
const PRIOR = { right: 0.45, wrong: 0.2 };
/** The interval's lower end allows for this share of errors that all LFs make together, however sure the model is. */
const UNSEEN_ERRORS = 0.04;
const FEW_VOTES = 20;
const SELDOM = 0.2;

/**
 * `expectedRight` gives, for each LF, how many of its votes on rows without gold the model expects to be right. Votes
 * on gold rows are counted instead, so no figure can leave the range that gold allows.
 */
export function learnAccuracies(
  { votes, copies, goldSample }: Evidence,
  expectedRight: Float64Array,
  pseudoVotes: PseudoVotes,
): LearnedAccuracies {
  const isFair = isFairForEachLf(votes.withoutPicked, goldSample);
  return estimateAccuracies(countVotes(votes, copies), expectedRight, pseudoVotes, (lf) => isFair[lf]);
}

/** `isFair` says whether an LF's unpicked gold is a fair sample of its votes. */
export function estimateAccuracies(
  records: LfRecord[],
  expectedRight: Float64Array,
  pseudoVotes: PseudoVotes,
  isFair: (lf: number) => boolean,
): LearnedAccuracies {
  const estimate = (record: LfRecord, lf: number): Estimate | null => {
    const { all, unpicked, sharedVotes } = record;
    if (all.known === 0 && sharedVotes === 0) return null;
    const byModel = Math.min(1, expectedRight[lf] / Math.max(1, all.votes - all.known));
    if (!isFair(lf) && sharedVotes === 0) return withKnownVotes(record, { value: byModel, low: 0, high: 1 });
    return withKnownVotes(
      record,
      estimateRest(record, isFair(lf) ? unpicked : noVotes(), byModel, pseudoVotes(sharedVotes)),
    );
  };
  return {
    accuracies: records.map(estimate),
    uncertaintyCauses: records.map((record, lf) => mainUncertainty(record, isFair(lf))),
  };
}

const noVotes = (): VoteCount => ({ votes: 0, known: 0, right: 0, hidden: 0 });

export function noRecord(): LfRecord {
  return { all: noVotes(), corpus: noVotes(), unpicked: noVotes(), sharedVotes: 0 };
}

function countVotes({ groups, lfs: counted, votedClasses }: VoteIndex, copies: number[][]): LfRecord[] {
  const records = counted.map(noRecord);
  const originals = [...counted.keys()];
  for (const set of copies) for (const lf of set) originals[lf] = set[0];
  for (const group of groups) {
    const { lfs, classes, count, gold, hasHiddenGold } = group;
    const wrong = { votes: count, known: gold >= 0 ? count : 0, right: 0, hidden: hasHiddenGold ? count : 0 };
    const right = { ...wrong, right: count };
    // Where every vote is for one class, LFs can't disagree, so their agreement shows nothing.
    const isShared = votedClasses > 1 && lfs.some((lf) => originals[lf] !== originals[lfs[0]]);
    for (let vote = 0; vote < lfs.length; vote++) {
      const record = records[lfs[vote]];
      if (isShared) record.sharedVotes += count;
      addVotes(record, gold === classes[vote] ? right : wrong, group);
    }
  }
  return records;
}

export function addVotes(record: LfRecord, added: VoteCount, rows: Pick<RowGroup, "isInCorpus" | "isPicked">): void {
  addTo(record.all, added);
  if (rows.isInCorpus) addTo(record.corpus, added);
  if (!rows.isPicked) addTo(record.unpicked, added);
}

function addTo(total: VoteCount, { votes, known, right, hidden }: VoteCount): void {
  total.votes += votes;
  total.known += known;
  total.right += right;
  total.hidden += hidden;
}

/** The accuracy of the votes without gold, from a sample of the LF's votes and the model's estimate. */
function estimateRest(
  { all, corpus }: LfRecord,
  { known, right }: VoteCount,
  byModel: number,
  pseudoVotes: number,
): Estimate {
  // Where gold covers most of an LF's votes, the model has little to add.
  const weight = pseudoVotes * (1 - all.known / all.votes);
  // The finite population correction: the fewer votes are left, the further they may stray from the LF's true rate.
  const left = 1 - corpus.known / Math.max(1, corpus.votes);
  const estimateGiven = (share: number): Estimate =>
    betaEstimate(
      PRIOR.right + left * (right + weight * share),
      PRIOR.wrong + left * (known - right + weight * (1 - share)),
    );
  const estimate = estimateGiven(byModel);
  return byModel > 1 - UNSEEN_ERRORS ? { ...estimate, low: estimateGiven(1 - UNSEEN_ERRORS).low } : estimate;
}

/**
 * Combines the counted and the estimated votes into the accuracy on the corpus. Users see it beside a gold accuracy
 * that includes `dev` and hidden gold. So it stays in the range that `dev` allows, and its interval covers any hidden
 * gold.
 */
function withKnownVotes({ all, corpus }: LfRecord, rest: Estimate): Estimate {
  const shareOf = ({ votes, known, right, hidden }: VoteCount, ofUnlabelled: number, ofHidden: number): number =>
    (right + ofUnlabelled * (votes - known - hidden) + ofHidden * hidden) / votes;
  const onCorpus = (ofUnlabelled: number, ofHidden: number): number =>
    clamp(shareOf(corpus.votes > 0 ? corpus : all, ofUnlabelled, ofHidden), shareOf(all, 0, 0), shareOf(all, 1, 1));
  return {
    value: onCorpus(rest.value, rest.value),
    low: Math.min(onCorpus(rest.low, 0), shareOf(all, rest.low, 0)),
    high: Math.max(onCorpus(rest.high, 1), shareOf(all, rest.high, 1)),
  };
}

function mainUncertainty({ all, unpicked, sharedVotes }: LfRecord, isFair: boolean): UncertaintyCause {
  if (2 * all.hidden > all.votes - all.known) return "hidden-gold";
  if (!isFair) return "unfair-gold";
  if (all.votes < FEW_VOTES) return "few-votes";
  if (unpicked.known > 0) return "little-gold";
  return sharedVotes < SELDOM * all.votes ? "low-overlap" : "shared-errors";
}
