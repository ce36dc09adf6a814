import type { Pattern } from "../analysis/patterns.ts";
import { softmax } from "../analysis/probability.ts";
import { countRightAndWrong, estimateAccuracy, type Tally, tallyVotes, worthOfAgreement } from "./accuracy.ts";
import type { Evidence, LabelModel } from "./model.ts";

const ROUNDS = 30;
/** The class balance starts as if this many rows of each class had been seen. */
const BALANCE_PRIOR = 5;

/**
 * P(class | votes) ∝ prior(class) · exp(Σ weights of the LFs that vote for it), fitted by expectation-maximisation.
 * docs/models.md derives the weights.
 */
export const weightedVote: LabelModel = {
  fit(evidence) {
    const { lfCount, classCount } = evidence;
    const tallies = tallyVotes(evidence);
    const breadth = breadthFactors(tallies, classCount);
    let prior = new Array<number>(classCount).fill(1 / classCount);
    let logPrior = Float64Array.from(prior, Math.log);
    let sharedRight: Float64Array = new Float64Array(lfCount);
    let weights = tallies.map((tally, lf) => breadth[lf] * weightOf({ ...tally, sharedVotes: 0 }, 0, prior));

    const probabilities = ({ lfs, classes }: Pattern): Float64Array => {
      const scores = logPrior.slice();
      for (let vote = 0; vote < lfs.length; vote++) scores[classes[vote]] += weights[lfs[vote]];
      return softmax(scores);
    };

    for (let round = 0; round < ROUNDS; round++) {
      ({ sharedRight, prior } = expectedCounts(evidence, tallies, probabilities));
      logPrior = Float64Array.from(prior, Math.log);
      weights = tallies.map((tally, lf) => breadth[lf] * weightOf(tally, sharedRight[lf], prior));
    }
    const accuracies = tallies.map((tally, lf) => estimateAccuracy(tally, sharedRight[lf]));
    return { prior, accuracies, weights, probabilities };
  },
};

/** The log of how much likelier a vote makes its class. */
function weightOf(tally: Tally, sharedRight: number, prior: number[]): number {
  const picksAmongClasses = tally.classes.size > 1;
  const worth = picksAmongClasses ? Number.POSITIVE_INFINITY : worthOfAgreement(tally);
  const [right, wrong] = countRightAndWrong(tally, sharedRight, worth);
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

function expectedCounts(
  { groups, lfCount, classCount }: Evidence,
  tallies: Tally[],
  probabilities: (pattern: Pattern) => Float64Array,
): { sharedRight: Float64Array; prior: number[] } {
  const sharedRight = new Float64Array(lfCount);
  const rowsOfClass = new Array<number>(classCount).fill(BALANCE_PRIOR);
  for (const group of groups) {
    const { lfs, classes, count, gold } = group;
    if (gold >= 0) rowsOfClass[gold] += count;
    if (gold >= 0 || lfs.length < 2) continue;
    const belief = probabilities(group);
    let choices = 0;
    for (let vote = 0; vote < lfs.length; vote++) {
      sharedRight[lfs[vote]] += count * belief[classes[vote]];
      if (tallies[lfs[vote]].classes.size > 1) choices++;
    }
    // How often one-class LFs vote tells of their authors' effort, not of the class balance.
    if (choices > 1) for (let index = 0; index < classCount; index++) rowsOfClass[index] += count * belief[index];
  }
  const total = rowsOfClass.reduce((sum, rows) => sum + rows, 0);
  return { sharedRight, prior: rowsOfClass.map((rows) => rows / total) };
}
