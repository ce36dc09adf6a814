import seedrandom from "seedrandom";
import { type VoteColumn, VoteColumnBuilder } from "../../analysis/votes.ts";
import { partitionPoint } from "../../core/arrays.ts";
import type { Row } from "../../core/row.ts";
import { SampledRows } from "../../data/store/row-store.ts";
import type { RunResult } from "../../sources/result.ts";
import type { Loaded } from "../snapshot.ts";

/** Votes on a few rows, as if those were the corpus. They are shown for a moment, and never enter a snapshot of it. */
export interface Sample {
  loaded: Loaded;
  run: RunResult;
  /** The LFs whose figures it stands in for. */
  names: Set<string>;
}

/** Draws different rows, in such an order that the first few are a fair sample too. */
export function drawRows(count: number, corpusSize: number): number[] {
  const random = seedrandom("sample");
  const drawn = new Set<number>();
  while (drawn.size < count) drawn.add(Math.floor(random() * corpusSize));
  return [...drawn];
}

/** The project as if its corpus were only `rows`, whose indexes in the real corpus are `drawn`. */
export function narrowed(loaded: Loaded, drawn: number[], rows: Row[]): Loaded {
  const { dataset, gold } = loaded;
  const classes = Int32Array.from(drawn, (row) => gold.classes[row]);
  const picked = new Map<number, string>();
  for (const [at, row] of drawn.entries()) {
    const how = gold.picked.get(row);
    if (how !== undefined) picked.set(at, how);
  }
  return {
    ...loaded,
    gold: { classes, picked, problems: [] },
    dataset: {
      ...dataset,
      rows: new SampledRows(rows, dataset.rows.specimens),
      corpusSize: drawn.length,
      gold: classes,
      alsoInTest: new Set([...drawn.keys()].filter((at) => dataset.alsoInTest.has(drawn[at]))),
      bags: undefined,
      columnVotes: [],
    },
  };
}

/** The votes on the `drawn` rows, which are numbered by their place there. */
export function votesOn({ rows, classes }: VoteColumn, drawn: number[]): VoteColumn {
  const votes = new VoteColumnBuilder();
  for (let at = 0; at < drawn.length; at++) {
    const place = partitionPoint(rows, (row) => row < drawn[at]);
    if (rows[place] === drawn[at]) votes.add(at, classes[place]);
  }
  return votes.build();
}
