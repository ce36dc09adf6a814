// The share of each LF's spans that are exactly right. It is counted on gold rows, and expected on the sample of the rest.

import { haveSameOffsets, overlappingPairs, type Span, spansOfList } from "../../analysis/lists/spans.ts";
import type { Stratum } from "../../analysis/pattern-counts.ts";
import { increment } from "../../core/grouping.ts";
import type { PseudoVotes } from "../accuracy.ts";
import { ClaimAccuracies } from "../claim-accuracy.ts";
import type { ListEvidence } from "../list-evidence.ts";
import type { LearnedAccuracies, LearnedOfClass } from "../model.ts";
import { countFamilies, type Families } from "./copies.ts";
import type { SampledRows } from "./sample.ts";
import { type Claim, candidatesIn, DENIES, SAME, type SiteReader } from "./sites.ts";

export interface FittedRows {
  reader: SiteReader;
  sample: SampledRows[];
  families: Families;
}

/** `probabilities` has those of each sampled row's candidates. */
export function learnSpanAccuracies(
  { answers, lists, table, strata, lfCount }: ListEvidence,
  { reader, sample, families }: FittedRows,
  probabilities: Float64Array[],
  pseudoVotes: PseudoVotes,
): LearnedAccuracies & { byClass: LearnedOfClass[] } {
  const overall = new ClaimAccuracies(lfCount);
  const byClass = answers.classes.map(() => new ClaimAccuracies(lfCount));
  /** `support` is the probability of the entities that a claim names or, for a denial, that it rules out. */
  const add = (claims: Claim[], stratum: Stratum, support: Map<Claim, number>, shared?: Set<Claim>): void => {
    for (const claim of claims) {
      const share = Math.min(1, support.get(claim) ?? 0);
      const counts = {
        count: 1,
        right: reader.isDenial(claim.code) ? 1 - share : share,
        shared: shared?.has(claim) ? 1 : 0,
      };
      overall.add(claim.lf, stratum, counts);
      byClass[claim.code]?.add(claim.lf, stratum, counts);
    }
  };
  const bearsOn = (claim: Claim, entity: Span): boolean =>
    reader.isDenial(claim.code)
      ? !reader.allows(claim, entity)
      : reader.allows(claim, entity) && haveSameOffsets(claim, entity);

  // These sums are of whole numbers, so the order of the strata can't change them.
  for (const [index, stratum] of strata.entries()) {
    if (stratum.usableGold < 0) continue;
    const claims = reader.claimsOf(table.patterns[table.ofRow[index]]);
    const pairs = overlappingPairs(claims, spansOfList(lists.at(stratum.usableGold)));
    add(claims, stratum, new Map(pairs.filter((pair) => bearsOn(...pair)).map(([claim]) => [claim, 1])));
  }
  for (const [row, { stratum, claims, sites, gold }] of sample.entries()) {
    if (gold) continue;
    const [support, shared] = [new Map<Claim, number>(), new Set<Claim>()];
    for (const [place, candidate] of candidatesIn(sites).entries()) {
      const isShared = countFamilies(candidate, families) > 1;
      for (const { claim, relation } of candidate.links) {
        if (relation !== SAME && relation !== DENIES) continue;
        increment(support, claim, probabilities[row][place]);
        if (isShared || relation === DENIES) shared.add(claim);
      }
    }
    add(claims, stratum, support, shared);
  }
  return {
    ...overall.estimate(pseudoVotes),
    byClass: byClass.map((own) => ({ accuracies: own.estimate(pseudoVotes).accuracies })),
  };
}
