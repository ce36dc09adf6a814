// The second step of suggesting LFs: picks candidates greedily for what each adds, and keeps the classes in balance.

import { checkpoint, type Job } from "../../core/job.ts";
import { argmax, sum } from "../math/arithmetic.ts";
import { type Candidate, meritOf } from "./candidates.ts";
import { type EvidenceRow, hasVote, utilityOf } from "./evidence.ts";

/** A clue repeats an LF if that LF already casts this share of the clue's votes. */
const REPEATED = 0.9;
/** A clue must keep this share of its utility once the clues chosen before it are counted. */
const LEAST_FRESH = 0.4;
/** A class's odds among the labelled rows may grow to this many times its odds in the corpus. */
const MOST_SKEW = 1.25;
/** A class with too few labelled rows has its clues' merit raised by its shortfall, capped and to this power. */
const [NEED_POWER, MOST_NEED] = [6, 3];
/** Pseudo-rows in perfect balance are added to the labelled ones, so that a few real rows don't look skewed. */
const PSEUDO_ROWS = 20;
/** A few clues are given even if they add to a skew, from among the most precise. */
const [FEWEST_CHOSEN, SUREST_CONSIDERED] = [3, 20];
const CANDIDATES_PER_CHECKPOINT = 50;

interface ClueGoal {
  count: number;
  /** Each class's share of the corpus. */
  shares: number[];
  /** For each LF, whether it votes for one class only. */
  isOneClass: boolean[];
}

/** A candidate, with the rows that it would still cover or settle. */
interface Contender {
  candidate: Candidate;
  left: EvidenceRow[];
  utility: number;
  leastUtility: number;
}

export async function chooseClues(
  candidates: Candidate[],
  evidence: EvidenceRow[],
  goal: ClueGoal,
  job: Job,
): Promise<Candidate[]> {
  const { shares, isOneClass } = goal;
  const before = shares.map(() => 0);
  for (const row of evidence) if (row.isSampled && hasVote(row) && row.label !== null) before[row.label]++;
  const contenders: Contender[] = [];
  for (const [at, candidate] of candidates.entries()) {
    if (at % CANDIDATES_PER_CHECKPOINT === 0)
      await checkpoint(job, "Comparing clues with the LFs", at / candidates.length);
    if (repeatsAnLf(candidate, isOneClass)) continue;
    const left = candidate.matches.filter((row) => utilityOf(row, candidate.classIndex) > 0);
    const utility = totalUtility(left, candidate);
    contenders.push({ candidate, left, utility, leastUtility: Math.max(1, LEAST_FRESH * utility) });
  }

  // A first pass without limits shows how far each class can grow. That sets the fair size of the others.
  const unlimited = shares.map(() => Number.POSITIVE_INFINITY);
  const free = await pickGreedily(contenders, before, unlimited, goal, job);
  const total = sum(free.labelled);
  const fair = shares.map((share, index) => {
    const others = total - free.labelled[index];
    return others === 0 ? Number.POSITIVE_INFINITY : (share * (others + PSEUDO_ROWS)) / (1 - share);
  });
  if (free.labelled.every((rows, index) => rows <= MOST_SKEW * fair[index])) return free.chosen;
  const { chosen } = await pickGreedily(contenders, before, fair, goal, job);
  // A skew that the LFs have already, or that new gold reveals, must not leave the user with nothing to read.
  const taken = new Set(chosen.flatMap(({ matches }) => matches));
  const sureness = ({ candidate: { precision } }: Contender): number => precision.mean - precision.deviation;
  const surest = contenders
    .filter(({ left }) => !left.some((row) => taken.has(row)))
    .sort((a, b) => sureness(b) - sureness(a))
    .slice(0, SUREST_CONSIDERED);
  const missing = { ...goal, count: Math.min(goal.count, FEWEST_CHOSEN) - chosen.length };
  return [...chosen, ...(await pickGreedily(surest, before, unlimited, missing, job)).chosen];
}

async function pickGreedily(
  contenders: Contender[],
  before: number[],
  fair: number[],
  { count, shares }: ClueGoal,
  job: Job,
): Promise<{ chosen: Candidate[]; labelled: number[] }> {
  const [chosen, labelled] = [[] as Candidate[], [...before]];
  let remaining = contenders;
  while (chosen.length < count) {
    await checkpoint(job, "Choosing clues", chosen.length / count);
    remaining = remaining.filter(
      ({ candidate: { classIndex }, utility, leastUtility }) =>
        utility >= leastUtility && keepsBalance(labelled[classIndex], utility, fair[classIndex]),
    );
    if (remaining.length === 0) break;
    const total = sum(labelled);
    const merits = remaining.map(({ candidate: { classIndex, gain }, utility }) => {
      const share = shares[classIndex];
      const need = (share * (total + PSEUDO_ROWS)) / (labelled[classIndex] + share * PSEUDO_ROWS);
      return meritOf(utility, gain) * Math.min(need, MOST_NEED) ** NEED_POWER;
    });
    const { candidate, utility } = remaining[argmax(merits)];
    chosen.push(candidate);
    labelled[candidate.classIndex] += utility;
    const taken = new Set(candidate.matches);
    remaining = remaining.map((contender) => {
      const left = contender.left.filter((row) => !taken.has(row));
      return { ...contender, left, utility: totalUtility(left, contender.candidate) };
    });
  }
  return { chosen, labelled };
}

/** A class may overshoot its fair size if that leaves it nearer, by ratio, than it was. */
function keepsBalance(rows: number, added: number, fair: number): boolean {
  return rows + added <= MOST_SKEW * fair || rows * (rows + added) <= fair ** 2;
}

function totalUtility(evidence: EvidenceRow[], { classIndex }: Candidate): number {
  return evidence.reduce((total, row) => total + utilityOf(row, classIndex), 0);
}

/** A clue that repeats an LF would settle conflicts only by casting the same vote twice. */
function repeatsAnLf({ matches, classIndex }: Candidate, isOneClass: boolean[]): boolean {
  const shared = new Uint32Array(isOneClass.length);
  for (const row of matches) {
    const { lfs, classes } = row.votes;
    for (let at = 0; at < lfs.length; at++) if (classes[at] === classIndex) shared[lfs[at]]++;
  }
  return shared.some((rows, lf) => isOneClass[lf] && rows >= REPEATED * matches.length);
}
