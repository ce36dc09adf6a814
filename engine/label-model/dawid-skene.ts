import { sum, toShares } from "../analysis/arithmetic.ts";
import { certainly, softmax } from "../analysis/probability.ts";
import { finish } from "./finish.ts";
import { fitIndependent, smoothedAccuracy, smoothedBalance, UNTESTED_WORTH, weighing } from "./independent.ts";
import type { Evidence, LabelModel } from "./model.ts";
import { logsOf, probabilitiesOf, type Scorer } from "./scorer.ts";
import type { VoteIndex } from "./vote-index.ts";

/** Crowds settle soon. A few weak LFs take long, but their rounds cost little. */
const ROUNDS = { usual: 40, most: 500 };
const SETTLED = 5e-5;
/** Each row of a confusion matrix starts as this many votes that follow the LF's overall accuracy. */
const ROW_PRIOR = 2;
/** With three classes or more, free matrices let neighbouring classes drift into each other. This share of every weight comes from the overall accuracy. */
const ANCHOR = 0.25;
const LIMITS = { classes: 20, work: 3e7 };

/** Dawid and Skene (1979): a confusion matrix for each LF. */
export const dawidSkene: LabelModel = {
  fit: (evidence) =>
    canFitConfusions(evidence.votes)
      ? finish(evidence, fitConfusions(evidence), UNTESTED_WORTH, "Dawid–Skene: a confusion matrix for each LF.")
      : finish(
          evidence,
          fitIndependent(evidence),
          UNTESTED_WORTH,
          "The independent model, since there are too many classes or votes for Dawid–Skene's confusion matrices.",
        ),
};

export function canFitConfusions({ classCount, size }: VoteIndex): boolean {
  return classCount <= LIMITS.classes && size * classCount <= LIMITS.work;
}

/** The rows of each true class that are expected: among all rows, and among each stance's. */
interface Counts {
  all: Float64Array;
  byStance: Float64Array[];
}

export interface Course {
  /** In place of a plain vote. */
  start?: Scorer;
  /** Where LFs err together, the likelihood's peak is the wrong place, and the fit is better for not reaching it. */
  stopsEarly?: boolean;
}

/** By expectation-maximisation. */
export function fitConfusions(
  { votes, classBalance }: Pick<Evidence, "votes" | "classBalance">,
  { start, stopsEarly }: Course = {},
): Scorer {
  const plainVote = (): Scorer =>
    weighing(
      votes.lfs.map(() => 1),
      toShares(new Float64Array(votes.classCount), 1),
    );
  const first = start ?? plainVote();
  let counts = countRows(votes, (group) => probabilitiesOf(first, votes.groups[group]));
  let matrices = estimateMatrices(votes, counts, classBalance);
  const rounds = Math.max(
    votes.rounds(ROUNDS.usual, votes.classCount),
    stopsEarly ? 0 : votes.rounds(ROUNDS.most, 10 * votes.classCount),
  );
  for (let round = 0; round < rounds; round++) {
    const { offsets, weights } = matrices;
    const scores = offsets.slice();
    const before = counts.byStance;
    counts = countRows(votes, (group) => {
      scores.set(offsets);
      for (const stance of votes.stancesIn[group])
        for (let truth = 0; truth < scores.length; truth++) scores[truth] += weights[stance][truth];
      return softmax(scores);
    });
    matrices = estimateMatrices(votes, counts, classBalance);
    const moved = ({ classIndex, votes: size }: VoteIndex["stances"][number], stance: number): boolean =>
      Math.abs(counts.byStance[stance][classIndex] - before[stance][classIndex]) > SETTLED * size;
    if (!votes.stances.some(moved)) break;
  }

  const { balance, offsets, weights } = matrices;
  return {
    balance,
    offsets,
    addVotes({ lfs, classes }, scores) {
      for (let vote = 0; vote < lfs.length; vote++) {
        const row = weights[votes.stanceOf(lfs[vote], classes[vote])];
        for (let truth = 0; truth < row.length; truth++) scores.add(truth, row[truth]);
      }
    },
  };
}

function countRows(
  { groups, stances, stancesIn, classCount }: VoteIndex,
  believe: (group: number) => Float64Array,
): Counts {
  const all = new Float64Array(classCount);
  const byStance = stances.map(() => new Float64Array(classCount));
  for (let group = 0; group < groups.length; group++) {
    const { count, gold } = groups[group];
    const belief = gold < 0 ? believe(group) : Float64Array.from(certainly(gold, classCount));
    for (let truth = 0; truth < classCount; truth++) all[truth] += count * belief[truth];
    for (const stance of stancesIn[group])
      for (let truth = 0; truth < classCount; truth++) byStance[stance][truth] += count * belief[truth];
  }
  return { all, byStance };
}

function estimateMatrices(
  votes: VoteIndex,
  { all, byStance }: Counts,
  classBalance: number[] | undefined,
): { balance: number[]; offsets: Float64Array; weights: Float64Array[] } {
  const { classCount } = votes;
  const balance = classBalance ?? smoothedBalance(all);
  const offsets = logsOf(balance);
  const weights: Float64Array[] = new Array(votes.stances.length);
  const anchor = classCount > 2 ? ANCHOR : 0;
  for (const [lf, tally] of votes.lfs.entries()) {
    const stances = [...tally.stances];
    const accuracy = smoothedAccuracy(sum(stances.map(([voted, stance]) => byStance[stance][voted])), tally.votes);
    const overall = (voted: number, truth: number): number =>
      voted === truth ? accuracy : (1 - accuracy) / (classCount - 1);
    const cell = (voted: number, stance: number, truth: number): number =>
      byStance[stance][truth] + ROW_PRIOR * overall(voted, truth);
    const votedOn = all.map((_, truth) => sum(stances.map(([, stance]) => byStance[stance][truth])));

    if (votes.picksAmongAll(lf)) {
      // Which rows a worker was given says nothing of them, so only its answers count.
      for (const [voted, stance] of stances)
        weights[stance] = votedOn.map(
          (rows, truth) =>
            (1 - anchor) * Math.log(cell(voted, stance, truth) / (rows + ROW_PRIOR)) +
            anchor * Math.log(overall(voted, truth)),
        );
      continue;
    }
    // For a rule, whether it votes is the signal. Every row starts as if it abstained, and a vote takes that back.
    const abstained = all.map((rows, truth) => Math.max(0, rows - votedOn[truth]) + ROW_PRIOR);
    for (const [truth, rows] of abstained.entries())
      offsets[truth] += Math.log(rows / (rows + sum(stances.map(([voted, stance]) => cell(voted, stance, truth)))));
    for (const [voted, stance] of stances)
      weights[stance] = abstained.map((rows, truth) => Math.log(cell(voted, stance, truth) / rows));
  }
  return { balance, offsets, weights };
}
