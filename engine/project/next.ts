import seedrandom from "seedrandom";
import { type Cluster, dissent, marginOf, planQueue, type Strategy } from "../analysis/queue.ts";
import { compareNames, counted, percent } from "../wording.ts";
import type { Snapshot } from "./snapshot.ts";

export interface QueuedRow {
  row: number;
  id: string;
  reason: string;
  /** For the row's line in gold.jsonl, so that it isn't taken for a random row. */
  picked: Strategy;
}

/** The corpus rows without gold that are most worth labelling by hand. */
export function nextRows({ dataset, gold, table, labelModel }: Snapshot, count: number, only?: Strategy): QueuedRow[] {
  const labelled = new Uint32Array(table.patterns.length);
  const open = table.patterns.map((): number[] => []);
  const seen = new Set(dataset.ambiguousIds);
  for (const [row, { id }] of dataset.rows.entries()) {
    if (gold.classes[row] >= 0) labelled[table.ofRow[row]]++;
    // One line of gold.jsonl labels all rows of an id, and no model may use the label of a test row's twin.
    else if (row < dataset.corpusSize && !seen.has(id) && !dataset.alsoInTest.has(row))
      open[table.ofRow[row]].push(row);
    seen.add(id);
  }
  const clusters = table.patterns.map(
    (pattern, index): Cluster => ({
      pattern,
      margin: marginOf(labelModel.probabilities(pattern)),
      open: open[index].length,
      labelled: labelled[index],
    }),
  );

  const plan = planQueue(clusters, count, only);
  for (const cluster of new Set(plan.map((step) => step.cluster)))
    open[cluster].sort((a, b) => compareNames(dataset.rows[a].id, dataset.rows[b].id));
  const random = seedrandom("queue");
  return plan.map(({ cluster, strategy }) => {
    const [row] = open[cluster].splice(Math.floor(random() * open[cluster].length), 1);
    return { row, id: dataset.rows[row].id, reason: reasonFor(clusters[cluster], strategy), picked: strategy };
  });
}

function reasonFor({ pattern, margin }: Cluster, strategy: Strategy): string {
  const { lfs, count } = pattern;
  if (lfs.length === 0) return "No LF votes on it.";
  const alike =
    count > 1 ? `It stands for ${counted(count, "row")} with the same votes.` : "No other row has its votes.";
  if (strategy === "uncertainty") return `Its likeliest class leads by ${percent(margin, 0)}. ${alike}`;
  const against = Math.round(dissent(pattern) * lfs.length);
  return strategy === "disagreement" && against > 0
    ? `Its votes split ${lfs.length - against} to ${against}. ${alike}`
    : alike;
}
