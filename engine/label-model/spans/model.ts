// The label model of a span project: each proposed span's share of the votes that touch it.
import type { Pattern } from "../../analysis/patterns.ts";
import { compareSpans, listOfSpans, overlappingPairs, type Span, spansOfList } from "../../analysis/spans.ts";
import { pseudoVotesUpTo } from "../accuracy.ts";
import { ClaimAccuracies } from "../claim-accuracy.ts";
import type { ListEvidence } from "../list-evidence.ts";
import type { FittedLabelModel } from "../model.ts";

export function fitSpans({ answers: { classes }, lists, lfCount }: ListEvidence): FittedLabelModel {
  const spansIn = ({ classes: votes }: Pattern): Span[] =>
    votes.flatMap((vote) => spansOfList(lists.at(vote))).sort(compareSpans);
  const candidates = (pattern: Pattern): Span[] =>
    spansOfList(listOfSpans(spansIn(pattern).filter(({ code }) => code < classes.length)));
  return {
    ...new ClaimAccuracies(lfCount).estimate(pseudoVotesUpTo(5)),
    summary: "Majority vote on each span.",
    prior: [],
    candidates,
    probabilities: (pattern) =>
      Float64Array.from(candidates(pattern), (span) => {
        const pairs = overlappingPairs([span], spansIn(pattern));
        return pairs.filter(([, other]) => compareSpans(span, other) === 0).length / pairs.length;
      }),
    explain(pattern) {
      const zeros = (): Float64Array => new Float64Array(candidates(pattern).length);
      return { prior: zeros(), contributions: pattern.lfs.map(zeros), other: zeros() };
    },
    decide: (probabilities, pattern) =>
      lists.numberOf(listOfSpans(candidates(pattern).filter((_, at) => probabilities[at] > 0.5))),
  };
}
