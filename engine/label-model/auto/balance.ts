// Estimates the class balance, and shifts a model's offsets to agree with one.
import { clamp, evenShares, sum, toShares } from "../../analysis/math/arithmetic.ts";
import type { LogLinearModel } from "../log-linear.ts";
import { SparseSoftmax } from "../sparse-softmax.ts";
import { rowsIn, type VoteIndex } from "../vote-index.ts";

const MOST_ROUNDS = 30;
const TOLERANCE = 0.005;
const LARGEST_SHIFT = 3;
/** The commonest class's votes over an even share. It is taken for bias up to `ignored`, and real at `trusted`. */
const UNEVEN = { ignored: 1.25, trusted: 1.5 };
const NEARLY_ALL = 0.8;
/**
 * The ratio of a class's rows to the median class's, by the votes. Its power grows from 0 at `ignored` to `trust` at
 * `trusted`. It is lower where the median class's rules cover less than `coverage` of an even share of the rows.
 */
const RARE = { ignored: 0.55, trusted: 0.35, trust: 0.75, coverage: 0.4, addedRows: 5 };
/** A balance that was guessed from votes counts as this many gold rows for each class. */
const BALANCE_PSEUDO_ROWS = 4;

/** Guesses the balance from the votes. It is even unless they clearly show otherwise. */
export function guessBalance(votes: VoteIndex): number[] {
  return votes.isMostlyMulticlass ? balanceOfClassifiers(votes) : balanceOfRules(votes);
}

/** The votes' shares, where multiclass sources vote on nearly all rows and clearly favour one class. */
export function balanceOfClassifiers(votes: VoteIndex): number[] {
  const { classCount, votesFor } = votes;
  const coverage = sum(votes.lfs.map((tally) => tally.votes ** 2)) / sum(votesFor) / votes.rows;
  if (!votes.isMostlyMulticlass || coverage < NEARLY_ALL || votes.votedClasses < classCount)
    return evenShares(classCount);
  const shares = toShares(votesFor);
  const lean = shares.reduce((most, share) => Math.max(most, share)) * classCount;
  const trust = clamp((lean - UNEVEN.ignored) / (UNEVEN.trusted - UNEVEN.ignored), 0, 1);
  return toShares(shares.map((share) => share ** trust));
}

/**
 * How often rules vote for a class mostly reflects their author's effort, so a class with many votes is not taken to be
 * common. But a class with far fewer than the median class is taken to be rare. If it is not, that loses little against
 * majority vote. The opposite mistake would give a rare class most conflicts, and ruin its precision.
 */
function balanceOfRules(votes: VoteIndex): number[] {
  const rows = rowsVotedFor(votes);
  const usual = rows.toSorted()[votes.classCount >> 1];
  const trust = RARE.trust * Math.min(1, (usual * votes.classCount) / votes.rows / RARE.coverage);
  return toShares(
    rows.map((own) => {
      // A class without votes has no rule yet, which says nothing about its share.
      const ratio = own === 0 ? 1 : (own + RARE.addedRows) / (usual + RARE.addedRows);
      return ratio ** (trust * clamp((RARE.ignored - ratio) / (RARE.ignored - RARE.trusted), 0, 1));
    }),
  );
}

/** How many rows the votes give to each class, if each row is split evenly among its votes. */
export function rowsVotedFor({ groups, classCount }: VoteIndex): Float64Array {
  const rows = new Float64Array(classCount);
  for (const { classes, count } of groups) for (const voted of classes) rows[voted] += count / classes.length;
  return rows;
}

/** The gold rows' share of each class, shrunk toward `balance` while they are few. */
export function balanceWithGold(votes: VoteIndex, balance: number[]): number[] {
  return toShares(
    votes.goldByClass.map((rows, classIndex) => rows + balance[classIndex] * BALANCE_PSEUDO_ROWS * votes.classCount),
  );
}

/**
 * Shifts the model to fit a known balance. The rows with votes can't hold more of a class than the corpus does, nor so
 * little that the rows without votes couldn't hold the rest.
 */
export function honourBalance(votes: VoteIndex, model: LogLinearModel, balance: number[]): LogLinearModel {
  const { groups, rows, goldRows } = votes;
  const uncovered = rowsIn(groups.filter(({ lfs, gold }) => lfs.length === 0 && gold < 0));
  const gold = votes.goldByClass;
  const bounds = balance.map((share, classIndex): Bounds => {
    // The gold rows may be part of what the balance describes, or extra. Either way the corpus may be off by chance.
    const expected = [share * rows - gold[classIndex], share * (rows - goldRows)];
    const slack = 2 * Math.sqrt(rows * share * (1 - share));
    return [Math.min(...expected) - slack - uncovered, Math.max(...expected) + slack];
  });
  return { ...shiftInto(votes, model, bounds), balance };
}

/** Shifts `model` until it expects as many rows of each class as `reference` does. */
export function keepTotals(votes: VoteIndex, model: LogLinearModel, reference: LogLinearModel): LogLinearModel {
  const bounds = Array.from(expectedRows(votes, reference), (rows): Bounds => [rows, rows]);
  return shiftInto(votes, model, bounds);
}

type Bounds = [fewest: number, most: number];

/** Moves the offsets by iterative scaling, until each class's expected rows are within its bounds. */
function shiftInto(votes: VoteIndex, model: LogLinearModel, bounds: Bounds[]): LogLinearModel {
  let shifts = bounds.map(() => 0);
  let shifted = model;
  for (let round = 0; round < votes.rounds(MOST_ROUNDS, 4); round++) {
    const steps = expectedRows(votes, shifted).map((rows, classIndex) =>
      Math.log((1 + clamp(rows, ...bounds[classIndex])) / (1 + rows)),
    );
    if (steps.every((step) => Math.abs(step) < TOLERANCE)) break;
    shifts = shifts.map((shift, classIndex) => clamp(shift + steps[classIndex], -LARGEST_SHIFT, LARGEST_SHIFT));
    shifted = { ...model, offsets: model.offsets.map((offset, classIndex) => offset + shifts[classIndex]) };
  }
  return shifted;
}

/** How many rows of each class the model expects among those with votes and without gold. */
function expectedRows({ groups }: VoteIndex, model: LogLinearModel): Float64Array {
  const posterior = new SparseSoftmax(model.offsets);
  for (const group of groups) {
    if (group.lfs.length === 0 || group.gold >= 0) continue;
    posterior.infer(model, group);
    posterior.accumulate(group.count);
  }
  return posterior.rowsByClass();
}
