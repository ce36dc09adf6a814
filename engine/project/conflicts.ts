import { type Conflict, countConflicts } from "../analysis/conflicts.ts";
import type { Snapshot } from "./snapshot.ts";

export interface ConflictingPair {
  a: string;
  b: string;
  rows: number;
  gold: Conflict["gold"] | null;
}

/** Each pair once, most rows first. Otherwise, and within a pair, LFs come in the order of their source. */
export function conflictingPairs({ table, dataset, gold, voters, lfs }: Snapshot): ConflictingPair[] {
  const placeOfName = new Map(lfs.map(({ name }, place) => [name, place]));
  const places = voters.map(({ name }) => placeOfName.get(name) as number);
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
