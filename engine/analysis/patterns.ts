import { increment } from "../core/grouping.ts";
import { splitByVotes } from "./partition.ts";
import type { PatternCounts } from "./pattern-counts.ts";
import { PLAIN_VOTES, type VoteLogic } from "./vote-logic.ts";
import { NONE } from "./votes.ts";

/** The votes that some rows have in common: LF `lfs[i]` votes for `classes[i]`, and the rest abstain. */
export interface Pattern {
  lfs: number[];
  classes: number[];
  /** How many rows have it. */
  count: number;
}

export interface PatternTable {
  /** The order of the patterns doesn't depend on the order of the rows. */
  patterns: Pattern[];
  /** Each row's index into `patterns`. */
  ofRow: Uint32Array;
}

/** Groups strata by their votes alone. The result's `ofRow` is indexed by stratum. */
export function groupIntoPatterns(
  { strata, columns }: PatternCounts,
  { keyOf }: VoteLogic = PLAIN_VOTES,
): PatternTable {
  const { ofRow, firstRows } = splitByVotes(columns, new Uint32Array(strata.length), 1);
  // The votes are laid out flat first: growing each pattern's arrays vote by vote is several times slower.
  const starts = new Uint32Array(strata.length + 1);
  for (const { rows } of columns) for (let vote = 0; vote < rows.length; vote++) starts[rows[vote] + 1]++;
  for (let stratum = 0; stratum < strata.length; stratum++) starts[stratum + 1] += starts[stratum];
  const ends = starts.slice();
  const [allLfs, allClasses] = [new Int32Array(starts[strata.length]), new Int32Array(starts[strata.length])];
  for (const [lf, { rows, classes }] of columns.entries())
    for (let vote = 0; vote < rows.length; vote++) {
      const at = ends[rows[vote]]++;
      allLfs[at] = lf;
      allClasses[at] = classes[vote];
    }
  const found = firstRows.map((stratum): Pattern => {
    const [start, length] = [starts[stratum], ends[stratum] - starts[stratum]];
    const [lfs, classes] = [new Array<number>(length), new Array<number>(length)];
    for (let at = 0; at < length; at++) {
      lfs[at] = allLfs[start + at];
      classes[at] = allClasses[start + at];
    }
    return { lfs, classes, count: 0 };
  });
  for (const [stratum, { count }] of strata.entries()) found[ofRow[stratum]].count += count;

  const order = [...found.keys()].sort((a, b) => comparePatterns(found[a], found[b], keyOf));
  const rankOf = new Uint32Array(found.length);
  for (const [rank, set] of order.entries()) rankOf[set] = rank;
  return { patterns: order.map((set) => found[set]), ofRow: renumber(ofRow, rankOf) };
}

/** Replaces each number n with `newOf[n]`, in place. */
export function renumber(numbers: Uint32Array, newOf: Uint32Array): Uint32Array {
  for (let at = 0; at < numbers.length; at++) numbers[at] = newOf[numbers[at]];
  return numbers;
}

function comparePatterns(a: Pattern, b: Pattern, keyOf: VoteLogic["keyOf"]): number {
  for (let vote = 0; vote < Math.min(a.lfs.length, b.lfs.length); vote++) {
    const order = a.lfs[vote] - b.lfs[vote] || keyOf(a.classes[vote]) - keyOf(b.classes[vote]);
    if (order !== 0) return order;
  }
  return a.lfs.length - b.lfs.length;
}

export function voteOf({ lfs, classes }: Pattern, lf: number): number {
  const at = lfs.indexOf(lf);
  return at < 0 ? NONE : classes[at];
}

/** The pattern with only some of its votes. */
export function votesWhere({ lfs, classes, count }: Pattern, isKept: (lf: number, vote: number) => boolean): Pattern {
  return {
    lfs: lfs.filter((lf, at) => isKept(lf, classes[at])),
    classes: classes.filter((vote, at) => isKept(lfs[at], vote)),
    count,
  };
}

/** How often each class occurs, in the order of first occurrence. */
export function countByClass<Class>(classes: Class[]): Map<Class, number> {
  const counts = new Map<Class, number>();
  for (const classIndex of classes) increment(counts, classIndex);
  return counts;
}

/** The class with the most votes. On a tie it is the one that occurs first. */
export function plurality(classes: number[]): { winner: number; isTie: boolean } {
  const [first, second] = [...countByClass(classes)].sort(([, a], [, b]) => b - a);
  return { winner: first[0], isTie: first[1] === second?.[1] };
}

/** A `countByClass` for hot loops. It reuses one array, so the counts are valid only until the next call. */
export function classCounter(classCount: number): (classes: number[]) => Uint32Array {
  const counts = new Uint32Array(classCount);
  let counted: number[] = [];
  return (classes) => {
    for (const classIndex of counted) counts[classIndex] = 0;
    for (const classIndex of classes) counts[classIndex]++;
    counted = classes;
    return counts;
  };
}

export function hasConflict({ classes }: Pattern, logic: VoteLogic = PLAIN_VOTES): boolean {
  if (classes.every((vote) => vote < logic.plainBelow)) return classes.some((vote) => vote !== classes[0]);
  return [...new Set(classes)].some((vote, at, all) => all.slice(0, at).some((other) => logic.conflict(vote, other)));
}
