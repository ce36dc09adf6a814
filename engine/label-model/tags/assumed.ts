// The weights of a tag whose LFs are too few, or overlap too little, to show how good they are. They say what is usual:
//
//   P(tag | one vote for it) = 0.75,    rows that have the tag and no vote ≈ half of those that have a vote
//
// and each further vote moves the log-odds by a fixed step.
import { logit } from "../../analysis/math/arithmetic.ts";
import { countStance, FOR, rowsIn, stanceOf, type TagGroup } from "./votes.ts";
import type { TagWeights } from "./weights.ts";

/** People write an LF because it is usually right. */
const RIGHT_WHEN_ALONE = 0.75;
const MISSED_PER_VOTED_ROW = 0.45;
/** However little its LFs find, a tag is taken to be missed on this share of the rows, divided by the tags plus 1. */
const MISSED_ANYWAY = 0.2;
/** Silence is evidence against a tag, so the probability without a vote stays under this. */
const MOST_WITHOUT_A_VOTE = 0.2;
/** A vote against is mostly written as an exception to the votes for, so it outweighs one of them. */
const STEPS = { further: 1.2, against: -2.8, omitted: -0.7 };

export function assumeWeights(groups: TagGroup[], tagCount: number): TagWeights {
  const voted = rowsIn(groups.filter(({ votes }) => countStance(votes, FOR) > 0)) / Math.max(1, rowsIn(groups));
  const missed = MISSED_PER_VOTED_ROW * voted + MISSED_ANYWAY / (tagCount + 1);
  const offset = logit(1 / ((1 - voted) / missed + 1 / MOST_WITHOUT_A_VOTE));
  return {
    offset,
    weigh(votes) {
      const inFavour = countStance(votes, FOR);
      const lift = logit(RIGHT_WHEN_ALONE) - offset + STEPS.further * (inFavour - 1);
      const byStance = [lift / inFavour, STEPS.against, inFavour > 0 ? STEPS.omitted : 0];
      return votes.map((vote) => byStance[stanceOf(vote)]);
    },
  };
}
