import { betaEstimate } from "../analysis/estimate.ts";
import { type Problem, problem } from "../problem.ts";
import { percent, quoted } from "../wording.ts";
import type { AdvisedLf } from "./advised.ts";

/** The share of rows of each class: as the label model believes, and among the gold rows. */
export interface Balances {
  learned: number[];
  gold: number[];
}

/** So that an LF that is only as good as chance is not called worse. */
const MARGIN = 0.03;
/** A learned accuracy below this share of chance is reported, however wide its interval. */
const FAR_BELOW = 0.6;

export function worseThanChance(lf: AdvisedLf, balances: Balances): Problem[] {
  if (lf.votes === 0) return [];
  // What its votes would score on rows drawn at random. An LF for a rare class needs little to beat that.
  const chanceUnder = (balance: number[]): number =>
    lf.column.classes.reduce((total, classIndex) => total + balance[classIndex], 0) / lf.column.classes.length;
  const report = (share: number, evidence: string, chance: number): Problem[] => {
    const message =
      `${quoted(lf.name)} is right on about ${percent(share, 0)} of its votes, ${evidence}; ` +
      `the same votes on random rows would get ${percent(chance, 0)}. Does it vote for the wrong class?`;
    return [problem("worse-than-chance", message, lf.location, [lf.name])];
  };

  if (lf.goldAccuracy) {
    const { value, rows } = lf.goldAccuracy;
    const { low, high } = betaEstimate(value * rows + 0.5, (1 - value) * rows + 0.5);
    const chance = chanceUnder(balances.gold);
    if (high < chance - MARGIN) return report(value, "by gold", chance);
    if (low > chance) return [];
  }
  if (!lf.learnedAccuracy) return [];
  const { value, high } = lf.learnedAccuracy;
  const chance = chanceUnder(balances.learned);
  // The votes show which side of chance an LF is on more surely than how far, so half of the interval's arm is enough.
  const isWorse = (value + high) / 2 < chance - MARGIN || (value < FAR_BELOW * chance && value < chance - 2 * MARGIN);
  return isWorse ? report(value, "by the label model's estimate", chance) : [];
}
