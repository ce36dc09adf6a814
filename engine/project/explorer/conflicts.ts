import { type Conflict, countConflicts } from "../../analysis/conflicts.ts";
import type { Job } from "../../core/job.ts";
import { placesOfCanonicalLfs, type Snapshot } from "../snapshot.ts";

export interface ConflictingPair {
  a: string;
  b: string;
  rows: number;
  gold: Conflict["gold"] | null;
  kinds?: Conflict["kinds"];
}

interface Conflicts {
  pairs: ConflictingPair[];
  /** The number of all pairs, also those that were left out. */
  total: number;
}

/** What a heat map draws. */
export interface ConflictMap {
  /** The LFs' names, in the order of their files. */
  lfs: string[];
  pairs: ConflictingPair[];
  /** How many LFs with fewer conflicts there was no room for. */
  leftOut: number;
}

const MOST_LFS_ON_A_MAP = 200;

/** The pairs of LFs that disagree, most rows first. Ties, and the two of a pair, come in the order of their files. */
export function conflictingPairs(snapshot: Snapshot, job: Job, most = Number.POSITIVE_INFINITY): Promise<Conflicts> {
  return pairsAmong(snapshot, placesOfCanonicalLfs(snapshot), most, job);
}

export async function conflictMap(snapshot: Snapshot, job: Job): Promise<ConflictMap> {
  const { lfs } = snapshot;
  const places = placesOfCanonicalLfs(snapshot);
  const conflicting = places.filter((place) => lfs[place].conflict > 0);
  conflicting.sort((a, b) => lfs[b].conflict - lfs[a].conflict || a - b);
  const shown = new Set(conflicting.slice(0, MOST_LFS_ON_A_MAP));
  const numbers = places.map((place) => (shown.has(place) ? place : -1));
  return {
    lfs: lfs.filter((_, place) => shown.has(place)).map(({ name }) => name),
    pairs: (await pairsAmong(snapshot, numbers, Number.POSITIVE_INFINITY, job)).pairs,
    leftOut: conflicting.length - shown.size,
  };
}

/** `numbers` gives each voter its place in `lfs`, or -1 to leave it out. */
async function pairsAmong(snapshot: Snapshot, numbers: number[], most: number, job: Job): Promise<Conflicts> {
  const { table, dataset, gold, lfs, task } = snapshot;
  const query = { table, corpusSize: dataset.corpusSize, gold: gold.classes, numbers, most, logic: task.logic };
  const { pairs, total } = await countConflicts(query, job);
  return {
    total,
    pairs: pairs.map(({ a, b, rows, gold: right, kinds }) => ({
      a: lfs[a].name,
      b: lfs[b].name,
      rows,
      gold: right.rows > 0 ? right : null,
      ...(kinds && { kinds }),
    })),
  };
}
