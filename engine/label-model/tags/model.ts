// The label model of a multi-label project: majority vote on each tag.
import { pseudoVotesUpTo } from "../accuracy.ts";
import { ClaimAccuracies } from "../claim-accuracy.ts";
import type { ListEvidence } from "../list-evidence.ts";
import type { FittedLabelModel } from "../model.ts";

export function fitTags({ answers: { classes }, lists, lfCount }: ListEvidence): FittedLabelModel {
  const zeros = (): Float64Array => new Float64Array(classes.length);
  return {
    ...new ClaimAccuracies(lfCount).estimate(pseudoVotesUpTo(5)),
    summary: "Majority vote on each tag.",
    prior: [...zeros()],
    probabilities({ classes: votes }) {
      const codes = votes.flatMap((vote) => lists.at(vote));
      const countOf = (code: number): number => codes.filter((each) => each === code).length;
      return zeros().map((_, tag) => countOf(tag) && countOf(tag) / (countOf(tag) + countOf(tag + classes.length)));
    },
    explain: ({ lfs }) => ({ prior: zeros(), contributions: lfs.map(zeros), other: zeros() }),
    decide: (probabilities) => lists.numberOf([...classes.keys()].filter((tag) => probabilities[tag] > 0.5)),
  };
}
