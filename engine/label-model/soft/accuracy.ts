// Learns LFs' accuracies from a source with soft votes, which gives a second opinion on every vote.
//
// An LF's agreement is the mean probability that the source gives to the LF's votes. A source with skill s knows a
// row's class with probability s, and otherwise guesses, so for an LF of accuracy a:
//
//   agreement ≈ s · a + (1 − s) · chance,  with an error that grows as s falls
//
// The priors of the accuracies come from the votes alone, and s is shared. So where the source disagrees with one LF of
// many, that LF is blamed. Where it disagrees with most of them, the source is, and their accuracies hardly move.

import { clamp, sum, toShares } from "../../analysis/math/arithmetic.ts";
import type { Estimate } from "../../analysis/math/estimate.ts";
import { softmax } from "../../analysis/math/probability.ts";

export interface Agreement {
  /** The agreement, and the number of votes that it is a mean of. */
  share: number;
  votes: number;
  /** The accuracy that the votes alone suggest, if they do. */
  prior: Estimate | null;
  /** The range that gold leaves for the accuracy. */
  bounds: [number, number];
}

const SKILLS = [0.05, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.98];
/**
 * Class names mostly say what the classes are, but now and then they say nothing. The source does best on the rows
 * that rules cover, since those have telling words.
 */
export const SKILL_PRIORS = {
  besideRules: [0.05, 0.04, 0.04, 0.05, 0.07, 0.1, 0.2, 0.45],
  onAnyRow: [0.03, 0.04, 0.08, 0.15, 0.2, 0.2, 0.15, 0.15],
};
/** Most rules that people keep are right more often than not. */
const USUAL_ACCURACY: Estimate = { value: 0.75, low: 0.3, high: 1 };
/** The error of an agreement, on the scale of arcsin √x, which is the same at every x. Its tails are Student's. */
const ERROR = { withSkill: 0.15, addedWithout: 0.45, ofOneVote: 0.35, degreesOfFreedom: 8 };
/** The share of the prior that is spread evenly, since votes alone can miss that an LF is plain wrong. */
const ANY_ACCURACY = 0.2;
const GRID_POINTS = 50;
const WIDTH_OF_90_PERCENT = 3.29;

/** `goldShares` are the probabilities that the source gave to gold labels that it had not seen. */
export function weighAgreements(
  agreements: Agreement[],
  goldShares: number[],
  chance: number,
  skillPrior: number[],
): { skill: number; accuracies: Estimate[] } {
  const grids = agreements.map((agreement) => gridOf(agreement, chance));
  const skills = softmax(
    Float64Array.from(SKILLS, (skill, at) => {
      const ofGold = sum(goldShares.map((share) => Math.log(skill * share + (1 - skill) * chance)));
      return Math.log(skillPrior[at]) + ofGold + sum(grids.map(({ totals }) => Math.log(totals[at])));
    }),
  );
  const accuracies = grids.map(({ points, bySkill, totals }) =>
    estimateOf(
      points,
      points.map((_, point) => sum(skills.map((share, at) => (share * bySkill[at][point]) / totals[at]))),
    ),
  );
  return { skill: sum(skills.map((share, at) => share * SKILLS[at])), accuracies };
}

/** The prior times the likelihood, for each skill and for accuracies spread over all that the prior allows. */
function gridOf(
  { share, votes, prior, bounds }: Agreement,
  chance: number,
): { points: number[]; bySkill: number[][]; totals: number[] } {
  const { value, low, high } = prior ?? USUAL_ACCURACY;
  const [from, to] = [low - (high - low), high + (high - low)].map((end) => clamp(end, ...bounds));
  const points = Array.from({ length: GRID_POINTS }, (_, at) => from + ((at + 0.5) * (to - from)) / GRID_POINTS);
  // These are the parameters of the Beta distribution with the prior's mean and width.
  const count = Math.max(1, (value * (1 - value)) / ((high - low) / WIDTH_OF_90_PERCENT) ** 2 - 1);
  const [right, wrong] = [value * count, (1 - value) * count];
  const density = softmax(
    Float64Array.from(points, (point) =>
      from === to ? 0 : (right - 1) * Math.log(point) + (wrong - 1) * Math.log(1 - point),
    ),
  ).map((share) => (1 - ANY_ACCURACY) * share + ANY_ACCURACY / GRID_POINTS);
  const bySkill = SKILLS.map((skill) => {
    const error = Math.hypot(ERROR.withSkill + ERROR.addedWithout * (1 - skill), ERROR.ofOneVote / Math.sqrt(votes));
    return points.map((point, at) => {
      const distance = (arcsine(share) - arcsine(skill * point + (1 - skill) * chance)) / error;
      return (
        (density[at] / error) * (1 + distance ** 2 / ERROR.degreesOfFreedom) ** -((ERROR.degreesOfFreedom + 1) / 2)
      );
    });
  });
  return { points, bySkill, totals: bySkill.map(sum) };
}

function arcsine(share: number): number {
  return Math.asin(Math.sqrt(Math.min(1, share)));
}

function estimateOf(points: number[], weights: number[]): Estimate {
  const shares = toShares(weights);
  const halfStep = (points[1] - points[0]) / 2;
  const quantile = (level: number): number => {
    let [at, below] = [0, 0];
    while (at < shares.length - 1 && below + shares[at] < level) below += shares[at++];
    return points[at];
  };
  const [low, high] = [quantile(0.05) - halfStep, quantile(0.95) + halfStep].map((end) => clamp(end, 0, 1));
  return { value: clamp(sum(points.map((point, at) => point * shares[at])), low, high), low, high };
}
