// The rows that the model is fitted to. Each LF gets the same budget of spans, so a rare LF keeps all of its rows.

import { type Span, spansOfList } from "../../analysis/lists/spans.ts";
import type { Stratum } from "../../analysis/pattern-counts.ts";
import type { Pattern } from "../../analysis/patterns.ts";
import type { ListEvidence } from "../list-evidence.ts";
import type { Claim, Site, SiteReader } from "./sites.ts";

/** How many spans are read of the rows without gold, and again of those with it. */
const MOST_CLAIMS = 40_000;
const LEAST_CLAIMS_OF_AN_LF = 300;

export interface SampledRows {
  /** Its count is scaled up, to stand also for the rows that were left out. */
  stratum: Stratum;
  /** How many rows were really seen. */
  seen: number;
  claims: Claim[];
  sites: Site[];
  gold?: Span[];
}

/** Rows are drawn by a hash of their votes and gold, and come in an order that depends on nothing else. */
export function sampleRows({ table, strata, lists, logic, lfCount }: ListEvidence, reader: SiteReader): SampledRows[] {
  const patternOf = (index: number): Pattern => table.patterns[table.ofRow[index]];
  const totals = [new Float64Array(lfCount), new Float64Array(lfCount)];
  for (let index = 0; index < strata.length; index++) {
    const { lfs, classes: votes } = patternOf(index);
    const own = totals[Number(strata[index].usableGold >= 0)];
    for (let at = 0; at < lfs.length; at++) own[lfs[at]] += strata[index].count * logic.claimsIn(votes[at]);
  }
  const budget = Math.max(LEAST_CLAIMS_OF_AN_LF, MOST_CLAIMS / lfCount);
  const drawn: { index: number; chance: number; goldKey: number }[] = [];
  for (let index = 0; index < strata.length; index++) {
    const { count, usableGold } = strata[index];
    const { lfs, classes: votes } = patternOf(index);
    if (lfs.length === 0 && usableGold < 0) continue;
    const own = totals[Number(usableGold >= 0)];
    const goldKey = usableGold < 0 ? 0 : logic.keyOf(usableGold);
    // Gold without a vote costs next to nothing, and shows how much the LFs miss.
    let [chance, hash] = [Number(lfs.length === 0), goldKey];
    for (let at = 0; at < lfs.length; at++) {
      // A row with more spans than the whole budget, such as a book, still has a fair chance.
      chance = Math.max(chance, (count * Math.max(budget, 3 * logic.claimsIn(votes[at]))) / own[lfs[at]]);
      hash = Math.imul(hash ^ logic.keyOf(votes[at]), 0x9e3779b1) + lfs[at];
      hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
    }
    if ((hash >>> 0) / 2 ** 32 < chance) drawn.push({ index, chance: Math.min(1, chance), goldKey });
  }
  return drawn
    .sort(
      (a, b) =>
        table.ofRow[a.index] - table.ofRow[b.index] ||
        a.goldKey - b.goldKey ||
        flagsOf(strata[a.index]) - flagsOf(strata[b.index]) ||
        strata[a.index].count - strata[b.index].count,
    )
    .map(({ index, chance }) => {
      const [stratum, pattern] = [strata[index], patternOf(index)];
      const claims = reader.claimsOf(pattern);
      return {
        stratum: { ...stratum, count: stratum.count / chance },
        seen: stratum.count,
        claims,
        sites: reader.sitesOf(claims),
        gold: stratum.usableGold < 0 ? undefined : spansOfList(lists.at(stratum.usableGold)),
      };
    });
}

function flagsOf({ gold, usableGold, isPicked, isInCorpus, isInTest }: Stratum): number {
  return [gold >= 0, usableGold >= 0, isPicked, isInCorpus, isInTest].reduce(
    (bits, flag) => 2 * bits + Number(flag),
    0,
  );
}
