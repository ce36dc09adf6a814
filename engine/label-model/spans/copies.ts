// Finds LFs that repeat each other, such as one dictionary matched with and without regard to case.
import { compareSpans } from "../../analysis/lists/spans.ts";
import type { Dependency } from "../../core/dependency.ts";
import { increment } from "../../core/grouping.ts";
import type { SampledRows } from "./sample.ts";
import { type Candidate, DENIES } from "./sites.ts";

/** Two LFs are copies if this share of the spans that either gives are given by both (the Jaccard index). */
const LEAST_SHARED = 0.85;
/** Fewer spans than this may be the same just because both LFs are right. */
const LEAST_SPANS = 10;

export interface Families {
  /** For each LF, the first of the LFs that it is a copy of, or itself. */
  of: number[];
  /** What each LF's vote counts as: one over the size of its family. */
  shares: number[];
}

export function findFamilies(sample: SampledRows[], lfCount: number, declared: Dependency[]): Families {
  const totals = new Float64Array(lfCount);
  const shared = new Map<number, number>();
  for (const { claims, stratum } of sample)
    for (let at = 0; at < claims.length; at++) {
      const { lf } = claims[at];
      totals[lf] += stratum.count;
      for (let other = at - 1; other >= 0 && compareSpans(claims[other], claims[at]) === 0; other--)
        increment(shared, claims[other].lf * lfCount + lf, stratum.count);
    }
  let of = Array.from(totals.keys());
  const join = (a: number, b: number): void => {
    const [kept, dropped] = [Math.min(of[a], of[b]), Math.max(of[a], of[b])];
    if (kept !== dropped) of = of.map((family) => (family === dropped ? kept : family));
  };
  for (const { kind, from, to } of declared) if (kind === "similar") join(from, to);
  for (const [pair, both] of shared) {
    const [a, b] = [Math.floor(pair / lfCount), pair % lfCount];
    if (both >= LEAST_SPANS && both >= LEAST_SHARED * (totals[a] + totals[b] - both)) join(a, b);
  }
  const sizes = new Map<number, number>();
  for (const family of of) increment(sizes, family);
  return { of, shares: of.map((family) => 1 / (sizes.get(family) as number)) };
}

/** How many families have a span that touches the candidate, leaving denials aside. */
export function countFamilies({ links }: Candidate, { of }: Families): number {
  if (links.length === 1) return 1;
  const families = new Set<number>();
  for (const { claim, relation } of links) if (relation !== DENIES) families.add(of[claim.lf]);
  return families.size;
}
