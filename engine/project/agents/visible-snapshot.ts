import { type VoteColumn, VoteColumnBuilder } from "../../analysis/votes.ts";
import { fitFigures, type Snapshot } from "../snapshot.ts";
import type { TestGuard } from "./test-guard.ts";

const known = new WeakMap<Snapshot, Snapshot>();

/**
 * The figures as if the project had only its visible rows. Tried LFs run on no others, so beside the whole corpus they
 * would seem to abstain on those.
 */
export function visibleSnapshot(snapshot: Snapshot, guard: TestGuard): Snapshot {
  if (guard.withheldCount === 0) return snapshot;
  const visible = known.get(snapshot) ?? withoutWithheld(snapshot, guard);
  known.set(snapshot, visible);
  return visible;
}

function withoutWithheld(snapshot: Snapshot, guard: TestGuard): Snapshot {
  const { dataset, gold, run } = snapshot;
  const kept: number[] = [];
  const placeOf = Int32Array.from(dataset.idKeys, (_, row) => (guard.isVisible(row) ? kept.push(row) - 1 : -1));
  const votesOf = ({ rows, classes }: VoteColumn): VoteColumn => {
    const votes = new VoteColumnBuilder();
    for (const [at, row] of rows.entries()) if (placeOf[row] >= 0) votes.add(placeOf[row], classes[at]);
    return votes.build();
  };
  const classes = Int32Array.from(kept, (row) => gold.classes[row]);
  const picked = [...gold.picked].flatMap(([row, how]) => (placeOf[row] < 0 ? [] : [[placeOf[row], how] as const]));
  const loaded = {
    ...snapshot,
    gold: { classes, picked: new Map(picked), problems: [] },
    dataset: {
      ...dataset,
      rows: guard.rows,
      corpusSize: kept.filter((row) => row < dataset.corpusSize).length,
      idKeys: Float64Array.from(kept, (row) => dataset.idKeys[row]),
      gold: classes,
      alsoInTest: new Set<number>(),
      bags: undefined,
      columnVotes: [],
    },
  };
  const lfs = run.lfs.map((lf) => ({ ...lf, column: votesOf(lf.column), softVotes: lf.softVotes?.pick(kept) }));
  const slices = run.slices?.map((slice) => ({
    ...slice,
    items: slice.items.filter(guard.isVisible).map((row) => placeOf[row]),
  }));
  return fitFigures(loaded, { ...run, lfs, slices }, []).figures;
}
