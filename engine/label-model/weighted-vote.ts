import type { Pattern } from "../analysis/patterns.ts";
import { softmax } from "../analysis/probability.ts";
import { countRightAndWrong, estimateAccuracy, type Tally, tallyVotes } from "./accuracy.ts";
import type { Evidence, LabelModel } from "./model.ts";

const ROUNDS = 20;
/** The class balance starts as if this many gold rows of each class had been seen. */
const BALANCE_PRIOR = 10;
/** The most gold rows that agreement can be worth to the weight of an LF that votes for one class only. */
const ONE_CLASS_WORTH = 1;

/**
 * P(class | votes) ∝ prior(class) · exp(Σ weights of the LFs that vote for it), fitted by expectation-maximisation.
 * docs/models.md derives the weights.
 */
export const weightedVote: LabelModel = {
  fit(evidence) {
    const tallies = tallyVotes(evidence);
    const prior = classBalance(evidence);
    const logPrior = Float64Array.from(prior, Math.log);
    const breadth = breadthFactors(tallies, evidence.classCount);
    const startingWeights = tallies.map((tally, lf) => breadth[lf] * weightOf({ ...tally, sharedVotes: 0 }, 0, prior));
    let weights = startingWeights;

    const probabilities = ({ lfs, classes }: Pattern): Float64Array => {
      const scores = logPrior.slice();
      for (let vote = 0; vote < lfs.length; vote++) scores[classes[vote]] += weights[lfs[vote]];
      return softmax(scores);
    };

    let sharedRight: Float64Array = new Float64Array(evidence.lfCount);
    for (let round = 0; round < ROUNDS; round++) {
      // A one-class LF is judged with its own vote at its starting weight. Otherwise whichever class wins the first
      // conflicts gains weight by it, and ends up winning them all.
      const ownOdds = tallies.map(({ classes }, lf) =>
        classes.size > 1 ? 1 : Math.exp(startingWeights[lf] - weights[lf]),
      );
      sharedRight = expectedRight(evidence, probabilities, ownOdds);
      weights = tallies.map((tally, lf) => breadth[lf] * weightOf(tally, sharedRight[lf], prior));
    }
    const accuracies = tallies.map((tally, lf) => estimateAccuracy(tally, sharedRight[lf]));
    return { prior, accuracies, weights, probabilities };
  },
};

/** From gold alone: how often LFs vote for a class tells of their authors' effort, not of the corpus. */
function classBalance({ groups, classCount }: Evidence): number[] {
  const rows = new Array<number>(classCount).fill(BALANCE_PRIOR);
  for (const { gold, count } of groups) if (gold >= 0) rows[gold] += count;
  const total = rows.reduce((sum, count) => sum + count, 0);
  return rows.map((count) => count / total);
}

/** The log of how much likelier a vote makes its class. */
function weightOf(tally: Tally, sharedRight: number, prior: number[]): number {
  const picksAmongClasses = tally.classes.size > 1;
  const [right, wrong] = countRightAndWrong(
    tally,
    sharedRight,
    picksAmongClasses ? Number.POSITIVE_INFINITY : ONE_CLASS_WORTH,
  );
  const [onlyClass = 0] = tally.classes;
  const chance = picksAmongClasses ? 1 / prior.length : Math.min(0.5, prior[onlyClass]);
  return Math.log(right / wrong) - Math.log(chance / (1 - chance));
}

/** One-class LFs for the same class overlap and err together; this keeps a class with many from drowning the rest. */
function breadthFactors(tallies: Tally[], classCount: number): number[] {
  const votesFor = new Array<number>(classCount).fill(0);
  const onlyClassOf = ({ classes }: Tally): number | undefined => (classes.size === 1 ? [...classes][0] : undefined);
  for (const tally of tallies) {
    const only = onlyClassOf(tally);
    if (only !== undefined) votesFor[only] += tally.votes;
  }
  const voted = votesFor.filter((votes) => votes > 0);
  const typical = Math.exp(voted.reduce((sum, votes) => sum + Math.log(votes), 0) / voted.length);
  return tallies.map((tally) => {
    const only = onlyClassOf(tally);
    return only === undefined ? 1 : Math.min(1, Math.sqrt(typical / votesFor[only]));
  });
}

/** For each LF, how many of its shared votes are expected to be right, with the odds of each scaled by `ownOdds`. */
function expectedRight(
  { groups, lfCount }: Evidence,
  probabilities: (pattern: Pattern) => Float64Array,
  ownOdds: number[],
): Float64Array {
  const right = new Float64Array(lfCount);
  for (const group of groups) {
    const { lfs, classes, count, gold } = group;
    if (gold >= 0 || lfs.length < 2) continue;
    const belief = probabilities(group);
    for (let vote = 0; vote < lfs.length; vote++) {
      const share = belief[classes[vote]];
      const scaled = share * ownOdds[lfs[vote]];
      right[lfs[vote]] += (count * scaled) / (scaled + 1 - share);
    }
  }
  return right;
}
