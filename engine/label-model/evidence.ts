import type { PatternTable } from "../analysis/patterns.ts";
import { judgeGold } from "./gold-sample.ts";
import type { Declared, Evidence, RowGroup } from "./model.ts";
import { findCopies } from "./structure/copies.ts";
import { knownLinks } from "./structure/linked-sets.ts";
import { PairCounter } from "./structure/pairs.ts";
import { fitSkills } from "./structure/skills.ts";
import type { VoteIndex } from "./vote-index.ts";

export function gatherEvidence(votes: VoteIndex, declared: Declared): Evidence {
  const counter = new PairCounter(votes);
  const copies = findCopies(counter);
  const linked = knownLinks({ copies, ...declared });
  const extras = new Set(copies.flatMap((set) => set.slice(1)));
  const skills = fitSkills(
    counter,
    (a, b) => !extras.has(a) && !extras.has(b) && linked.rootOf(a) !== linked.rootOf(b),
  );
  return { ...declared, votes, copies, skills, goldSample: judgeGold(votes) };
}

/** Splits each pattern's rows by their gold class. */
export function groupByGold({ patterns, ofRow }: PatternTable, gold: Int16Array): RowGroup[] {
  const goldCounts = new Map<number, Map<number, number>>();
  for (let row = 0; row < gold.length; row++) {
    if (gold[row] < 0) continue;
    const counts = goldCounts.get(ofRow[row]) ?? new Map<number, number>();
    goldCounts.set(ofRow[row], counts.set(gold[row], (counts.get(gold[row]) ?? 0) + 1));
  }
  return patterns.flatMap((pattern, index) => {
    const counts = [...(goldCounts.get(index) ?? [])].sort(([a], [b]) => a - b);
    const withoutGold = counts.reduce((rest, [, count]) => rest - count, pattern.count);
    return [[-1, withoutGold], ...counts]
      .filter(([, count]) => count > 0)
      .map(([goldClass, count]) => ({ ...pattern, count, gold: goldClass }));
  });
}
