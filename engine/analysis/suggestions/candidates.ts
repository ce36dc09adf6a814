// The first step of suggesting LFs: finds the clues that are likely to be right about one class.
import { increment } from "../../core/grouping.ts";
import { checkpoint, type Job } from "../../core/job.ts";
import { argmax, mean, sum } from "../math/arithmetic.ts";
import type { AnyClue } from "./clue.ts";
import { type EvidenceRow, hasVote, probabilityOf, utilityOf } from "./evidence.ts";
import { estimatePrecision, type Precision } from "./precision.ts";
import type { CorpusSample } from "./sample.ts";

/** A clue to try, with the rows of the evidence that it matches. */
export interface Proposal {
  clue: AnyClue;
  matches: EvidenceRow[];
  /** What each match counts as. */
  weight: number;
}

/** A clue that is likely to be right about a class. */
export interface Candidate {
  clue: AnyClue;
  classIndex: number;
  precision: Precision;
  /** Its expected precision, rescaled so that the class's base rate is 0 and perfection is 1. */
  gain: number;
  /** The sampled rows that it matches. */
  matches: EvidenceRow[];
}

const MOST_CANDIDATES = 2000;
const LEAST_PRECISION = 0.62;
/** The precision must pass the bar by this many standard deviations, which it then does about four times in five. */
const MARGIN = 0.8;
const LEAST_GAIN = 0.25;
/** A clue needs this many rows that gold or votes put in its class, which a user can check, and must add as many. */
const LEAST_ROWS = 2;
const LEAST_LOG_RATIO = 2.5;
const GAIN_POWER = 3;
const MATCHES_PER_CHECKPOINT = 10_000;

/** Ranks candidates. Precision counts for far more than coverage, since people accept suggestions unread. */
export function meritOf(utility: number, gain: number): number {
  return utility * gain ** GAIN_POWER;
}

/** Yields a proposal for each word, phrase, value and threshold of the sample. */
export function* proposeTerms(sample: CorpusSample, evidence: EvidenceRow[]): Generator<Proposal> {
  const matchesOf = Array.from({ length: sample.termCount }, (): EvidenceRow[] => []);
  for (const row of evidence) for (const term of row.terms) matchesOf[term].push(row);
  for (const [term, matches] of matchesOf.entries()) {
    const clue = sample.clueOf(term);
    if (clue) yield { clue, matches, weight: sample.rowWeightOf(term) };
  }
}

/** `shares` has each class's share of the corpus. */
export async function findCandidates(
  proposals: Iterable<Proposal>[],
  evidence: EvidenceRow[],
  shares: number[],
  job: Job,
): Promise<Candidate[]> {
  const likeliest = new Map(evidence.map((row) => [row, row.gold >= 0 ? row.gold : argmax(row.probabilities)]));
  const tested = shares.map(() => 0);
  const knownTo = (rows: EvidenceRow[], holds: (known: number) => boolean): number =>
    rows.filter(({ gold, label }) => holds(gold >= 0 ? gold : (label ?? -1))).length;
  const rivalsIn = (rows: EvidenceRow[], classIndex: number): number =>
    knownTo(rows, (known) => known >= 0 && known !== classIndex);
  const rivals = shares.map((_, classIndex) => rivalsIn(evidence, classIndex));
  const found: { candidate: Candidate; merit: number; logRatio: number }[] = [];
  let read = 0;
  for (const { clue, matches, weight } of inTurn(proposals)) {
    read += matches.length;
    if (read >= MATCHES_PER_CHECKPOINT) {
      read = 0;
      await checkpoint(job, "Judging clues");
    }
    const sampled = matches.filter(({ isSampled }) => isSampled);
    const byGuess = commonest(matches.map((row) => likeliest.get(row) as number));
    for (const classIndex of new Set([byGuess, commonest(matches.map(({ gold }) => gold))])) {
      if (classIndex < 0) continue;
      const support = knownTo(matches, (known) => known === classIndex);
      const utility = sum(sampled.map((row) => utilityOf(row, classIndex)));
      if (weight * support < LEAST_ROWS || utility < LEAST_ROWS) continue;
      tested[classIndex]++;
      // Where one class is most rows, a clue such as "$" is precise for it, and yet tells it from no other.
      if (rivals[classIndex] >= LEAST_ROWS && rivalsIn(matches, classIndex) === rivals[classIndex]) continue;
      // Of so many clues, some match a run of gold by luck. That matters where a clue has only its gold to stand on.
      const isExpected = mean(matches.map(({ probabilities }) => probabilities[classIndex])) >= LEAST_PRECISION;
      const logRatio = isExpected
        ? Number.POSITIVE_INFINITY
        : weight * logRatioAgainstChance(matches, classIndex, shares[classIndex]);
      if (logRatio < LEAST_LOG_RATIO) continue;
      const precision = estimatePrecision(matches, classIndex, weight);
      const gain = (precision.mean - shares[classIndex]) / (1 - shares[classIndex]);
      const least = Math.min(precision.mean - MARGIN * precision.deviation, precision.whereUseful);
      if (least < LEAST_PRECISION || gain < LEAST_GAIN) continue;
      const candidate = { clue, classIndex, precision, gain, matches: sampled };
      found.push({ candidate, merit: meritOf(utility, gain), logRatio });
    }
  }
  // The bar rises with the number of clues tested, as in Bonferroni's correction.
  return found
    .filter(({ candidate, logRatio }) => logRatio >= Math.log(tested[candidate.classIndex]))
    .sort((a, b) => b.merit - a.merit)
    .slice(0, MOST_CANDIDATES)
    .map(({ candidate }) => candidate);
}

function* inTurn<Item>(lists: Iterable<Item>[]): Generator<Item> {
  for (const list of lists) yield* list;
}

/** The commonest class, or -1 if there is none. */
function commonest(classes: number[]): number {
  const counts = new Map<number, number>();
  let [best, most] = [-1, 0];
  for (const classIndex of classes)
    if (classIndex >= 0 && increment(counts, classIndex) > most) [best, most] = [classIndex, most + 1];
  return best;
}

/** The log-likelihood ratio against matching rows at random. Gold, votes and guesses are separate tests of that. */
function logRatioAgainstChance(matches: EvidenceRow[], classIndex: number, share: number): number {
  const [rows, right] = [new Float64Array(3), new Float64Array(3)];
  for (const row of matches) {
    const kind = row.gold >= 0 ? 0 : hasVote(row) ? 1 : 2;
    rows[kind]++;
    right[kind] += probabilityOf(row, classIndex);
  }
  return sum(rows.map((count, kind) => logLikelihoodRatio(count, right[kind], share)));
}

function logLikelihoodRatio(rows: number, right: number, share: number): number {
  if (right <= share * rows) return 0;
  const wrong = rows - right;
  return right * Math.log(right / rows / share) + (wrong > 0 ? wrong * Math.log(wrong / rows / (1 - share)) : 0);
}
