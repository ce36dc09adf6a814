import type { Pattern } from "../analysis/patterns.ts";
import { estimateAccuracy, tallyVotes } from "./accuracy.ts";
import type { LabelModel } from "./model.ts";

/** Each class gets its share of the row's votes. An LF's accuracy is its agreement with the others' votes. */
export const majority: LabelModel = {
  fit(evidence) {
    const { groups, lfCount, classCount } = evidence;
    const prior = new Array<number>(classCount).fill(1 / classCount);
    const probabilities = ({ classes }: Pattern): Float64Array => {
      if (classes.length === 0) return Float64Array.from(prior);
      const counts = new Float64Array(classCount);
      for (const classIndex of classes) counts[classIndex]++;
      return counts.map((count) => count / classes.length);
    };

    const sharedRight = new Float64Array(lfCount);
    for (const group of groups) {
      const { lfs, classes, count, gold } = group;
      if (gold >= 0 || lfs.length < 2) continue;
      const shares = probabilities(group);
      for (const [vote, lf] of lfs.entries())
        sharedRight[lf] += (count * (shares[classes[vote]] * lfs.length - 1)) / (lfs.length - 1);
    }
    return {
      prior,
      accuracies: tallyVotes(evidence).map((tally, lf) => estimateAccuracy(tally, sharedRight[lf])),
      weights: new Array<number>(lfCount).fill(1),
      probabilities,
    };
  },
};
