// Fits each tag's weights, in these steps:
// 1. Count related LFs once (voters.ts).
// 2. Assume the usual weights (assumed.ts), and learn better ones where the votes overlap enough (learned.ts).
// 3. Correct them by gold (gold.ts).
// 4. Shift them to fit a declared share of the rows (weights.ts).
import { NONE } from "../../analysis/votes.ts";
import type { LabelModelName } from "../index.ts";
import type { ListEvidence } from "../list-evidence.ts";
import { assumeWeights } from "./assumed.ts";
import { areCorrections, correctByGold } from "./gold.ts";
import { canLearn, learnWeights } from "./learned.ts";
import { findCopies, Voters } from "./voters.ts";
import { FOR, lfOf, stanceOf, type TagGroup, type TagSpace } from "./votes.ts";
import { majorityWeights, type TagWeights, withShare } from "./weights.ts";

/** Where a tag's weights come from. A crowd's are learned too, and its voters are taken to err independently. */
export type Basis = "majority" | "assumed" | "learned" | "crowd";

export interface FittedTag {
  basis: Basis;
  voters: Voters;
  /** They weigh the voters' votes, and not the LFs'. */
  weights: TagWeights;
}

const ANCHORS = { learned: 0.7, crowd: 0 };
/** How far gold may correct the weights. EM has used the gold already, so learned weights need less. */
const FREEDOM: Record<Basis, number> = { majority: 0, assumed: 1, learned: 0.7, crowd: 0.3 };
/** Votes are like a crowd's where taggers cast this share of those for the tag. */
const CROWD_SHARE = 0.75;
/** All tags' fits together are held to about this many steps, so that they keep up with typing. */
const WORK = 4e6;

const JOINS_RELATED_LFS: LabelModelName[] = ["auto", "dependent"];

export function fitEachTag(
  byTag: TagGroup[][],
  { name, dependencies, classBalance, partlyAsked }: ListEvidence,
  { tagCount, taggers }: TagSpace,
): { tags: FittedTag[]; ignoresGold: boolean } {
  if (name === "majority") {
    const tag: FittedTag = { basis: "majority", voters: new Voters(), weights: majorityWeights };
    return { tags: byTag.map(() => tag), ignoresGold: false };
  }
  const ignoresGold = areCorrections(byTag);
  const uncorrected = byTag.map((ofLfs, tag) => {
    const voters = JOINS_RELATED_LFS.includes(name) ? new Voters(findCopies(ofLfs), dependencies) : new Voters();
    const groups = ofLfs.map((group) => ({
      ...group,
      votes: voters.merge(group.votes),
      usableGold: ignoresGold ? NONE : group.usableGold,
    }));
    const basis = !canLearn(groups)
      ? "assumed"
      : name === "dawid-skene" || isCrowd(groups, taggers)
        ? "crowd"
        : "learned";
    let weights = withShare(assumeWeights(groups, tagCount), groups, classBalance?.[tag]);
    if (basis !== "assumed") {
      const options = { anchor: ANCHORS[basis], partlyAsked: new Set(partlyAsked), work: WORK / tagCount };
      weights = withShare(learnWeights(groups, weights, options), groups, classBalance?.[tag]);
    }
    return { basis, voters, groups, weights, freedom: FREEDOM[basis] } as const;
  });
  const corrected = correctByGold(uncorrected);
  const tags = uncorrected.map(({ basis, voters, groups }, tag) => ({
    basis,
    voters,
    weights: withShare(corrected[tag], groups, classBalance?.[tag]),
  }));
  return { tags, ignoresGold };
}

function isCrowd(groups: TagGroup[], taggers: ReadonlySet<number>): boolean {
  let [all, byTaggers] = [0, 0];
  for (const { votes, count } of groups)
    for (const vote of votes) {
      if (stanceOf(vote) !== FOR) continue;
      all += count;
      if (taggers.has(lfOf(vote))) byTaggers += count;
    }
  return byTaggers >= CROWD_SHARE * all;
}
