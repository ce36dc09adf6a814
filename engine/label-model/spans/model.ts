// The label model of a span project. Each span c that an LF proposes is a candidate, and
//
//   P(c) = P(c is chosen) · σ(prior_k + Σ_LFs entity(LF, what it says of c, k)),  where k is c's class.
//
// The first factor weighs disagreement on type and boundaries. Among candidates that overlap, each set that doesn't
// overlap and isn't empty has a probability in proportion to exp Σ_c Σ_claims choice(LF, what it says of c, k). The second
// factor asks whether there is an entity at all, which is where silence counts.
//
// agreement.ts learns the weights from the votes, and gold.ts corrects them.
import { bestSegmentation } from "../../analysis/lists/segmentation.ts";
import { listOfSpans } from "../../analysis/lists/spans.ts";
import { counted, percent } from "../../core/wording.ts";
import { pseudoVotesUpTo } from "../accuracy.ts";
import type { ListEvidence } from "../list-evidence.ts";
import type { FittedLabelModel } from "../model.ts";
import { learnSpanAccuracies } from "./accuracies.ts";
import { learnFromAgreement } from "./agreement.ts";
import { type Families, findFamilies } from "./copies.ts";
import { explainCandidates } from "./explain.ts";
import { learnFromGold } from "./gold.ts";
import { fitMajority } from "./majority.ts";
import { sampleRows } from "./sample.ts";
import { SiteReader } from "./sites.ts";
import { thresholdOf } from "./threshold.ts";
import { Scorer } from "./weights.ts";

const PSEUDO_VOTES = pseudoVotesUpTo(11);

export function fitSpans(evidence: ListEvidence): FittedLabelModel {
  const { name, answers, lists, lfCount, partlyAsked, dependencies } = evidence;
  const reader = new SiteReader(answers, lists);
  const sample = sampleRows(evidence, reader);
  const families = findFamilies(sample, lfCount, dependencies);
  if (name === "majority") return fitMajority(evidence, { reader, sample, families });

  const fromVotes = learnFromAgreement(sample, { reader, classCount: answers.classes.length, families, partlyAsked });
  const weights = learnFromGold(fromVotes, sample, families);
  const scorer = new Scorer(weights);
  const probabilities = sample.map(({ sites }) => scorer.probabilities(sites));
  const threshold = thresholdOf(sample, probabilities);
  const { byClass, ...accuracies } = learnSpanAccuracies(
    evidence,
    { reader, sample, families },
    probabilities,
    PSEUDO_VOTES,
  );
  return {
    ...accuracies,
    byClass: byClass.map((learned) => ({ ...learned, threshold })),
    summary: summarise(weights !== fromVotes, families, threshold),
    prior: [],
    candidates: (pattern) => reader.spansIn(pattern),
    probabilities: (pattern) => scorer.probabilities(reader.sitesIn(pattern)),
    explain: (pattern) => explainCandidates(pattern, reader.sitesIn(pattern), scorer),
    decide(own, pattern) {
      const gains = own.map((probability) => probability - threshold);
      return lists.numberOf(listOfSpans(bestSegmentation(reader.candidatesOf(pattern), gains)));
    },
  };
}

function summarise(hasGold: boolean, { shares }: Families, threshold: number): string {
  const copies = shares.filter((share) => share < 1).length;
  return [
    `Each LF's types, boundaries and silence are weighed by how it agrees with the others${hasGold ? " and with the gold" : ""}.`,
    copies > 0 && `${counted(copies, "LF")} repeat others, and each such set counts once.`,
    `To aim at the best F1, a span is kept if its probability is above ${percent(threshold, 0)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}
