// How far an LF agrees with a source of soft votes q, as an estimate of its accuracy if q were calibrated.

import { clamp, mean, sum } from "../../analysis/math/arithmetic.ts";
import type { SoftVotes } from "../../analysis/soft-votes.ts";
import { NONE, type VoteColumn } from "../../analysis/votes.ts";
import type { Agreement } from "./accuracy.ts";

/** The share of a judge's rows, those that q is surest of, on which it is compared. */
const SUREST = 1 / 3;
const LEAST_SHARPNESS = 1e-3;

/**
 * A rule reads the same words as the source, so its accuracy is about the mean of q for its votes. A judge, such as a
 * person or an LLM, knows more. Even if it is always right, that mean is only the mean of Σ q², so for accuracy a:
 *
 *   mean of q − chance = (a − chance) · sharpness,  where  sharpness = (mean of Σ q² − chance) / (1 − chance)
 */
export function agreementOf(
  { rows, classes }: VoteColumn,
  softVotes: SoftVotes,
  isJudge: boolean,
): Pick<Agreement, "share" | "votes"> {
  const compared = [...rows.keys()].filter((vote) => softVotes.voteOn(rows[vote]) !== NONE);
  const shareOf = (vote: number): number => softVotes.shareOf(rows[vote], classes[vote]);
  if (!isJudge) return { share: mean(compared.map(shareOf)), votes: compared.length };

  const chance = 1 / softVotes.classCount;
  const votes = compared.map((vote) => ({ share: shareOf(vote), squares: squaresOf(softVotes, rows[vote]) }));
  votes.sort((a, b) => b.squares - a.squares || b.share - a.share);
  const surest = votes.slice(0, Math.ceil(SUREST * votes.length));
  const sharpness = Math.max(LEAST_SHARPNESS, (mean(surest.map(({ squares }) => squares)) - chance) / (1 - chance));
  const aboveChance = mean(surest.map(({ share }) => share)) - chance;
  return { share: clamp(chance + aboveChance / sharpness, 0, 1), votes: surest.length * sharpness };
}

function squaresOf(softVotes: SoftVotes, row: number): number {
  const { shares, width, classCount } = softVotes;
  const named = sum(shares.subarray(row * width, (row + 1) * width).map((share) => share ** 2));
  return named + (classCount - width) * softVotes.shareOfUnnamed(row) ** 2;
}
