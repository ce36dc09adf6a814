// Warns of an LF that is right less often than the same votes would be on random rows.
import { classesAllowedBy, codeOfNoEntity } from "../../analysis/answers.ts";
import { clamp, sum, toShares } from "../../analysis/math/arithmetic.ts";
import { binomialEstimate } from "../../analysis/math/estimate.ts";
import { type Stratum, votesByClass } from "../../analysis/pattern-counts.ts";
import type { VoteLogic } from "../../analysis/vote-logic.ts";
import type { VoteColumn } from "../../analysis/votes.ts";
import { type Problem, problem } from "../../core/problem.ts";
import { changeLf } from "../../core/quick-fix.ts";
import { compareNames, counted, percent, quoted } from "../../core/wording.ts";
import { massOf } from "../../label-model/coarse/weights.ts";
import type { Task } from "../../tasks/task.ts";
import type { AdvisedLf } from "./advised.ts";

/** The class balances that give the accuracy of chance. */
interface Baseline {
  strata: Stratum[];
  /** Each class's share of the corpus and `dev`, as the label model estimates it. */
  learned: number[];
  /** Each class's share of the gold that wasn't picked. It is missing where that gold is no fair sample. */
  sampled?: number[];
}

export function baselineOf(strata: Stratum[], prior: number[], hasFairGold: boolean): Baseline {
  const [rows, sampled] = [prior.map(() => 0), prior.map(() => 0)];
  let others = 0;
  for (const { gold, count, isPicked, isInCorpus } of strata) {
    if (gold >= 0 && !isPicked) sampled[gold] += count;
    if (gold >= 0 && !isInCorpus) rows[gold] += count;
    else others += count;
  }
  return {
    strata,
    learned: toShares(rows.map((inDev, classIndex) => inDev + others * prior[classIndex])),
    sampled: hasFairGold ? toShares(sampled, 1) : undefined,
  };
}

/** An LF must be this far below chance, so that one that merely equals chance is not reported. */
const MARGIN = 0.03;
/** A learned accuracy below this share of chance is reported, however wide its interval. */
const FAR_BELOW = 0.6;
/** With gold on fewer of its votes, a learned accuracy mostly tells how the LF agrees with the others. */
const ENOUGH_GOLD = 20;

/** `isAnticorrelated` says that the LF clearly goes against the other LFs. */
export function worseThanChance(
  lf: AdvisedLf,
  lfs: AdvisedLf[],
  { strata, learned, sampled }: Baseline,
  isAnticorrelated: boolean,
  { answers, logic }: Task,
): Problem[] {
  if (lf.votes === 0) return [];
  const votes = votesByClass(lf.column, strata, codeOfNoEntity(answers));
  // This is what the LF's votes would score on random rows. An LF for a rare class needs little to beat it.
  const chanceUnder = (balance: number[]): number =>
    sum(votes.map((count, code) => count && count * massOf(balance, classesAllowedBy(answers, code)))) / sum(votes);
  const warn = (message: string): Problem[] => {
    const [from] = lf.polarity;
    const hasOpposite = learned.length === 2 && lf.polarity.length === 1;
    const quickFixes = hasOpposite ? changeLf(lf.code, { kind: "change-vote", from, to: 1 - from }) : [];
    return [problem("worse-than-chance", message, lf.location, [lf.name], quickFixes)];
  };
  const report = (finding: string, chance: number): Problem[] =>
    warn(
      `${quoted(lf.name)} is right on ${finding}; ` +
        `the same votes on random rows would get ${percent(chance, 0)}. Does it vote for the wrong class?`,
    );

  const sample = countGold(lf.column, strata, logic, ({ isPicked }) => !isPicked);
  if (sampled && sample.known > 0) {
    const { low, high } = binomialEstimate(sample.right, sample.known);
    const chance = chanceUnder(sampled);
    const rows = `gold rows${sample.known === lf.goldAccuracy?.rows ? "" : " that weren't picked"}`;
    if (high < chance - MARGIN)
      return report(
        `${percent(sample.right / sample.known, 0)} of its ${counted(sample.known, "vote")} on ${rows}`,
        chance,
      );
    if (low > chance) return [];
  }
  if (!lf.learnedAccuracy) return [];
  const [cast, { known, right }] = [sum(votes), countGold(lf.column, strata, logic, () => true)];
  // The label model may not have seen all of the gold.
  const possible = (share: number): number => clamp(share, right / cast, 1 - (known - right) / cast);
  const value = possible(lf.learnedAccuracy.value);
  // Even an accuracy that gold gives exactly may be low by luck.
  const high = Math.max(possible(lf.learnedAccuracy.high), binomialEstimate(value * cast, cast).high);
  const chance = chanceUnder(learned);
  // Votes show which side of chance an LF is on more surely than how far, so half the interval's upper arm is enough.
  const isWorse =
    (value + high) / 2 < chance - MARGIN ||
    ((isAnticorrelated || value < FAR_BELOW * chance) && value < chance - MARGIN);
  if (!isWorse) return [];
  if (known === cast) return report(`${percent(value, 0)} of its ${counted(known, "vote")} on gold rows`, chance);
  const rival = known < ENOUGH_GOLD ? mainRival(lf, lfs, strata, logic) : undefined;
  if (rival === undefined)
    return report(`about ${percent(value, 0)} of its votes, by the label model's estimate`, chance);
  return warn(
    `${quoted(lf.name)} goes against other LFs, above all ${quoted(rival)}, so either it or they are wrong there. ` +
      `The label model sides with them, and rates it below chance. Label ${known > 0 ? "more" : "some"} of its rows to settle it.`,
  );
}

/** The name of the LF that conflicts with this one on the most rows, if any does. */
function mainRival(lf: AdvisedLf, lfs: AdvisedLf[], strata: Stratum[], logic: VoteLogic): string | undefined {
  const own = new Map(Array.from(lf.column.rows, (stratum, at) => [stratum, lf.column.classes[at]]));
  const rivals = lfs.flatMap(({ name, column: { rows, classes } }) => {
    let conflicts = 0;
    for (let at = 0; at < rows.length; at++) {
      const vote = own.get(rows[at]);
      if (vote !== undefined && logic.conflict(vote, classes[at])) conflicts += strata[rows[at]].count;
    }
    return conflicts > 0 ? { name, conflicts } : [];
  });
  return rivals.sort((a, b) => b.conflicts - a.conflicts || compareNames(a.name, b.name))[0]?.name;
}

function countGold(
  { rows, classes }: VoteColumn,
  strata: Stratum[],
  logic: VoteLogic,
  counts: (stratum: Stratum) => boolean,
): { known: number; right: number } {
  let [known, right] = [0, 0];
  for (let vote = 0; vote < rows.length; vote++) {
    const stratum = strata[rows[vote]];
    if (stratum.gold < 0 || !counts(stratum)) continue;
    known += stratum.count;
    right += stratum.count * logic.rightIn(classes[vote], stratum.gold);
  }
  return { known, right };
}
