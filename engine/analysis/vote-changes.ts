import { addToGroup } from "../core/grouping.ts";
import type { VoteColumn } from "./votes.ts";

/** The rows on which an edit added, removed or switched a vote. Each list is ascending. */
interface VoteChanges {
  added: number[];
  removed: number[];
  switched: number[];
}

/** With `differ`, which takes one column on each side, a vote is switched only where that holds. */
export function voteChanges(
  before: VoteColumn[],
  after: VoteColumn[],
  differ?: (a: number, b: number) => unknown,
): VoteChanges {
  const [was, is] = [joined(before), joined(after)];
  const changes: VoteChanges = { added: [], removed: [], switched: [] };
  for (let [old, now] = [0, 0]; old < was.rows.length || now < is.rows.length; )
    if (now === is.rows.length || was.rows[old] < is.rows[now]) changes.removed.push(was.rows[old++]);
    else if (old === was.rows.length || is.rows[now] < was.rows[old]) changes.added.push(is.rows[now++]);
    else {
      const [a, b] = [was.classes[old++], is.classes[now++]];
      if (a !== b && (!differ || differ(a as number, b as number))) changes.switched.push(is.rows[now - 1]);
    }
  return changes;
}

/** Merges several LFs into one column. Where they share a row, its "class" is a text that lists all their votes. */
function joined(columns: VoteColumn[]): { rows: Uint32Array; classes: ArrayLike<number | string> } {
  if (columns.length === 1) return columns[0];
  const votes = new Map<number, number[]>();
  for (const { rows, classes } of columns) for (const [at, row] of rows.entries()) addToGroup(votes, row, classes[at]);
  const rows = Uint32Array.from(votes.keys()).sort();
  const voteOn = (row: number, all = votes.get(row) ?? []): number | string =>
    all.length === 1 ? all[0] : all.sort().join();
  return { rows, classes: Array.from(rows, (row) => voteOn(row)) };
}

export function haveSameVotes(a: VoteColumn, b: VoteColumn): boolean {
  return (
    a === b ||
    (a.rows.length === b.rows.length &&
      a.rows.every((row, at) => row === b.rows[at] && a.classes[at] === b.classes[at]))
  );
}
