// Counts the conflicts that tell against an LF. Two rules that look for the same word conflict far more often than
// chance would have it. That shows one overlap in their wording, and not that either is wrong on its other rows.
import { classCounter } from "../../analysis/patterns.ts";
import type { VoteIndex } from "../vote-index.ts";
import type { LfPair } from "./pairs.ts";

/** A pair's excess over chance counts in full while it is well below `rows` + `timesChance` × chance. */
const USUAL_EXCESS = { rows: 4, timesChance: 8 };

/** What is known of how pairs of LFs overlap. */
export interface Overlaps {
  pairs: LfPair[];
  /** The pairs in which `a` is an exception to `b`. */
  exceptions: LfPair[];
}

/**
 * For each `LfClass`, how many votes for other classes there are on its rows. Beyond chance, those from one rule count
 * only by their logarithm, and those from a rule to which it is an exception don't count.
 */
export function countConflicts(votes: VoteIndex, { pairs, exceptions }: Overlaps): Float64Array {
  const conflicts = countOpposingVotes(votes);
  const isRule = (lf: number): boolean => votes.lfs[lf].lfClasses.size === 1;
  const forgive = (rule: number, count: number): void => {
    for (const lfClass of votes.lfs[rule].lfClasses.values()) conflicts[lfClass] -= count;
  };
  for (const { a, both, bothByChance } of exceptions) forgive(a, both - bothByChance);
  const excepted = new Set(exceptions.map(({ a, b }) => `${a} ${b}`));
  for (const { a, b, both, agree, bothByChance } of pairs) {
    if (both <= bothByChance || agree > 0 || !isRule(a) || !isRule(b)) continue;
    const [excess, usual] = [both - bothByChance, USUAL_EXCESS.rows + USUAL_EXCESS.timesChance * bothByChance];
    const forgiven = excess - usual * Math.log1p(excess / usual);
    if (!excepted.has(`${a} ${b}`)) forgive(a, forgiven);
    if (!excepted.has(`${b} ${a}`)) forgive(b, forgiven);
  }
  return conflicts;
}

function countOpposingVotes({ groups, lfClassesIn, lfClasses, classCount }: VoteIndex): Float64Array {
  const conflicts = new Float64Array(lfClasses.length);
  const countVotes = classCounter(classCount);
  for (const [group, { classes, count }] of groups.entries()) {
    const votesFor = countVotes(classes);
    for (let vote = 0; vote < classes.length; vote++)
      conflicts[lfClassesIn[group][vote]] += count * (classes.length - votesFor[classes[vote]]);
  }
  return conflicts;
}
