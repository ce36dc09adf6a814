// Each LF's learned accuracy, in all and on each tag. A vote for a tag and a vote against it are each one claim.
import type { PseudoVotes } from "../accuracy.ts";
import { ClaimAccuracies } from "../claim-accuracy.ts";
import type { FittedLabelModel } from "../model.ts";
import { FOR, lfOf, OMITTED, stanceOf, type TagGroup } from "./votes.ts";

export interface JudgedTag {
  groups: TagGroup[];
  threshold: number;
  pseudoVotes: PseudoVotes;
  /** The probability of the tag where this vote is cast on these rows, and whether any other source speaks to it. */
  judge(group: TagGroup): { probabilityAt(vote: number): number; isShared: boolean };
}

type TagAccuracies = Pick<FittedLabelModel, "accuracies" | "uncertaintyCauses" | "byClass">;

export function learnTagAccuracies(tags: JudgedTag[], lfCount: number, pseudoVotes: PseudoVotes): TagAccuracies {
  const inAll = new ClaimAccuracies(lfCount);
  const byClass = tags.map((tag) => {
    const onTag = new ClaimAccuracies(lfCount);
    for (const group of tag.groups) {
      const claims = group.votes.filter((vote) => stanceOf(vote) !== OMITTED);
      if (claims.length === 0) continue;
      const { probabilityAt, isShared } = tag.judge(group);
      for (const vote of claims) {
        const hasTag = group.usableGold >= 0 ? group.usableGold : probabilityAt(vote);
        const claim = { count: 1, right: stanceOf(vote) === FOR ? hasTag : 1 - hasTag, shared: Number(isShared) };
        for (const each of [inAll, onTag]) each.add(lfOf(vote), group, claim);
      }
    }
    return { accuracies: onTag.estimate(tag.pseudoVotes).accuracies, threshold: tag.threshold };
  });
  return { ...inAll.estimate(pseudoVotes), byClass };
}
