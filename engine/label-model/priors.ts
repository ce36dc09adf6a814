// The priors that keep the independent and dependent models from putting every row in one class.
// docs/label-models/independent.md has the reasoning.
import { logit, sum, toShares } from "../analysis/arithmetic.ts";
import { fairForEach } from "./gold-sample.ts";
import type { Evidence } from "./model.ts";
import { estimatePrecisions } from "./structure/precisions.ts";
import type { VoteIndex } from "./vote-index.ts";

export type PriorEvidence = Pick<Evidence, "votes" | "goldSample" | "classBalance">;

/** What the fit may not change, since the likelihood is highest where all rows have one class. */
export interface Priors {
  /** For each LF. It is missing for those that pick among all classes, whose accuracy is learned. */
  accuracies: (number | undefined)[];
  /** For each stance of a one-class LF, its log likelihood ratio. */
  weights: number[];
  /** The declared balance, or else the learned one with the rows of one-class LFs held at the prior balance. */
  balanceFrom(learned: number[]): number[];
}

/** An LF doesn't count as voting for a class that has under this part of its usual share of the votes. */
const TOKEN_SHARE = 0.2;
/** How many gold votes a precision from conflicts is worth. */
const PRECISION_WORTH = 10;
const ROWS_ADDED_TO_EACH_CLASS = 5;

export function smoothedBalance(rowsByClass: Float64Array): number[] {
  return toShares(rowsByClass, ROWS_ADDED_TO_EACH_CLASS);
}

export function priorsFor({ votes, goldSample, classBalance }: PriorEvidence): Priors {
  const isOneClass = findOneClassLfs(votes);
  const balance =
    classBalance ??
    smoothedBalance(goldSample === "fair" ? votes.sample.goldByClass : new Float64Array(votes.classCount));
  const precisions = isOneClass.includes(true) ? precisionsOf({ votes, goldSample }, balance) : [];
  const rowsWith = (isCounted: (lf: number) => boolean): number =>
    sum(votes.groups.map(({ lfs, gold, count }) => (gold < 0 && lfs.some(isCounted) ? count : 0)));
  const held = rowsWith((lf) => isOneClass[lf]) / Math.max(1, rowsWith(() => true) + votes.goldRows);
  return {
    accuracies: votes.lfs.map(({ stances, votes: cast }, lf) =>
      isOneClass[lf]
        ? sum([...stances.values()].map((stance) => precisions[stance] * votes.stances[stance].votes)) / cast
        : undefined,
    ),
    weights: precisions.map((precision, stance) => logit(precision) - logit(balance[votes.stances[stance].classIndex])),
    balanceFrom: (learned) => classBalance ?? learned.map((share, index) => share + held * (balance[index] - share)),
  };
}

/** These vote for one class, or for a few of many, apart from a token share of their votes. */
function findOneClassLfs(votes: VoteIndex): boolean[] {
  const usual = toShares(votes.votesFor);
  return votes.lfs.map(({ stances, votes: cast }, lf) => {
    const picked = [...stances].filter(
      ([classIndex, stance]) => votes.stances[stance].votes >= TOKEN_SHARE * usual[classIndex] * cast,
    );
    return cast > 0 && !votes.picksAmongAll(lf, picked.length);
  });
}

/** For each stance: from its conflicts, and from gold where that is a fair sample of its LF's rows. */
function precisionsOf({ votes, goldSample }: PriorEvidence, balance: number[]): number[] {
  const isFair = fairForEach(votes.sample, goldSample);
  const [known, right] = [new Float64Array(votes.stances.length), new Float64Array(votes.stances.length)];
  for (const [group, { gold, isPicked, count }] of votes.groups.entries()) {
    if (gold < 0 || isPicked) continue;
    for (const stance of votes.stancesIn[group]) {
      const { lf, classIndex } = votes.stances[stance];
      if (isFair[lf]) known[stance] += count;
      if (isFair[lf] && classIndex === gold) right[stance] += count;
    }
  }
  return estimatePrecisions(votes, balance).map(
    (precision, stance) => (right[stance] + PRECISION_WORTH * precision) / (known[stance] + PRECISION_WORTH),
  );
}
