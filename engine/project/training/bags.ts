import { NONE } from "../../analysis/votes.ts";
import { bagLabel } from "../../data/bags.ts";
import { bagClass, bagPrediction } from "../../end-model/strategies/bags.ts";
import type { Target } from "../../end-model/training-set.ts";
import { labelFromGold } from "../labels.ts";
import type { Snapshot } from "../snapshot.ts";
import type { Case } from "./evaluate.ts";

/** A bag's target is the gold of any of its rows or else the label model's label, as if all their votes were on one. */
export function bagTarget({ task, usableGold, gold, table, labelModel }: Snapshot, bag: number[]): Target | null {
  const positive = bagClass(task.positive);
  const label = bagLabel(
    bag.map((row) => usableGold[row]),
    positive,
  );
  if (label >= 0)
    return {
      ...labelFromGold(label, task),
      source: bag.some((row) => gold.picked.has(row)) ? "picked-gold" : "gold",
    };

  const votes = new Map<number, number>();
  for (const { lfs, classes } of new Set(bag.map((row) => table.patterns[table.ofRow[row]])))
    for (const [at, lf] of lfs.entries()) votes.set(lf, bagLabel([classes[at], votes.get(lf) ?? -1], positive));
  if (votes.size === 0) return null;
  const lfs = [...votes.keys()].sort((a, b) => a - b);
  const pattern = { lfs, classes: lfs.map((lf) => votes.get(lf) as number), count: 1 };
  const probabilities = labelModel.probabilities(pattern);
  return { probabilities, label: labelModel.decide(probabilities, pattern), source: "votes" };
}

/** In a test, a bag is shown by its row that is likeliest to be positive, and has the votes of all its rows. */
export function caseOfBag(rows: Case[], positive: number): Case {
  const prediction = bagPrediction(
    rows.map((each) => each.prediction),
    positive,
  );
  const votes = new Map<string, number>();
  for (const { lf, vote } of rows.flatMap((each) => each.votes))
    votes.set(lf, bagLabel([vote, votes.get(lf) ?? NONE], positive));
  const label = bagLabel(
    rows.map((each) => each.label ?? NONE),
    positive,
  );
  return {
    ...(rows.find((each) => each.prediction === prediction) as Case),
    items: rows.flatMap(({ items }) => items),
    label: label === NONE ? null : label,
    votes: [...votes].map(([lf, vote]) => ({ lf, vote })),
  };
}
