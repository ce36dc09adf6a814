// Majority vote on spans: a candidate's probability is the share that propose it of the LFs that touch it. The label is
// the spans that don't overlap and have the most votes, less their denials. A tie goes to the longer span.
import { bestSegmentation } from "../../analysis/lists/segmentation.ts";
import { listOfSpans } from "../../analysis/lists/spans.ts";
import { pseudoVotesUpTo } from "../accuracy.ts";
import type { ListEvidence } from "../list-evidence.ts";
import type { FittedLabelModel } from "../model.ts";
import { type FittedRows, learnSpanAccuracies } from "./accuracies.ts";
import { finiteLogit } from "./explain.ts";
import { type Candidate, candidatesIn, DENIES, SAME, type SiteReader } from "./sites.ts";
import { isFirstOfLf } from "./weights.ts";

const PSEUDO_VOTES = pseudoVotesUpTo(5);
const TIE_BREAK = 1e-9;

export function fitMajority(evidence: ListEvidence, rows: FittedRows): FittedLabelModel {
  const { reader, sample } = rows;
  const shareOf = (candidate: Candidate): number => {
    const { votes, voters } = tally(candidate, reader);
    return votes / voters;
  };
  // A lone vote has the whole share, but is taken to be right three times in four.
  const chanceOf = (candidate: Candidate): number => {
    const { votes, voters } = tally(candidate, reader);
    return (votes + Math.min(1, votes) / 2) / (voters + 1);
  };
  const chances = sample.map(({ sites }) => Float64Array.from(candidatesIn(sites), chanceOf));
  return {
    ...learnSpanAccuracies(evidence, rows, chances, PSEUDO_VOTES),
    summary: "Majority vote: all votes count alike.",
    prior: [],
    candidates: (pattern) => reader.spansIn(pattern),
    probabilities: (pattern) => Float64Array.from(reader.candidatesOf(pattern), shareOf),
    explain(pattern) {
      const candidates = reader.candidatesOf(pattern);
      const contributions = pattern.lfs.map((lf) =>
        Float64Array.from(candidates, ({ links }) => {
          const link = links.find(({ claim }) => claim.lf === lf);
          return link ? (link.relation === SAME ? 1 : -1) : 0;
        }),
      );
      const other = Float64Array.from(candidates, (candidate, place) =>
        contributions.reduce((rest, parts) => rest - parts[place], finiteLogit(shareOf(candidate))),
      );
      return { prior: new Float64Array(candidates.length), contributions, other };
    },
    decide(_, pattern) {
      const candidates = reader.candidatesOf(pattern);
      const gains = candidates.map((candidate) => {
        const { votes, denials } = tally(candidate, reader);
        return votes > denials ? votes - denials + TIE_BREAK * (candidate.end - candidate.start) : 0;
      });
      return evidence.lists.numberOf(listOfSpans(bestSegmentation(candidates, gains)));
    },
  };
}

/** A vote for a group is split among the group's classes. */
function tally({ links }: Candidate, reader: SiteReader): { votes: number; denials: number; voters: number } {
  let [votes, denials, voters] = [0, 0, 0];
  for (const [at, { claim, relation }] of links.entries()) {
    if (!isFirstOfLf(links, at)) continue;
    voters++;
    if (relation === SAME) votes += 1 / reader.classesOf(claim.code).length;
    if (relation === DENIES) denials++;
  }
  return { votes, denials, voters };
}
