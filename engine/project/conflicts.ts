import { type Conflict, countConflicts } from "../analysis/conflicts.ts";
import { placesOfVoters, type Snapshot } from "./snapshot.ts";

export interface ConflictingPair {
  a: string;
  b: string;
  rows: number;
  gold: Conflict["gold"] | null;
}

/** Each pair once, most rows first. Otherwise, and within a pair, LFs come in the order of their source. */
export function conflictingPairs(snapshot: Snapshot): ConflictingPair[] {
  const { table, dataset, gold, lfs } = snapshot;
  const places = placesOfVoters(snapshot);
  return countConflicts(table, dataset.corpusSize, gold.classes)
    .map(
      ({ a, b, rows, gold: right }): Conflict =>
        places[a] < places[b]
          ? { a: places[a], b: places[b], rows, gold: right }
          : { a: places[b], b: places[a], rows, gold: { rows: right.rows, a: right.b, b: right.a } },
    )
    .sort((first, second) => second.rows - first.rows || first.a - second.a || first.b - second.b)
    .map(({ a, b, rows, gold: right }) => ({
      a: lfs[a].name,
      b: lfs[b].name,
      rows,
      gold: right.rows > 0 ? right : null,
    }));
}
