// What gold and the label model say about the rows that suggestions are learned from.
import { sum, toShares } from "../math/arithmetic.ts";
import type { Pattern } from "../patterns.ts";
import type { EncodedRow } from "./sample.ts";

/** What the sources say about a row. */
export interface VoteSummary {
  /** The votes of the LFs, without those of a source that has a soft vote on every row. */
  votes: Pick<Pattern, "lfs" | "classes">;
  /** The label model's label. It is null without any vote and on a tie. */
  label: number | null;
  /** The classes that a conflict or tie between LFs is about. It is empty where they agree. */
  sides: number[];
}

/** A row to learn from. */
export interface EvidenceRow extends EncodedRow, VoteSummary {
  row: number;
  /** The label model's probabilities, to which `guessUncovered` adds what the row's words and values say. */
  probabilities: Float32Array;
  /** The gold class, or -1. */
  gold: number;
  /** Where the gold has several tags, those beside `gold`. */
  otherGold?: number[];
  /** Whether the row was picked for labelling other than at random. */
  isPicked: boolean;
  /** False for rows that were added to the random sample, as for their gold. They don't count toward a clue's figures. */
  isSampled: boolean;
}

interface KnownShares {
  kind: "even" | "declared";
  shares: number[];
}

/** What is known of the classes' shares before gold is read. Soft votes tell them for the uncovered rows too. */
export type BalancePrior = KnownShares | { kind: "soft votes" };

/** How many gold rows the guessed balance of the uncovered rows counts as, from a poor to a good fit with gold. */
const GUESS_WEIGHT = { least: 2, mostPerGoldRow: 2 };
/** However many rows have a vote for a class, this much of its share is still expected among the uncovered rows. */
const LEAST_LEFT = 0.2;
/** Settling a conflict is worth this much, where covering a new row is worth 1. */
const SETTLING_UTILITY = 0.5;

export const hasVote = ({ votes }: VoteSummary): boolean => votes.lfs.length > 0;

/** How useful one more vote for the class would be on a row. */
export function utilityOf(row: VoteSummary, classIndex: number): number {
  return hasVote(row) ? SETTLING_UTILITY * Number(row.sides.includes(classIndex)) : 1;
}

/** The probability that a row is of the class, given its gold too. */
export function probabilityOf({ gold, otherGold, probabilities }: EvidenceRow, classIndex: number): number {
  return gold >= 0
    ? Number(gold === classIndex || Boolean(otherGold?.includes(classIndex)))
    : probabilities[classIndex];
}

/** How many of the rows are expected to be of each class. */
export function expectedCounts(rows: EvidenceRow[], classCount: number): number[] {
  const counts = new Array<number>(classCount).fill(0);
  for (const row of rows) for (let index = 0; index < classCount; index++) counts[index] += probabilityOf(row, index);
  return counts;
}

/** Votes reflect where their author put effort, so the uncovered rows get a balance of their own, from their gold. */
export function balanceOfUncovered(evidence: EvidenceRow[], prior: BalancePrior): number[] {
  const classCount = evidence[0].probabilities.length;
  const sampled = evidence.filter(({ isSampled }) => isSampled);
  const uncovered = evidence.filter((row) => !hasVote(row));
  const gold = expectedCounts(
    uncovered.filter((row) => row.gold >= 0),
    classCount,
  );
  const guess =
    prior.kind === "soft votes"
      ? toShares(expectedCounts(uncovered, classCount), 0.5 / classCount)
      : guessFromCovered(expectedCounts(sampled.filter(hasVote), classCount), sampled.length, prior);
  const weight = prior.kind === "declared" ? Math.max(sampled.length, sum(gold)) : weightOfGuess(guess, gold);
  // Half a row, spread over the classes, keeps every share clear of 0 and 1.
  return toShares(
    guess.map((share, index) => weight * share + gold[index]),
    0.5 / classCount,
  );
}

/**
 * The uncovered rows hold what the votes leave of each class's share. Where the shares are only assumed to be even, it
 * is as likely that the uncovered rows are mixed as the covered ones are.
 */
function guessFromCovered(covered: number[], rows: number, { kind, shares }: KnownShares): number[] {
  const least = LEAST_LEFT * (rows - sum(covered) + 1);
  const left = toShares(shares.map((share, index) => Math.max(share * rows - covered[index], share * least)));
  return kind === "declared" ? left : toShares(covered, 0.5).map((share, index) => (share + left[index]) / 2);
}

/** The further the gold counts lie from the guess by Pearson's χ², the less the guess counts. */
function weightOfGuess(guess: number[], counts: number[]): number {
  const total = sum(counts);
  if (total === 0) return GUESS_WEIGHT.least;
  const chiSquared = sum(guess.map((share, index) => (counts[index] - share * total) ** 2 / (share * total)));
  const excess = chiSquared / (guess.length - 1) - 1;
  return Math.max(GUESS_WEIGHT.least, total / Math.max(excess, 1 / GUESS_WEIGHT.mostPerGoldRow));
}
