// Learned accuracy where a vote is no single class: a set of classes, or a list of tags or spans.
import type { Stratum } from "../analysis/pattern-counts.ts";
import { addVotes, estimateAccuracies, type LfRecord, noRecord, type PseudoVotes } from "./accuracy.ts";
import type { LearnedAccuracies } from "./model.ts";

/** What one LF claims on each row of a stratum. */
interface Claims {
  count: number;
  /** How many are right: by the stratum's usable gold or, without that, as the model expects. */
  right: number;
  /** How many another LF speaks to, and could have contradicted. */
  shared: number;
}

/** Gathers LFs' claims, and gives the share that is right as `accuracy.ts` does for plain votes. */
export class ClaimAccuracies {
  private readonly records: LfRecord[];
  private readonly expectedRight: Float64Array;

  constructor(lfCount: number) {
    this.records = Array.from({ length: lfCount }, noRecord);
    this.expectedRight = new Float64Array(lfCount);
  }

  add(lf: number, { count: rows, gold, usableGold, isPicked, isInCorpus, isInTest }: Stratum, claims: Claims): void {
    const isKnown = usableGold >= 0;
    const votes = rows * claims.count;
    const counted = {
      votes,
      known: isKnown ? votes : 0,
      right: isKnown ? rows * claims.right : 0,
      hidden: isInTest && gold >= 0 ? votes : 0,
    };
    addVotes(this.records[lf], counted, { isInCorpus, isPicked: isPicked && isKnown });
    this.records[lf].sharedVotes += rows * claims.shared;
    if (!isKnown) this.expectedRight[lf] += rows * claims.right;
  }

  estimate(pseudoVotes: PseudoVotes): LearnedAccuracies {
    return estimateAccuracies(this.records, this.expectedRight, pseudoVotes, () => true);
  }
}
