import { formatCount } from "../../core/wording.ts";
import type { Loaded } from "../snapshot.ts";

/** An empty cell is easily meant as "none", and a score without such rows misses the model's false alarms on them. */
export function warnOfUnscoredRows({ dataset: { test }, config, task }: Loaded): string[] {
  if (!test?.withoutGold) return [];
  const { withoutGold, gold } = test;
  const leftOut = `The scores leave out ${formatCount(withoutGold)} of the ${formatCount(withoutGold + gold.length)} test rows, which ${withoutGold === 1 ? "has" : "have"} no gold.`;
  if (!task.lists) return [leftOut];
  const entries = config.task === "spans" ? "spans" : "tags";
  return [`${leftOut} An empty cell means "not labelled": for a row without ${entries}, write [].`];
}
