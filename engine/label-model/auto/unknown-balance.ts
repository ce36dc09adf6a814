// A class gets most votes where it is common, but also where more rules were written for it, and votes can't tell
// which. The labels rest on a guess between the two, and the intervals of the learned accuracies allow for both.
import { evenShares, toShares } from "../../analysis/math/arithmetic.ts";
import { type Estimate, widenToCover } from "../../analysis/math/estimate.ts";
import type { LogLinearModel } from "../log-linear.ts";
import type { Evidence, FittedLabelModel } from "../model.ts";
import { rowsVotedFor } from "./balance.ts";

/** A class dominates where it takes this share of the rows with votes. */
const DOMINANT = 0.7;
/** A fair sample of this many gold rows shows the balance well enough. */
const ENOUGH_GOLD = 30;
/** Where an interval grows by more than this, the unknown balance is its main cause of uncertainty. */
const NOTABLY_WIDER = 0.05;

/**
 * Where a class dominates the votes and nothing else shows the balance, these are the model with even classes, and with
 * classes that are as uneven as the votes, or more so.
 */
export function withOtherBalances(
  { votes, classBalance, goldSample }: Evidence,
  model: LogLinearModel,
): LogLinearModel[] {
  if (classBalance || votes.votedClasses < 2) return [];
  if (goldSample === "fair" && votes.withoutPicked.goldRows >= ENOUGH_GOLD) return [];
  const voted = toShares(rowsVotedFor(votes), 1);
  if (voted.every((share) => share < DOMINANT)) return [];
  // Wrong votes for a rare class make it seem less rare than it is, so the votes' lean comes on top of the model's.
  const uneven = toShares(voted.map((share, index) => share * model.balance[index]));
  return [uneven, evenShares(votes.classCount)].map((balance) => ({
    ...model,
    balance,
    offsets: model.offsets.map((offset, index) => offset + Math.log(balance[index] / model.balance[index])),
  }));
}

/** Widens the intervals of `fitted` to cover those of `other`. */
export function coveringIntervalsOf(fitted: FittedLabelModel, other: FittedLabelModel): FittedLabelModel {
  const accuracies = fitted.accuracies.map((own, lf) => {
    const second = other.accuracies[lf];
    return own && second && widenToCover(own, second);
  });
  const widthOf = (estimate: Estimate | null): number => (estimate ? estimate.high - estimate.low : 0);
  const hasGrown = (lf: number): boolean => widthOf(accuracies[lf]) > widthOf(fitted.accuracies[lf]) + NOTABLY_WIDER;
  return {
    ...fitted,
    accuracies,
    uncertaintyCauses: fitted.uncertaintyCauses.map((cause, lf) => (hasGrown(lf) ? "unknown-balance" : cause)),
  };
}
