import { clamp, sum } from "../../analysis/arithmetic.ts";
import { Belief } from "../belief.ts";
import type { Scorer } from "../scorer.ts";
import type { VoteIndex } from "../vote-index.ts";

const MOST_ROUNDS = 30;
const SETTLED = 0.005;
const LARGEST_SHIFT = 3;

/**
 * Shifts the classes' offsets until the rows with votes fit a known balance. They can't hold more of a class than the
 * corpus does, nor so little that the rows without votes couldn't hold the rest.
 */
export function honourBalance(votes: VoteIndex, scorer: Scorer, balance: number[]): Scorer {
  const covered = votes.groups.filter(({ lfs }) => lfs.length > 0);
  const uncovered = votes.rows - sum(covered.map(({ count }) => count));
  let shifts = balance.map(() => 0);
  let shifted = { ...scorer, balance };
  for (let round = 0; round < votes.rounds(MOST_ROUNDS, 4); round++) {
    const belief = new Belief(shifted.offsets);
    for (const group of covered) {
      belief.consider(shifted, group);
      belief.keep(group.count);
    }
    const steps = belief.rowsByClass().map((believed, classIndex) => {
      const rows = balance[classIndex] * votes.rows;
      // The balance is of all such data; this corpus may be off by sampling error.
      const slack = 2 * Math.sqrt(rows * (1 - balance[classIndex]));
      return Math.log((1 + clamp(believed, rows - slack - uncovered, rows + slack)) / (1 + believed));
    });
    if (steps.every((step) => Math.abs(step) < SETTLED)) break;
    shifts = shifts.map((shift, classIndex) => clamp(shift + steps[classIndex], -LARGEST_SHIFT, LARGEST_SHIFT));
    shifted = { ...shifted, offsets: scorer.offsets.map((offset, classIndex) => offset + shifts[classIndex]) };
  }
  return shifted;
}
