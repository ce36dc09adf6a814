import type { Pattern } from "../analysis/patterns.ts";
import { softmax } from "../analysis/probability.ts";
import { countRightAndWrong, estimateAccuracy, type Tally, tallyVotes } from "./accuracy.ts";
import type { Evidence, LabelModel } from "./model.ts";

const ROUNDS = 20;
/** The class balance starts as if this many gold rows of each class had been seen. */
const BALANCE_PRIOR = 10;

/**
 * P(class | votes) ∝ prior(class) · exp(Σ weights of the LFs that vote for it), fitted by expectation-maximisation.
 * docs/models.md derives the weights.
 */
export const weightedVote: LabelModel = {
  fit(evidence) {
    const tallies = tallyVotes(evidence);
    const prior = classBalance(evidence);
    const logPrior = Float64Array.from(prior, Math.log);
    const breadth = breadthFactors(tallies);
    let weights = tallies.map((tally, lf) => breadth[lf] * weightOf({ ...tally, sharedVotes: 0 }, 0, prior));

    const probabilities = ({ lfs, classes }: Pattern): Float64Array => {
      const scores = logPrior.slice();
      for (let vote = 0; vote < lfs.length; vote++) scores[classes[vote]] += weights[lfs[vote]];
      return softmax(scores);
    };

    let sharedRight: Float64Array = new Float64Array(evidence.lfCount);
    for (let round = 0; round < ROUNDS; round++) {
      sharedRight = expectedRight(evidence, probabilities);
      // A one-class LF keeps its weight. Otherwise the class that wins the first conflicts would gain by it, and end up
      // winning them all.
      weights = tallies.map((tally, lf) =>
        tally.classes.size > 1 ? weightOf(tally, sharedRight[lf], prior) : weights[lf],
      );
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
  const [right, wrong] = countRightAndWrong(tally, sharedRight, Number.POSITIVE_INFINITY);
  const [onlyClass = 0] = tally.classes;
  const chance = tally.classes.size > 1 ? 1 / prior.length : Math.min(0.5, prior[onlyClass]);
  return Math.log(right / wrong) - Math.log(chance / (1 - chance));
}

/** One-class LFs for the same class overlap and err together; this keeps a class with many from drowning the rest. */
function breadthFactors(tallies: Tally[]): number[] {
  const onlyClasses = tallies.map(({ classes }) => (classes.size === 1 ? [...classes][0] : undefined));
  const votesFor = new Map<number, number>();
  for (const [lf, only] of onlyClasses.entries())
    if (only !== undefined) votesFor.set(only, (votesFor.get(only) ?? 0) + tallies[lf].votes);
  const typical = Math.exp([...votesFor.values()].reduce((sum, votes) => sum + Math.log(votes), 0) / votesFor.size);
  return onlyClasses.map((only) =>
    only === undefined ? 1 : Math.min(1, Math.sqrt(typical / (votesFor.get(only) ?? 1))),
  );
}

/** For each LF, how many of its shared votes are expected to be right. */
function expectedRight({ groups, lfCount }: Evidence, probabilities: (pattern: Pattern) => Float64Array): Float64Array {
  const right = new Float64Array(lfCount);
  for (const group of groups) {
    const { lfs, classes, count, gold } = group;
    if (gold >= 0 || lfs.length < 2) continue;
    const belief = probabilities(group);
    for (let vote = 0; vote < lfs.length; vote++) right[lfs[vote]] += count * belief[classes[vote]];
  }
  return right;
}
