// A coarse vote says that a row's class is in a set S. It multiplies the odds of S by its LF's factor, and leaves the
// classes within S, and those outside it, in the same proportions:
//
//   P(class | all votes) ∝ P(class | plain votes) · exp(Σ over the coarse votes whose set has the class of weight[LF])
//
// On rows of which nothing else is known, an LF is then right with the probability σ(weight + logit P(S)). EM sets each
// weight so that this matches how often the LF is right by gold and by the other votes. Of the other coarse votes, only
// those count that confirm or contradict it. Rules such as "an animal" and "not a cat" fire together by design, and
// would otherwise seem to speak against each other.
import { clamp, logit, sigmoid } from "../../analysis/math/arithmetic.ts";
import { NONE } from "../../analysis/votes.ts";

/** Rows that have the same votes and the same usable gold. */
export interface CoarseGroup {
  count: number;
  gold: number;
  votes: CoarseVote[];
  /** Each class's probability by the plain votes alone. */
  plain: Float64Array;
}

export interface CoarseVote {
  lf: number;
  classes: number[];
}

/** People write an LF because it is usually right. So each starts with these odds, which count as this many rows. */
const PRIOR = { weight: Math.log(9), rows: 5 };
const ROUNDS = 30;
const LARGEST_WEIGHT = 7;
const NEARLY = 1e-4;

/** Multiplies the probabilities by the coarse votes' factors, in place. */
export function applyWeights(probabilities: Float64Array, votes: CoarseVote[], weights: Float64Array): Float64Array {
  for (const { lf, classes } of votes) {
    const factor = Math.exp(weights[lf]);
    let total = 0;
    for (const index of classes) probabilities[index] *= factor;
    for (const probability of probabilities) total += probability;
    for (let index = 0; index < probabilities.length; index++) probabilities[index] /= total;
  }
  return probabilities;
}

export function massOf(probabilities: ArrayLike<number>, classes: number[]): number {
  return classes.reduce((total, index) => total + probabilities[index], 0);
}

export function fitWeights(groups: CoarseGroup[], prior: number[], lfCount: number): Float64Array {
  const weights = new Float64Array(lfCount).fill(PRIOR.weight);
  const chances = groups.map(({ votes }) =>
    votes.map(({ classes }) => logit(clamp(massOf(prior, classes), NEARLY, 1 - NEARLY))),
  );
  const judges = groups.map(({ votes }) => votes.map((vote) => votes.filter((other) => isDecisive(other, vote))));
  const rowsOf = new Float64Array(lfCount);
  for (const { count, votes } of groups) for (const { lf } of votes) rowsOf[lf] += count;

  for (let round = 0; round < ROUNDS; round++) {
    const [right, expected, slopes] = [0, 1, 2].map(() => new Float64Array(lfCount));
    for (const [at, { count, gold, votes, plain }] of groups.entries()) {
      for (const [vote, { lf, classes }] of votes.entries()) {
        const [alone, atFirst] = [weights[lf], PRIOR.weight].map((weight) => sigmoid(weight + chances[at][vote]));
        const posterior = gold === NONE ? applyWeights(plain.slice(), judges[at][vote], weights) : undefined;
        const pseudoRows = (PRIOR.rows * count) / rowsOf[lf];
        right[lf] += count * (posterior ? massOf(posterior, classes) : Number(classes.includes(gold)));
        right[lf] += pseudoRows * atFirst;
        expected[lf] += (count + pseudoRows) * alone;
        slopes[lf] += (count + pseudoRows) * alone * (1 - alone);
      }
    }
    for (let lf = 0; lf < lfCount; lf++) {
      if (rowsOf[lf] === 0) continue;
      const step = clamp((right[lf] - expected[lf]) / slopes[lf], -1, 1);
      weights[lf] = clamp(weights[lf] + step, -LARGEST_WEIGHT, LARGEST_WEIGHT);
    }
  }
  return weights;
}

/** Whether the first vote, if it is right, settles whether the second is. */
function isDecisive({ classes }: CoarseVote, judged: CoarseVote): boolean {
  const allowed = new Set(judged.classes);
  return classes.every((index) => allowed.has(index) === allowed.has(classes[0]));
}
