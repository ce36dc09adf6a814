// Estimates the precision of each LF's votes for each class, from conflicts alone. Write a precision as
//
//   balance + gain · (1 − balance)
//
// so that the gain runs from 0 (chance) to 1 (perfect). Two LFs that vote for different classes then meet 1 − gain ·
// gain′ times as often as by chance, whatever the balance. Agreement is left out, because rules for one class overlap
// or exclude each other for reasons that have nothing to do with being right.
import { sum } from "../../analysis/math/arithmetic.ts";
import type { VoteIndex } from "../vote-index.ts";
import { countConflicts, type Overlaps } from "./conflicts.ts";

/** The prior gain. A keyword rule is usually more precise than a rule that has an answer for several classes. */
const USUAL_GAIN = { oneClass: 0.83, severalClasses: 0.5 };
const GAINS = { anticorrelated: -0.7, lowest: 0.01, highest: 0.94 };
const RARE = 0.1;
const LAST_POINTS = 0.06;
/** How the prior gain falls with an LF's breadth, which is its votes over its class's rows. */
const BREADTH_PENALTY = { squared: 0.09, toTheFourth: 0.06 };
/** Standard deviations of a project's mean gain, of one gain around it, and of a gain measured from conflicts. */
const SPREADS = { project: 0.08, lfClass: 0.42, measurement: 0.45 };
/** The ratio of conflicts to expected conflicts has a sampling variance of this over the expected number. */
const COUNT_NOISE = 0.6;
const SWEEPS = 12;

/** A joint vote is `trusted` where one of its LFs fixes or reinforces another, and `tied` where its LFs are split. */
export type JointVoteKind = "trusted" | "tied";

/** What is known about some sources beforehand, and changes their gains. */
export interface SourceHints extends Overlaps {
  jointKinds: Map<number, JointVoteKind>;
  /** The sources that go against the others. */
  anticorrelated: Set<number>;
}

/** The precision of each `LfClass`. */
export function estimatePrecisions(
  votes: VoteIndex,
  balance: number[],
  hints: SourceHints = { jointKinds: new Map(), anticorrelated: new Set(), pairs: [], exceptions: [] },
): number[] {
  const { lfClasses, rows } = votes;
  const priors = lfClasses.map((_, lfClass) => priorGain(votes, lfClass, balance, hints));
  const conflicts = countConflicts(votes, hints);
  const byChance = amongOpponents(
    votes,
    lfClasses.map((lfClass) => lfClass.votes / rows),
  );

  let gains = priors;
  let shift = 0;
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    const opposing = amongOpponents(
      votes,
      lfClasses.map((lfClass, index) => (gains[index] * lfClass.votes) / rows),
    );
    const measurements = lfClasses.map(({ lf, votes: size }, lfClass) => {
      const expected = size * byChance[lfClass];
      if (expected < 1e-9 || hints.anticorrelated.has(lf)) return { gain: 0, weight: 0 };
      const opponentsGain = Math.max(0.05, opposing[lfClass] / byChance[lfClass]);
      return {
        gain: (1 - conflicts[lfClass] / expected) / opponentsGain,
        weight: opponentsGain ** 2 / (SPREADS.measurement ** 2 + COUNT_NOISE / expected),
      };
    });
    // One author wrote all the LFs, so their prior gains shift together toward what most of them show.
    const influences = measurements.map(({ weight }) => weight / (1 + weight * SPREADS.lfClass ** 2));
    const pull = sum(measurements.map(({ gain }, lfClass) => influences[lfClass] * (gain - priors[lfClass])));
    shift = (shift + pull / (sum(influences) + SPREADS.project ** -2)) / 2;
    gains = measurements.map(({ gain, weight }, lfClass) => {
      if (priors[lfClass] < 0) return priors[lfClass];
      const best =
        ((priors[lfClass] + shift) * SPREADS.lfClass ** -2 + gain * weight) / (SPREADS.lfClass ** -2 + weight);
      return Math.max(
        GAINS.lowest,
        Math.min((gains[lfClass] + best) / 2, highestGain(lfClasses[lfClass].votes / rows)),
      );
    });
  }
  return lfClasses.map(({ classIndex }, lfClass) => {
    const chance = balance[classIndex];
    return chance + gains[lfClass] * (gains[lfClass] < 0 ? chance : 1 - chance);
  });
}

/** An LF that gives every row one class says nothing, so the bound falls to 0 as its coverage nears 100%. */
function highestGain(coverage: number): number {
  return Math.min(GAINS.highest, (1 - coverage) / LAST_POINTS);
}

function priorGain(
  votes: VoteIndex,
  lfClass: number,
  balance: number[],
  { jointKinds, anticorrelated }: SourceHints,
): number {
  const { lf, classIndex, votes: size } = votes.lfClasses[lfClass];
  if (anticorrelated.has(lf)) return GAINS.anticorrelated;
  if (jointKinds.get(lf) === "tied") return GAINS.lowest;
  // With the lower prior gain, a lone vote for a rare class would lose to the class balance.
  const isRare = balance[classIndex] < Math.min(RARE, 0.5 / balance.length);
  const usual = votes.lfs[lf].lfClasses.size > 1 && !isRare ? USUAL_GAIN.severalClasses : USUAL_GAIN.oneClass;
  // An LF can't be precise on more rows than its class has.
  const breadth = size / votes.rows / balance[classIndex];
  const penalty = BREADTH_PENALTY.squared * breadth ** 2 + BREADTH_PENALTY.toTheFourth * breadth ** 4;
  return (jointKinds.get(lf) === "trusted" ? (1 + usual) / 2 : usual) / Math.sqrt(1 + penalty);
}

/** For each `LfClass`, the sum of `values` over those with another LF and another class. */
function amongOpponents({ lfClasses, lfs, classCount }: VoteIndex, values: number[]): number[] {
  const [byLf, byClass] = [new Float64Array(lfs.length), new Float64Array(classCount)];
  for (const [lfClass, { lf, classIndex }] of lfClasses.entries()) {
    byLf[lf] += values[lfClass];
    byClass[classIndex] += values[lfClass];
  }
  const total = sum(byClass);
  return lfClasses.map(({ lf, classIndex }, lfClass) => total - byLf[lf] - byClass[classIndex] + values[lfClass]);
}
