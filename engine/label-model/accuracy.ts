import { betaEstimate, type Estimate } from "../analysis/estimate.ts";
import type { Doubt, FittedLabelModel } from "./model.ts";
import type { VoteIndex } from "./vote-index.ts";

/** What is known of how often one LF is right. */
interface Tally {
  votes: number;
  goldVotes: number;
  goldRight: number;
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
const FEW_VOTES = 20;
const SELDOM = 0.2;

/** `believedRight` has, for each LF, how many of its votes on rows without gold the model takes to be right. */
export function learnAccuracies(
  votes: VoteIndex,
  copies: number[][],
  believedRight: Float64Array,
  worth: Worth,
): Pick<FittedLabelModel, "accuracies" | "doubts"> {
  const tallies = tallyVotes(votes, copies);
  return {
    accuracies: tallies.map((tally, lf) => estimate(tally, believedRight[lf], worth(tally.sharedVotes))),
    doubts: tallies.map(mainDoubt),
  };
}

function tallyVotes({ groups, lfs: counted, votedClasses }: VoteIndex, copies: number[][]): Tally[] {
  const tallies = counted.map(({ votes }): Tally => ({ votes, goldVotes: 0, goldRight: 0, sharedVotes: 0 }));
  const originals = [...counted.keys()];
  for (const set of copies) for (const lf of set) originals[lf] = set[0];
  for (const { lfs, classes, count, gold } of groups) {
    // Where every vote is for one class, LFs can't disagree, so their agreement shows nothing.
    const isShared = votedClasses > 1 && lfs.some((lf) => originals[lf] !== originals[lfs[0]]);
    for (let vote = 0; vote < lfs.length; vote++) {
      const tally = tallies[lfs[vote]];
      if (isShared) tally.sharedVotes += count;
      if (gold >= 0) tally.goldVotes += count;
      if (gold === classes[vote]) tally.goldRight += count;
    }
  }
  return tallies;
}

function estimate(
  { votes, goldVotes, goldRight, sharedVotes }: Tally,
  believedRight: number,
  worth: number,
): Estimate | null {
  if (goldVotes === 0 && sharedVotes === 0) return null;
  const unseen = votes - goldVotes;
  // Where gold covers most of an LF's votes, the model has little to add.
  const weight = (worth * unseen) / votes;
  const right = goldRight + (unseen > 0 ? (weight * believedRight) / unseen : 0);
  const wrong = goldVotes + weight - right;
  return betaEstimate(right + START.right, wrong + START.wrong);
}

function mainDoubt({ votes, goldVotes, sharedVotes }: Tally): Doubt {
  if (votes < FEW_VOTES) return "few-votes";
  if (goldVotes > 0) return "little-gold";
  return sharedVotes < SELDOM * votes ? "seldom-meets" : "shared-errors";
}
