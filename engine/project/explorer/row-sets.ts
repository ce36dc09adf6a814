import type { AnyClue } from "../../analysis/suggestions/clue.ts";
import { voteChanges } from "../../analysis/vote-changes.ts";
import { NO_VOTES } from "../../analysis/votes.ts";
import type { Job } from "../../core/job.ts";
import { rowsToSettle } from "../gold/settling.ts";
import { labelsFromVotes } from "../labels.ts";
import { isCovered, type LfFigures, type Snapshot } from "../snapshot.ts";
import { doubtOfGold } from "./doubt.ts";
import { maskOfKind } from "./lists/differences.ts";
import { overruledRows } from "./pictures.ts";
import { findMatches, matchesWithDev } from "./search.ts";
import type { View } from "./view.ts";

/** Rows worth reading, named so that they can be found again after an edit. */
export type RowSet =
  | { kind: "votes"; lf: string }
  | { kind: "slice"; slice: string }
  /** `only` is one of the task's kinds of conflict. */
  | { kind: "conflict"; a: string; b: string; only?: string }
  | { kind: "uncovered" | "uncertain" | "wrong" | "doubted" | "overruled" | "muted" }
  /** With `within`, only the matches among that set's rows. */
  | { kind: "search"; clue: AnyClue; within?: RowSet }
  /** The rows of an LF to label, in order to learn its accuracy. */
  | { kind: "settle"; lf: string }
  /** The rows that the edits to these LFs have changed or, without `lfs`, that all edits have. */
  | { kind: "edited"; lfs?: string[] };

/** The votes doubt a gold label where they make another class at least this likely. */
export const STRONG_DOUBT = 0.9;

const found = new WeakMap<View, Map<string, ArrayLike<number>>>();

/** The set's rows, as indexes, in the order in which to show them. */
export async function rowsOf(view: View, set: RowSet, job: Job): Promise<ArrayLike<number>> {
  const known = found.get(view) ?? new Map<string, ArrayLike<number>>();
  const key = JSON.stringify(set);
  const rows = known.get(key) ?? (await find(view, set, job));
  found.set(view, known.set(key, rows));
  return rows;
}

function find(view: View, set: RowSet, job: Job): ArrayLike<number> | Promise<ArrayLike<number>> {
  const { snapshot } = view;
  const { dataset, allLfs, task } = snapshot;
  const lfNamed = (name: string): LfFigures | undefined => allLfs.find((lf) => lf.name === name);
  switch (set.kind) {
    case "votes":
      return lfNamed(set.lf)?.column.rows.subarray(0, lfNamed(set.lf)?.votes) ?? [];
    case "slice":
      return (
        snapshot.slices.find(({ name }) => name === set.slice)?.items.filter((row) => row < dataset.corpusSize) ?? []
      );
    case "conflict": {
      const [a, b] = [set.a, set.b].map(lfNamed).map((lf) => (!lf || lf.isMuted || lf.isUnused ? NO_VOTES : lf.column));
      const mask = maskOfKind(task, set.only);
      const conflict = (first: number, second: number): number => task.logic.conflict(first, second) & mask;
      return voteChanges([a], [b], conflict).switched.filter((row) => row < dataset.corpusSize);
    }
    case "uncovered":
      return uncoveredRows(snapshot);
    case "uncertain":
      return leastCertain(snapshot);
    case "wrong":
      return againstGold(snapshot);
    case "doubted":
      return doubtedGold(snapshot);
    case "overruled":
      return overruledRows(snapshot);
    case "search":
      return set.within ? matchesWithin(view, set.clue, set.within, job) : findMatches(snapshot, set.clue, job);
    case "settle": {
      const lf = lfNamed(set.lf);
      return lf ? rowsToSettle(snapshot, lf) : [];
    }
    case "edited":
      return view.effectOfEdits(set.lfs)?.rows() ?? [];
    case "muted":
      return view.muting?.overall()?.rows() ?? [];
  }
}

/** They keep the list's order, except that a search by meaning has the nearest first. */
async function matchesWithin(view: View, clue: AnyClue, within: RowSet, job: Job): Promise<Uint32Array> {
  const listed = Uint32Array.from(await rowsOf(view, within, job));
  const matches = await matchesWithDev(view.snapshot, clue, job);
  const [ordered, other] = clue.kind === "like" ? [matches, listed] : [listed, matches];
  const isInOther = new Uint8Array(view.snapshot.dataset.rows.length);
  for (const row of other) isInOther[row] = 1;
  return ordered.filter((row) => isInOther[row]);
}

function rowsWhere(count: number, holds: (row: number) => boolean): Uint32Array {
  const rows = new Uint32Array(count);
  let length = 0;
  for (let row = 0; row < count; row++) if (holds(row)) rows[length++] = row;
  return rows.slice(0, length);
}

export function uncoveredRows(snapshot: Snapshot): Uint32Array {
  const { patterns, ofRow } = snapshot.table;
  const covered = patterns.map((pattern) => isCovered(snapshot, pattern));
  return rowsWhere(snapshot.dataset.corpusSize, (row) => !covered[ofRow[row]]);
}

/** Rows with votes, by the gap between their two likeliest classes. Gold that the models see leaves no doubt. */
function leastCertain(snapshot: Snapshot): Uint32Array {
  const { dataset, table, usableGold } = snapshot;
  const { patterns, ofRow } = table;
  const answer = labelsFromVotes(snapshot);
  const open = rowsWhere(dataset.corpusSize, (row) => usableGold[row] < 0 && patterns[ofRow[row]].lfs.length > 0);
  const margins = new Float64Array(dataset.corpusSize);
  for (const row of open) margins[row] = snapshot.task.marginOf(answer(row));
  return open.sort((a, b) => margins[a] - margins[b] || a - b);
}

function againstGold(snapshot: Snapshot): Uint32Array {
  const { classes } = snapshot.gold;
  const answer = labelsFromVotes(snapshot);
  return rowsWhere(classes.length, (row) => classes[row] >= 0 && (answer(row).label ?? classes[row]) !== classes[row]);
}

function doubtedGold(snapshot: Snapshot): number[] {
  const { patterns, ofRow } = snapshot.table;
  const answer = labelsFromVotes(snapshot);
  return [...againstGold(snapshot)]
    .map((row) => {
      return {
        row,
        doubt: doubtOfGold(snapshot.task, answer(row), snapshot.gold.classes[row]),
        votes: patterns[ofRow[row]].lfs.length,
      };
    })
    .filter(({ doubt }) => doubt >= STRONG_DOUBT)
    .sort((a, b) => b.doubt - a.doubt || b.votes - a.votes)
    .map(({ row }) => row);
}
