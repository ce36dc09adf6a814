// The label model of a multi-label project. Each tag is a question of its own:
//
//   P(tag | votes) = sigmoid(offset(tag) + Σ over the votes on the tag of what each adds)
//
// A row gets the tags whose probabilities are above their thresholds. docs/label-models/tags.md has the reasoning.

import { TagThresholds, tagsAbove } from "../../analysis/lists/tag-thresholds.ts";
import { median, sigmoid } from "../../analysis/math/arithmetic.ts";
import type { Pattern } from "../../analysis/patterns.ts";
import { pseudoVotesUpTo } from "../accuracy.ts";
import type { ListEvidence } from "../list-evidence.ts";
import type { FittedLabelModel, LogitParts } from "../model.ts";
import { type JudgedTag, learnTagAccuracies } from "./accuracies.ts";
import { type Basis, type FittedTag, fitEachTag } from "./fit.ts";
import { summarise } from "./summary.ts";
import { findTaggers, groupByTag, lfOf, splitPattern, type TagGroup, type TagSpace } from "./votes.ts";
import { logOddsOf } from "./weights.ts";

/** How many gold votes the model's estimate of an accuracy counts as, at most. */
const PSEUDO_VOTES: Record<Basis, number> = { majority: 1, assumed: 2, learned: 6, crowd: 30 };
/** Majority vote's certainties are stored as large log-odds, and come out as 0 and 1. */
const NEGLIGIBLE = 1e-15;

export function fitTags(evidence: ListEvidence): FittedLabelModel {
  const { answers, lists, table, strata, lfCount, name } = evidence;
  const tagCount = answers.classes.length;
  const space = { lists, tagCount, taggers: findTaggers(table.patterns, lists, tagCount) };
  const byTag = groupByTag(table, strata, space);
  const { tags, ignoresGold } = fitEachTag(byTag, evidence, space);
  const prior = tags.map((tag) => probabilityOf(tag, []));
  const thresholds = name === "majority" ? prior.map(() => 0.5) : thresholdsOf(tags, byTag, prior);

  const judged = tags.map(
    (tag, index): JudgedTag => ({
      groups: byTag[index],
      threshold: thresholds[index],
      pseudoVotes: pseudoVotesUpTo(PSEUDO_VOTES[tag.basis]),
      judge({ votes }) {
        const probability = probabilityOf(tag, votes);
        const isShared = new Set(votes.map((vote) => lfOf(tag.voters.asVoter(vote)))).size > 1;
        return { probabilityAt: () => probability, isShared };
      },
    }),
  );
  return {
    ...learnTagAccuracies(judged, lfCount, pseudoVotesUpTo(median(tags.map(({ basis }) => PSEUDO_VOTES[basis])))),
    summary: summarise(tags, evidence, ignoresGold),
    prior,
    probabilities(pattern) {
      const { named, omissions } = splitPattern(pattern, space);
      const probabilities = new Float64Array(prior);
      if (omissions.length > 0)
        for (const [index, tag] of tags.entries()) probabilities[index] = probabilityOf(tag, omissions);
      for (const [index, votes] of named) probabilities[index] = probabilityOf(tags[index], votes);
      return probabilities;
    },
    explain: (pattern) => explain(tags, pattern, space),
    decide: (probabilities) => lists.numberOf(tagsAbove(probabilities, thresholds)),
  };
}

function probabilityOf({ voters, weights }: FittedTag, votes: number[]): number {
  const probability = sigmoid(logOddsOf(weights, voters.merge(votes)));
  return probability < NEGLIGIBLE ? 0 : probability;
}

function thresholdsOf(tags: FittedTag[], byTag: TagGroup[][], prior: number[]): number[] {
  const thresholds = new TagThresholds(tags.length);
  for (const [index, groups] of byTag.entries())
    for (const { votes, count } of groups) thresholds.add(index, probabilityOf(tags[index], votes), count);
  return thresholds.choose({ withoutEvidence: prior });
}

/** What a voter adds is shared among those of its LFs that say what it says. */
function explain(tags: FittedTag[], pattern: Pattern, space: TagSpace): LogitParts {
  const { named, omissions } = splitPattern(pattern, space);
  const contributions = pattern.lfs.map(() => new Float64Array(tags.length));
  for (const [index, { voters, weights }] of tags.entries()) {
    const votes = named.get(index) ?? omissions;
    const merged = voters.merge(votes);
    for (const [at, weight] of weights.weigh(merged).entries()) {
      const behind = votes.filter((vote) => voters.asVoter(vote) === merged[at]);
      for (const vote of behind) contributions[pattern.lfs.indexOf(lfOf(vote))][index] = weight / behind.length;
    }
  }
  const prior = Float64Array.from(tags, ({ weights }) => weights.offset);
  return { prior, contributions, other: new Float64Array(tags.length) };
}
