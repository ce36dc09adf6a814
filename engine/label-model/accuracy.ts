import { betaEstimate, type Estimate } from "../analysis/estimate.ts";
import { fairForEach } from "./gold-sample.ts";
import type { Doubt, Evidence, FittedLabelModel } from "./model.ts";
import type { VoteIndex } from "./vote-index.ts";

/** What is known of how often one LF is right. */
interface Tally {
  votes: number;
  /** On gold rows that are not picked. */
  goldVotes: number;
  goldRight: number;
  pickedVotes: number;
  pickedRight: number;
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

/** `believedRight` has, for each LF, how many of its votes on rows without gold the model takes to be right. */
export function learnAccuracies(
  { votes, copies, goldSample }: Evidence,
  believedRight: Float64Array,
  worth: Worth,
): Pick<FittedLabelModel, "accuracies" | "doubts"> {
  const tallies = tallyVotes(votes, copies);
  const isFair = fairForEach(votes.unpicked, goldSample);
  const estimate = (tally: Tally, lf: number): Estimate | null => {
    const { votes: cast, goldVotes, pickedVotes, pickedRight, sharedVotes } = tally;
    if (goldVotes + pickedVotes === 0 && sharedVotes === 0) return null;
    const belief = (believedRight[lf] + pickedRight) / Math.max(1, cast - goldVotes);
    if (isFair[lf]) return fromSample(tally, belief, worth(sharedVotes));
    if (sharedVotes === 0 || goldVotes === cast) return fromParts(tally, { value: belief, low: 0, high: 1 });
    const byModel = fromSample({ ...tally, goldVotes: 0, goldRight: 0 }, belief, worth(sharedVotes));
    // Rows that were picked for their truth leave the rest unlike what the model believes, so the two don't add up.
    return goldSample === "by-votes" ? fromParts(tally, byModel) : byModel;
  };
  return {
    accuracies: tallies.map(estimate),
    doubts: tallies.map((tally, lf) => (isFair[lf] ? mainDoubt(tally) : "unfair-gold")),
  };
}

function tallyVotes({ groups, lfs: counted, votedClasses }: VoteIndex, copies: number[][]): Tally[] {
  const tallies = counted.map(
    ({ votes }): Tally => ({ votes, goldVotes: 0, goldRight: 0, pickedVotes: 0, pickedRight: 0, sharedVotes: 0 }),
  );
  const originals = [...counted.keys()];
  for (const set of copies) for (const lf of set) originals[lf] = set[0];
  for (const { lfs, classes, count, gold, isPicked } of groups) {
    // Where every vote is for one class, LFs can't disagree, so their agreement shows nothing.
    const isShared = votedClasses > 1 && lfs.some((lf) => originals[lf] !== originals[lfs[0]]);
    for (let vote = 0; vote < lfs.length; vote++) {
      const tally = tallies[lfs[vote]];
      if (isShared) tally.sharedVotes += count;
      if (gold >= 0) tally[isPicked ? "pickedVotes" : "goldVotes"] += count;
      if (gold === classes[vote]) tally[isPicked ? "pickedRight" : "goldRight"] += count;
    }
  }
  return tallies;
}

/** Gold votes are a sample of the LF's, and the model's belief counts as `worth` more. */
function fromSample({ votes, goldVotes, goldRight }: Tally, belief: number, worth: number): Estimate {
  // Where gold covers most of an LF's votes, the model has little to add.
  const weight = (worth * (votes - goldVotes)) / votes;
  const believing = (share: number): Estimate =>
    betaEstimate(START.right + goldRight + weight * share, START.wrong + goldVotes - goldRight + weight * (1 - share));
  const estimate = believing(belief);
  return belief > 1 - UNSEEN_ERRORS ? { ...estimate, low: believing(1 - UNSEEN_ERRORS).low } : estimate;
}

/** Gold speaks for its own rows only, and `rest` for the others. */
function fromParts({ votes, goldVotes, goldRight }: Tally, rest: Estimate): Estimate {
  const overall = (share: number): number => (goldRight + share * (votes - goldVotes)) / votes;
  return { value: overall(rest.value), low: overall(rest.low), high: overall(rest.high) };
}

function mainDoubt({ votes, goldVotes, sharedVotes }: Tally): Doubt {
  if (votes < FEW_VOTES) return "few-votes";
  if (goldVotes > 0) return "little-gold";
  return sharedVotes < SELDOM * votes ? "seldom-meets" : "shared-errors";
}
