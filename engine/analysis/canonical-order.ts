import type { PatternCounts } from "./pattern-counts.ts";
import { PLAIN_VOTES, type VoteLogic } from "./vote-logic.ts";

const ROUNDS = 2;

/**
 * Hashes each LF by its own votes and by the other votes on its rows, as Weisfeiler and Leman's colour refinement does.
 * Once LFs are sorted by this key, the same votes give the same floating-point sums and the same random draws, whatever
 * the LFs' names and the order of rows and LFs.
 */
export function orderKeys({ strata, columns }: PatternCounts, { keyOf }: VoteLogic = PLAIN_VOTES): number[] {
  // The hashes wrap around at 32 bits, so it does no harm if a count overflows too.
  const counts = new Int32Array(strata.map(({ count }) => count));
  const gold = strata.map(({ usableGold }) => (usableGold < 0 ? usableGold : keyOf(usableGold)));
  let keys = columns.map(({ rows }) => rows.reduce((votes, stratum) => (votes + counts[stratum]) | 0, 0));
  for (let round = 0; round < ROUNDS; round++) {
    const rowKeys = new Int32Array(gold);
    for (const [lf, { rows, classes }] of columns.entries())
      for (let vote = 0; vote < rows.length; vote++) rowKeys[rows[vote]] += mix(keys[lf], keyOf(classes[vote]));
    keys = columns.map(({ rows, classes }) => {
      let key = 0;
      for (let vote = 0; vote < rows.length; vote++)
        key = (key + Math.imul(counts[rows[vote]], mix(rowKeys[rows[vote]], keyOf(classes[vote])))) | 0;
      return key;
    });
  }
  return keys;
}

/** Scrambles two integers, so that sums of the results seldom collide. */
export function mix(key: number, classIndex: number): number {
  const spread = Math.imul(key ^ Math.imul(classIndex + 1, 0x9e3779b1), 0x85ebca6b);
  const folded = Math.imul(spread ^ (spread >>> 15), 0xc2b2ae35);
  return folded ^ (folded >>> 16);
}
