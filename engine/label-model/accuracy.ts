import { clamp } from "../analysis/arithmetic.ts";
import { betaEstimate, type Estimate } from "../analysis/estimate.ts";
import { fairForEach } from "./gold-sample.ts";
import type { Doubt, Evidence, FittedLabelModel, RowGroup } from "./model.ts";
import type { VoteIndex } from "./vote-index.ts";

/** One LF's votes on some rows. */
interface Count {
  votes: number;
  /** On rows with usable gold. */
  known: number;
  right: number;
  /** On rows whose gold is hidden, since the test set has them too. */
  hidden: number;
}

/** What is known of how often one LF is right. */
interface Tally {
  all: Count;
  /** Without `dev`. */
  corpus: Count;
  /** Without picked gold. */
  sample: Count;
  /** Its votes on rows where another LF, and no mere copy, votes too. */
  sharedVotes: number;
}

/**
 * How many gold votes the model's own estimate is worth, for an LF with this many shared votes. It has a ceiling:
 * LFs can err together, and no number of rows without gold shows that.
 */
export type Worth = (sharedVotes: number) => number;

export function worthUpTo(ceiling: number): Worth {
  return (sharedVotes) => 1 / (1 / ceiling + 1 / (3 + sharedVotes));
}

/** Added to every count, so that no interval is a point. */
const START = { right: 0.45, wrong: 0.2 };
/** The lower end allows for this share of errors that all LFs make together, which a sure belief would rule out. */
const UNSEEN_ERRORS = 0.04;
const FEW_VOTES = 20;
const SELDOM = 0.2;

/**
 * `believedRight` has, for each LF, how many of its votes on rows without gold the model takes to be right. Only those
 * votes are estimated. The ones on gold rows are counted, so no figure can leave the range that gold allows.
 */
export function learnAccuracies(
  { votes, copies, goldSample }: Evidence,
  believedRight: Float64Array,
  worth: Worth,
): Pick<FittedLabelModel, "accuracies" | "doubts"> {
  const tallies = tallyVotes(votes, copies);
  const isFair = fairForEach(votes.sample, goldSample);
  const estimate = (tally: Tally, lf: number): Estimate | null => {
    const { all, sample, sharedVotes } = tally;
    if (all.known === 0 && sharedVotes === 0) return null;
    const belief = Math.min(1, believedRight[lf] / Math.max(1, all.votes - all.known));
    if (!isFair[lf] && sharedVotes === 0) return withKnownVotes(tally, { value: belief, low: 0, high: 1 });
    return withKnownVotes(tally, estimateRest(tally, isFair[lf] ? sample : noVotes(), belief, worth(sharedVotes)));
  };
  return { accuracies: tallies.map(estimate), doubts: tallies.map((tally, lf) => mainDoubt(tally, isFair[lf])) };
}

const noVotes = (): Count => ({ votes: 0, known: 0, right: 0, hidden: 0 });

function tallyVotes({ groups, lfs: counted, votedClasses }: VoteIndex, copies: number[][]): Tally[] {
  const tallies = counted.map((): Tally => ({ all: noVotes(), corpus: noVotes(), sample: noVotes(), sharedVotes: 0 }));
  const originals = [...counted.keys()];
  for (const set of copies) for (const lf of set) originals[lf] = set[0];
  for (const group of groups) {
    const { lfs, classes } = group;
    // Where every vote is for one class, LFs can't disagree, so their agreement shows nothing.
    const isShared = votedClasses > 1 && lfs.some((lf) => originals[lf] !== originals[lfs[0]]);
    for (let vote = 0; vote < lfs.length; vote++) {
      const tally = tallies[lfs[vote]];
      if (isShared) tally.sharedVotes += group.count;
      addVotes(tally.all, group, classes[vote]);
      if (group.isInCorpus) addVotes(tally.corpus, group, classes[vote]);
      if (!group.isPicked) addVotes(tally.sample, group, classes[vote]);
    }
  }
  return tallies;
}

function addVotes(to: Count, { count, gold, hasHiddenGold }: RowGroup, voted: number): void {
  to.votes += count;
  if (gold >= 0) to.known += count;
  if (gold === voted) to.right += count;
  if (hasHiddenGold) to.hidden += count;
}

/** The accuracy of the votes without gold, from a sample of the LF's votes and a belief that counts as `worth` more. */
function estimateRest({ all, corpus }: Tally, { known, right }: Count, belief: number, worth: number): Estimate {
  // Where gold covers most of an LF's votes, the model has little to add.
  const weight = worth * (1 - all.known / all.votes);
  // The finite population correction: the fewer votes are left, the further they may stray from the LF's usual.
  const left = 1 - corpus.known / Math.max(1, corpus.votes);
  const believing = (share: number): Estimate =>
    betaEstimate(
      START.right + left * (right + weight * share),
      START.wrong + left * (known - right + weight * (1 - share)),
    );
  const estimate = believing(belief);
  return belief > 1 - UNSEEN_ERRORS ? { ...estimate, low: believing(1 - UNSEEN_ERRORS).low } : estimate;
}

/**
 * The accuracy on the corpus. It stands beside a gold accuracy that counts `dev` and hidden gold too, so it keeps to
 * what `dev` leaves possible, and its interval allows for any hidden gold.
 */
function withKnownVotes({ all, corpus }: Tally, rest: Estimate): Estimate {
  const shareOf = ({ votes, known, right, hidden }: Count, ofOpen: number, ofHidden: number): number =>
    (right + ofOpen * (votes - known - hidden) + ofHidden * hidden) / votes;
  const onCorpus = (ofOpen: number, ofHidden: number): number =>
    clamp(shareOf(corpus.votes > 0 ? corpus : all, ofOpen, ofHidden), shareOf(all, 0, 0), shareOf(all, 1, 1));
  return {
    value: onCorpus(rest.value, rest.value),
    low: Math.min(onCorpus(rest.low, 0), shareOf(all, rest.low, 0)),
    high: Math.max(onCorpus(rest.high, 1), shareOf(all, rest.high, 1)),
  };
}

function mainDoubt({ all, sample, sharedVotes }: Tally, isFair: boolean): Doubt {
  if (2 * all.hidden > all.votes - all.known) return "hidden-gold";
  if (!isFair) return "unfair-gold";
  if (all.votes < FEW_VOTES) return "few-votes";
  if (sample.known > 0) return "little-gold";
  return sharedVotes < SELDOM * all.votes ? "seldom-meets" : "shared-errors";
}
