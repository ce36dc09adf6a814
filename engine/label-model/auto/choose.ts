import { sum } from "../../analysis/arithmetic.ts";
import { canFitConfusions } from "../dawid-skene.ts";
import { testIndependence } from "../structure/independence.ts";
import type { Skills } from "../structure/skills.ts";
import type { VoteIndex } from "../vote-index.ts";

export interface Choice {
  /** How far the LFs can be taken to err independently: fully, by half, or not at all. */
  independence: 1 | 0.5 | 0;
  /** Whether the votes had the chance to contradict that. */
  isTested?: boolean;
  /** Completes "…, since". */
  reason: string;
}

/** In a panel this large, a few members that err together can't outvote the rest. */
const CROWD = 15;
/** Of the votes, the share that must have company on their row; of each source's, the number. */
const COMPANY = { inACrowd: 0.5, share: 0.25, votesEach: 15 };

export function choose(votes: VoteIndex, skills: Skills): Choice {
  if (votes.votedClasses < 2) return { independence: 0, reason: "no two votes disagree" };
  const verdict = testIndependence(skills);
  const { isPanel } = votes;
  if (verdict === "holds" && (isPanel || canFitConfusions(votes)))
    return { independence: 1, isTested: true, reason: "the LFs agree just as they would if they erred independently" };
  if (verdict === "holds")
    return { independence: 0, reason: "there are too many classes or votes for confusion matrices" };
  const cause =
    verdict === "untested" ? "the LFs meet too seldom to show whether they err together" : "some LFs err together";
  if (!isPanel || verdict === "broken") return { independence: 0, reason: cause };

  const votesAmong = (fewest: number): number =>
    sum(votes.groups.map(({ lfs, count }) => (lfs.length >= fewest ? lfs.length * count : 0)));
  const [all, inPairs, inThrees] = [1, 2, 3].map(votesAmong);
  const sources = votes.lfs.filter((tally) => tally.votes > 0).length;
  if (sources >= CROWD && inThrees >= COMPANY.inACrowd * all)
    return { independence: 1, isTested: true, reason: "many sources pick among all classes, as a crowd does" };
  if (verdict === "untested" && inThrees >= COMPANY.share * all && inPairs >= COMPANY.votesEach * sources)
    return { independence: 1, reason: "the sources pick among all classes, and nothing shows that they err together" };
  return inPairs >= COMPANY.share * all
    ? { independence: 0.5, reason: `the sources pick among all classes, but ${cause}` }
    : { independence: 0, reason: cause };
}
