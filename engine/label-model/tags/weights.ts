// Each tag's model is a sum:
//
//   logit P(tag | votes) = offset + Σ over the votes of what each adds
import { clamp, logit, sum } from "../../analysis/math/arithmetic.ts";
import { shiftToTotal } from "../../analysis/math/logistic-correction.ts";
import { AGAINST, countStance, FOR, rowsIn, stanceOf, type TagGroup } from "./votes.ts";

export interface TagWeights {
  /** The log-odds on a row without a vote on the tag. */
  offset: number;
  /** What each of a row's votes adds. */
  weigh(votes: number[]): number[];
}

export function logOddsOf({ offset, weigh }: TagWeights, votes: number[]): number {
  return votes.length === 0 ? offset : offset + sum(weigh(votes));
}

/** Stands for infinite log-odds, which JSON can't hold. */
const CERTAIN = 40;

/** Majority vote: the probability is the share of the votes that are for the tag, and 0 without any. */
export const majorityWeights: TagWeights = {
  offset: -CERTAIN,
  weigh(votes) {
    const [inFavour, against] = [countStance(votes, FOR), countStance(votes, AGAINST)];
    if (inFavour === 0) return votes.map(() => 0);
    const byStance = [(2 * CERTAIN) / inFavour, (logit(inFavour / (inFavour + against)) - CERTAIN) / against, 0];
    return votes.map((vote) => byStance[stanceOf(vote)]);
  },
};

/** Shifts the offset so that the tag is expected on this share of the rows, as far as gold allows that. */
export function withShare(weights: TagWeights, groups: TagGroup[], share = Number.NaN): TagWeights {
  const open = groups.filter(({ usableGold }) => usableGold < 0);
  if (Number.isNaN(share) || open.length === 0) return weights;
  const left = share * rowsIn(groups) - rowsIn(groups.filter(({ usableGold }) => usableGold === 1));
  // Where gold has more of the tag than the whole corpus should, the declared share is wrong.
  if (left <= 0) return weights;
  const shift = shiftToTotal(
    open.map(({ votes }) => logOddsOf(weights, votes)),
    clamp(left, 0, rowsIn(open) - 0.5),
    open.map(({ count }) => count),
  );
  return { ...weights, offset: weights.offset + shift };
}
