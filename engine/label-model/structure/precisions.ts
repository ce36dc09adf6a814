import { sum } from "../../analysis/arithmetic.ts";
import { classCounter } from "../../analysis/patterns.ts";
import type { VoteIndex } from "../vote-index.ts";

// A stance's gain g is how far it is from chance to perfect: its precision is balance + g·(1 − balance).
/** Before any evidence. A keyword is usually surer than a rule that has an answer for several classes. */
const USUAL_GAIN = { oneClass: 0.73, severalClasses: 0.5 };
const GAINS = { contrary: -0.7, lowest: 0.01, highest: 0.94 };
const RARE = 0.1;
const LAST_POINTS = 0.06;
const BREADTH_PENALTY = 0.2;
/** Standard deviations: of a project's gains around the usual, of one gain around its project's, and of what conflicts show. */
const SPREADS = { project: 0.14, stance: 0.35, reading: 0.45 };
/** The sampling variance of a ratio of conflicts to those expected, times the expected. */
const COUNT_NOISE = 0.6;
const SWEEPS = 12;

/** What is to be expected of a joint vote: more, where the user says it fixes or reinforces; nothing, after a tie. */
export type Standing = "vouched" | "tied";

export interface Hunches {
  standings: Map<number, Standing>;
  /** Sources that go against the others. */
  contrary: Set<number>;
}

/**
 * Each stance's precision, from how seldom it meets votes for other classes. Two stances for different classes meet
 * 1 − g·g′ times as often as by chance, whatever the class balance. Agreement is left out: rules for one class overlap
 * or exclude each other for reasons that have nothing to do with being right.
 */
export function estimatePrecisions(
  votes: VoteIndex,
  balance: number[],
  hunches: Hunches = { standings: new Map(), contrary: new Set() },
): number[] {
  const { stances, rows } = votes;
  const starts = stances.map((_, stance) => startingGain(votes, stance, balance, hunches));
  const conflicts = countConflicts(votes);
  const byChance = amongOpponents(
    votes,
    stances.map((stance) => stance.votes / rows),
  );

  let gains = starts;
  let shift = 0;
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    const opposing = amongOpponents(
      votes,
      stances.map((stance, index) => (gains[index] * stance.votes) / rows),
    );
    const readings = stances.map(({ lf, votes: size }, stance) => {
      const expected = size * byChance[stance];
      if (expected < 1e-9 || hunches.contrary.has(lf)) return { gain: 0, weight: 0 };
      const opponentsGain = Math.max(0.05, opposing[stance] / byChance[stance]);
      return {
        gain: (1 - conflicts[stance] / expected) / opponentsGain,
        weight: opponentsGain ** 2 / (SPREADS.reading ** 2 + COUNT_NOISE / expected),
      };
    });
    // One author wrote them all, so what most of the LFs show is likely of the rest.
    const says = readings.map(({ weight }) => weight / (1 + weight * SPREADS.stance ** 2));
    const pull = sum(readings.map(({ gain }, stance) => says[stance] * (gain - starts[stance])));
    shift = (shift + pull / (sum(says) + SPREADS.project ** -2)) / 2;
    gains = readings.map(({ gain, weight }, stance) => {
      if (starts[stance] < 0) return starts[stance];
      const best = ((starts[stance] + shift) * SPREADS.stance ** -2 + gain * weight) / (SPREADS.stance ** -2 + weight);
      return Math.max(GAINS.lowest, Math.min((gains[stance] + best) / 2, highestGain(stances[stance].votes / rows)));
    });
  }
  return stances.map(({ classIndex }, stance) => {
    const chance = balance[classIndex];
    return chance + gains[stance] * (gains[stance] < 0 ? chance : 1 - chance);
  });
}

/** An LF that gives every row one class tells nothing, so the bound falls to 0 over the last few points of coverage. */
function highestGain(coverage: number): number {
  return Math.min(GAINS.highest, (1 - coverage) / LAST_POINTS);
}

function startingGain(votes: VoteIndex, stance: number, balance: number[], { standings, contrary }: Hunches): number {
  const { lf, classIndex, votes: size } = votes.stances[stance];
  if (contrary.has(lf)) return GAINS.contrary;
  if (standings.get(lf) === "tied") return GAINS.lowest;
  // At the lower gain, a lone vote for a rare class would lose to the balance.
  const isRare = balance[classIndex] < Math.min(RARE, 0.5 / balance.length);
  const usual = votes.lfs[lf].stances.size > 1 && !isRare ? USUAL_GAIN.severalClasses : USUAL_GAIN.oneClass;
  // An LF can't be precise on more rows than its class has.
  const breadth = size / votes.rows / balance[classIndex];
  return (standings.get(lf) === "vouched" ? (1 + usual) / 2 : usual) / Math.sqrt(1 + BREADTH_PENALTY * breadth ** 2);
}

/** For each stance, the votes for other classes on its rows. */
function countConflicts({ groups, stancesIn, stances, classCount }: VoteIndex): Float64Array {
  const conflicts = new Float64Array(stances.length);
  const countVotes = classCounter(classCount);
  for (const [group, { classes, count }] of groups.entries()) {
    const votesFor = countVotes(classes);
    for (let vote = 0; vote < classes.length; vote++)
      conflicts[stancesIn[group][vote]] += count * (classes.length - votesFor[classes[vote]]);
  }
  return conflicts;
}

/** For each stance, the sum of `values` over the stances of other LFs for other classes. */
function amongOpponents({ stances, lfs, classCount }: VoteIndex, values: number[]): number[] {
  const [byLf, byClass] = [new Float64Array(lfs.length), new Float64Array(classCount)];
  for (const [stance, { lf, classIndex }] of stances.entries()) {
    byLf[lf] += values[stance];
    byClass[classIndex] += values[stance];
  }
  const total = sum(byClass);
  return stances.map(({ lf, classIndex }, stance) => total - byLf[lf] - byClass[classIndex] + values[stance]);
}
