// What the row panel needs in order to show and change a row's tags or spans.
import { voteOf } from "../../../analysis/patterns.ts";
import { labelsFromVotes } from "../../labels.ts";
import type { Snapshot } from "../../snapshot.ts";
import type { Explanation } from "../explain.ts";
import { listAsData } from "./as-data.ts";
import { inUnits, type NamedSpan, spansOf } from "./offsets.ts";

export interface TagsDetail {
  /** The tags that labelling starts from: the gold's, or else those from the votes. */
  start: string[];
}

/** All offsets count UTF-16 units of the row's text. */
export interface SpansDetail {
  /** The spans that labelling starts from: the gold's, or else those from the votes. */
  start: NamedSpan[];
  /** The spans that the label model has weighed, in the order of the explanation's arrays. */
  candidates: NamedSpan[];
  /** The spans of each LF that has any, in the order of their files. */
  votes: { lf: string; spans: NamedSpan[] }[];
}

export function tagsDetailOf(snapshot: Snapshot, row: number): TagsDetail {
  return { start: listAsData(snapshot.task, startOf(snapshot, row), snapshot.dataset.rows.at(row)).labels ?? [] };
}

export function spansDetailOf(snapshot: Snapshot, row: number, { votes }: Explanation): SpansDetail {
  const { task, dataset, table, canonicalLfs } = snapshot;
  const shown = inUnits(task, dataset.rows.at(row));
  const pattern = table.patterns[table.ofRow[row]];
  const placeOf = (lf: string): number => canonicalLfs.findIndex(({ name }) => name === lf);
  return {
    start: spansOf(task, startOf(snapshot, row)).map(shown),
    candidates: (labelsFromVotes(snapshot)(row).candidates ?? []).map(shown),
    votes: votes.map(({ lf }) => ({ lf, spans: spansOf(task, voteOf(pattern, placeOf(lf))).map(shown) })),
  };
}

function startOf(snapshot: Snapshot, row: number): number | null {
  const gold = snapshot.gold.classes[row];
  return gold >= 0 ? gold : labelsFromVotes(snapshot)(row).label;
}
