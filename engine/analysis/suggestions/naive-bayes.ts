// Guesses the classes of uncovered rows from their words and values:
//
//   p(class | row) ∝ labelModel(class | row) · exp(slope · score(row, class)) · factor(class)
//
// The score is that of naive Bayes, learned from the gold and votes of the other rows. The slope is fitted to gold, and
// the factors give the classes their expected shares. A row's own gold never enters its score, so it can test a clue.

import { checkpoint, type Job } from "../../core/job.ts";
import { sum } from "../math/arithmetic.ts";
import { softmax } from "../math/probability.ts";
import { type BalancePrior, balanceOfUncovered, type EvidenceRow, hasVote, probabilityOf } from "./evidence.ts";

/** For each class, how many gold rows all covered, or all uncovered, rows count as. They are many, but biased. */
const [WEIGHT_OF_COVERED, WEIGHT_OF_UNCOVERED] = [25, 12];
const [MOST_FOR_A_COVERED_ROW, MOST_FOR_AN_UNCOVERED_ROW] = [0.5, 0.2];
const SMOOTHING = 1.5;
/** A score is divided by the row's length to this power, since evidence grows more slowly than length. */
const LENGTH_POWER = 0.75;
/** The slopes that are tried, in log-odds for each standard deviation of the score. */
const SLOPES = Array.from({ length: 11 }, (_, step) => step / 4);
/** The prior on the slope. Where soft votes have read the rows already, the words have less to add. */
const [USUAL_SLOPE, USUAL_SLOPE_WITH_SOFT_VOTES, SLOPE_SPREAD] = [0.6, 0, 0.5];
const BALANCING_STEPS = 6;
const LEAST_PROBABILITY = 1e-6;
const PRODUCTS_PER_CHECKPOINT = 200_000;
const MESSAGE = "Weighing words and values";

/** Replaces the probabilities of the uncovered rows. */
export async function guessUncovered(evidence: EvidenceRow[], prior: BalancePrior, job: Job): Promise<void> {
  const uncovered = evidence.filter((row) => !hasVote(row));
  if (uncovered.length === 0) return;
  const shares = balanceOfUncovered(evidence, prior);
  for (const { probabilities } of uncovered)
    for (const index of probabilities.keys()) probabilities[index] = Math.max(probabilities[index], LEAST_PROBABILITY);
  await balance(
    uncovered.map(({ probabilities }) => probabilities),
    shares,
    job,
  );
  const scores = standardise(await scoreLeavingOneOut(evidence, uncovered, job));

  const guesses = uncovered.map(() => new Float32Array(shares.length));
  const guessWith = async (slope: number): Promise<void> => {
    for (const [at, { probabilities }] of uncovered.entries())
      for (let index = 0; index < shares.length; index++)
        guesses[at][index] = probabilities[index] * Math.exp(slope * scores[at][index]);
    await balance(guesses, shares, job);
  };
  const usual = prior.kind === "soft votes" ? USUAL_SLOPE_WITH_SOFT_VOTES : USUAL_SLOPE;
  const logPosteriors = Float64Array.from(SLOPES, (slope) => -(((slope - usual) / SLOPE_SPREAD) ** 2) / 2);
  if (uncovered.some(({ gold }) => gold >= 0))
    for (const [step, slope] of SLOPES.entries()) {
      await guessWith(slope);
      logPosteriors[step] += sum(
        uncovered.map(({ gold }, at) => (gold >= 0 ? Math.log(guesses[at][gold] + LEAST_PROBABILITY) : 0)),
      );
    }
  await guessWith(sum(softmax(logPosteriors).map((posterior, step) => posterior * SLOPES[step])));
  for (const [at, row] of uncovered.entries()) row.probabilities = guesses[at];
}

/** Scales the classes, in place, until each row adds up to 1 and each class has its share, by Sinkhorn's method. */
async function balance(rows: Float32Array[], shares: number[], job: Job): Promise<void> {
  let factors = shares.map(() => 1);
  for (let step = 0; step <= BALANCING_STEPS; step++) {
    await checkpoint(job, MESSAGE);
    const totals = new Float64Array(shares.length);
    for (const row of rows) {
      let total = 0;
      for (let index = 0; index < row.length; index++) total += row[index] * factors[index];
      for (let index = 0; index < row.length; index++) {
        row[index] *= factors[index] / total;
        totals[index] += row[index];
      }
    }
    factors = shares.map((share, index) => (share * rows.length) / (totals[index] + LEAST_PROBABILITY));
  }
}

/** Scores a row by how common its atoms are in each class, among the other rows. */
async function scoreLeavingOneOut(
  evidence: EvidenceRow[],
  uncovered: EvidenceRow[],
  job: Job,
): Promise<Float32Array[]> {
  const classCount = evidence[0].probabilities.length;
  const ofCovered = (WEIGHT_OF_COVERED * classCount) / (evidence.length - uncovered.length);
  const ofUncovered = (WEIGHT_OF_UNCOVERED * classCount) / uncovered.length;
  const weights = [Math.min(MOST_FOR_AN_UNCOVERED_ROW, ofUncovered), Math.min(MOST_FOR_A_COVERED_ROW, ofCovered)];
  const countsOf = (row: EvidenceRow): Float32Array => {
    // Rows that were picked among the conflicts have the words of several classes, and must not outweigh the others.
    const weight = row.gold >= 0 && !(row.isPicked && hasVote(row)) ? 1 : weights[Number(hasVote(row))];
    return row.probabilities.map((_, index) => weight * probabilityOf(row, index));
  };
  let products = 0;
  const pause = async ({ atoms }: EvidenceRow): Promise<void> => {
    products += (atoms.length + 1) * classCount;
    if (products < PRODUCTS_PER_CHECKPOINT) return;
    products = 0;
    await checkpoint(job, MESSAGE);
  };

  const totals = new Float64Array(classCount);
  const ofAtom: Float32Array[] = [];
  for (const row of evidence) {
    await pause(row);
    const own = countsOf(row);
    for (let index = 0; index < classCount; index++) totals[index] += own[index];
    for (const atom of row.atoms) {
      ofAtom[atom] ??= new Float32Array(classCount);
      const counts = ofAtom[atom];
      for (let index = 0; index < classCount; index++) counts[index] += own[index];
    }
  }

  const scores: Float32Array[] = [];
  for (const row of uncovered) {
    await pause(row);
    const own = countsOf(row);
    const others = totals.map((total, index) => total - own[index] + 0.5);
    const all = sum(others);
    const score = new Float32Array(classCount);
    for (const atom of row.atoms) {
      const counts = ofAtom[atom];
      for (let index = 0; index < classCount; index++)
        score[index] += Math.log((Math.max(0, counts[index] - own[index]) * all) / others[index] + SMOOTHING);
    }
    const divisor = (row.atoms.length + 1) ** LENGTH_POWER;
    scores.push(score.map((value) => value / divisor));
  }
  return scores;
}

/** Centres each row and each class, and scales all scores together to a standard deviation of 1, in place. */
function standardise(scores: Float32Array[]): Float32Array[] {
  const centres = new Float64Array(scores[0].length);
  for (const score of scores) {
    const centre = sum(score) / score.length;
    for (let index = 0; index < score.length; index++) {
      score[index] -= centre;
      centres[index] += score[index] / scores.length;
    }
  }
  let squares = 0;
  for (const score of scores)
    for (let index = 0; index < score.length; index++) {
      score[index] -= centres[index];
      squares += score[index] ** 2;
    }
  const deviation = Math.sqrt(squares / (scores.length * centres.length) + 1e-6);
  for (const score of scores) for (let index = 0; index < score.length; index++) score[index] /= deviation;
  return scores;
}
