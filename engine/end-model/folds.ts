import { isDeepStrictEqual } from "node:util";

/** Deals rows or bags into folds, class by class. Copies, which are neighbours in a training set, stay in one fold. */
export function stratifiedFolds<Unit>(
  units: Unit[],
  count: number,
  labelOf: (unit: Unit) => number | null,
  contentOf: (unit: Unit) => unknown,
): Unit[][] {
  const folds = Array.from({ length: count }, (): Unit[] => []);
  const turns = new Map<number | null, number>();
  let fold = 0;
  for (const [at, unit] of units.entries()) {
    if (at === 0 || !isDeepStrictEqual(contentOf(unit), contentOf(units[at - 1]))) {
      const label = labelOf(unit);
      const turn = turns.get(label) ?? turns.size;
      turns.set(label, turn + 1);
      fold = turn % count;
    }
    folds[fold].push(unit);
  }
  return folds;
}
