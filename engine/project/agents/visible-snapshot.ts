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
  const placeOf = Int32Array.from(dataset.idKeys, (_, item) => (guard.isVisible(item) ? kept.push(item) - 1 : -1));
  const votesOf = ({ rows, classes }: VoteColumn): VoteColumn => {
    const votes = new VoteColumnBuilder();
    for (const [at, item] of rows.entries()) if (placeOf[item] >= 0) votes.add(placeOf[item], classes[at]);
    return votes.build();
  };
  const classes = Int32Array.from(kept, (item) => gold.classes[item]);
  const picked = [...gold.picked].flatMap(([item, how]) => (placeOf[item] < 0 ? [] : [[placeOf[item], how] as const]));
  const loaded = {
    ...snapshot,
    gold: { classes, picked: new Map(picked), problems: [] },
    dataset: {
      ...dataset,
      rows: guard.rows,
      corpusSize: kept.filter((item) => item < dataset.corpusSize).length,
      idKeys: Float64Array.from(kept, (item) => dataset.idKeys[item]),
      gold: classes,
      alsoInTest: new Set<number>(),
      bags: undefined,
      columnVotes: [],
    },
  };
  const lfs = run.lfs.map((lf) => ({ ...lf, column: votesOf(lf.column), softVotes: lf.softVotes?.pick(kept) }));
  const slices = run.slices?.map((slice) => ({
    ...slice,
    items: slice.items.filter(guard.isVisible).map((item) => placeOf[item]),
  }));
  return fitFigures(loaded, { ...run, lfs, slices }, []).figures;
}
