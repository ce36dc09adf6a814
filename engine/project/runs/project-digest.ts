// A quick way to tell whether a project has changed since a run. `provenance.ts` is exact, but reads every row's content.
import { mix } from "../../analysis/canonical-order.ts";
import type { VoteColumn } from "../../analysis/votes.ts";
import { hashOf } from "../../core/hash.ts";
import type { Snapshot } from "../snapshot.ts";

/** Sources keep a column's object while its votes hold, so an edit costs only the edited LF's votes here. */
const known = new WeakMap<object, { of: object; digest: number }>();

/** A digest of the rows' ids, the votes, the gold and the config. The order of rows and LFs, and LFs' names, don't matter. */
export function digestOfProject({ config, dataset, gold, lfs, run, task }: Snapshot): string {
  const cellKey = (row: number, label: number): number =>
    mix(dataset.idKeys[row] | 0, label < 0 ? label : task.logic.keyOf(label));
  const once = (part: object, digestOf: () => number): number => {
    if (known.get(part)?.of !== dataset) known.set(part, { of: dataset, digest: digestOf() });
    return known.get(part)?.digest as number;
  };
  const ofVotes = (column: VoteColumn): number =>
    once(column, () => column.rows.reduce((sum, row, at) => (sum + cellKey(row, column.classes[at])) | 0, 0));
  return hashOf([
    config,
    once(gold, () => gold.classes.reduce((sum, label, row) => (sum + cellKey(row, label)) | 0, 0)),
    lfs.flatMap(({ column }) => (column.rows.length > 0 ? ofVotes(column) : [])).sort(),
    (run.dependencies ?? []).map(({ dependency }) => hashOf(dependency)).sort(),
    dataset.test?.gold.length,
  ]);
}
