import { betaEstimate, type Estimate } from "../analysis/estimate.ts";
import type { Evidence } from "./model.ts";

/** What is known of how often one LF is right. */
export interface Tally {
  /** The classes it votes for. */
  classes: Set<number>;
  votes: number;
  goldVotes: number;
  goldRight: number;
  /** Its votes on rows without gold where another LF votes too. */
  sharedVotes: number;
}

/** People write an LF because it is usually right: before any evidence, as if right on 2.25 of 3 votes. */
const PRIOR = { right: 2.25, wrong: 0.75 };

/**
 * The most gold rows that agreement with other LFs can be worth. LFs err together, and the rows where they meet are
 * not a fair sample, so more rows don't remove the doubt. Agreement says more of a source that picks among classes.
 */
const WORTH = { oneClass: 5, severalClasses: 40 };

export function tallyVotes({ groups, lfCount }: Evidence): Tally[] {
  const tallies = Array.from(
    { length: lfCount },
    (): Tally => ({ classes: new Set(), votes: 0, goldVotes: 0, goldRight: 0, sharedVotes: 0 }),
  );
  for (const { lfs, classes, count, gold } of groups)
    for (let vote = 0; vote < lfs.length; vote++) {
      const tally = tallies[lfs[vote]];
      tally.classes.add(classes[vote]);
      tally.votes += count;
      if (gold >= 0) tally.goldVotes += count;
      else if (lfs.length > 1) tally.sharedVotes += count;
      if (gold === classes[vote]) tally.goldRight += count;
    }
  // Where every vote is for one class, LFs can't disagree, so their agreement shows nothing.
  const voted = new Set(tallies.flatMap(({ classes }) => [...classes]));
  return voted.size > 1 ? tallies : tallies.map((tally) => ({ ...tally, sharedVotes: 0 }));
}

/** Pseudo-counts of right and wrong votes, given how many of the shared votes are believed right. */
export function countRightAndWrong(tally: Tally, sharedRight: number, worth: number): [number, number] {
  const discount = tally.sharedVotes === 0 ? 0 : 1 / (1 + tally.sharedVotes / worth);
  return [
    PRIOR.right + tally.goldRight + discount * sharedRight,
    PRIOR.wrong + tally.goldVotes - tally.goldRight + discount * (tally.sharedVotes - sharedRight),
  ];
}

function worthOfAgreement(tally: Tally): number {
  return tally.classes.size > 1 ? WORTH.severalClasses : WORTH.oneClass;
}

export function estimateAccuracy(tally: Tally, sharedRight: number): Estimate | null {
  if (tally.goldVotes === 0 && tally.sharedVotes === 0) return null;
  return betaEstimate(...countRightAndWrong(tally, sharedRight, worthOfAgreement(tally)));
}
