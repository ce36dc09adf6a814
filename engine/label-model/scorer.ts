import type { Pattern } from "../analysis/patterns.ts";
import { softmax } from "../analysis/probability.ts";

export interface Scores {
  add(classIndex: number, weight: number): void;
}

/** A fitted model in log space: a row's probabilities are the softmax of the offsets plus what its votes add. */
export interface Scorer {
  /** The share of all rows believed to be of each class. */
  balance: number[];
  offsets: Float64Array;
  addVotes(pattern: Pattern, scores: Scores): void;
}

export function logsOf(shares: number[]): Float64Array {
  return Float64Array.from(shares, Math.log);
}

export function probabilitiesOf(scorer: Scorer, pattern: Pattern): Float64Array {
  const scores = scorer.offsets.slice();
  scorer.addVotes(pattern, {
    add(classIndex, weight) {
      scores[classIndex] += weight;
    },
  });
  return softmax(scores);
}

/** The mean of two models' scores. */
export function averaged(first: Scorer, second: Scorer): Scorer {
  return {
    balance: first.balance.map((share, index) => (share + second.balance[index]) / 2),
    offsets: first.offsets.map((offset, index) => (offset + second.offsets[index]) / 2),
    addVotes(pattern, scores) {
      const halves: Scores = { add: (classIndex, weight) => scores.add(classIndex, weight / 2) };
      first.addVotes(pattern, halves);
      second.addVotes(pattern, halves);
    },
  };
}
