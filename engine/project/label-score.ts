import { type Scores, score } from "../analysis/scores.ts";
import { voteAnswers } from "./answers.ts";
import { positiveIndex } from "./config-schema.ts";
import type { Snapshot } from "./snapshot.ts";

export interface LabelScore extends Scores {
  /** Of the rows scored, those that get a label from their votes. */
  labelled: number;
  /** Whether the label model has learned from these rows, which flatters it. */
  seen: boolean;
}

/** The label model's score on all gold rows outside the test set, from their votes alone. */
export function scoreLabels(snapshot: Snapshot): LabelScore | null {
  const { gold, config, usableGold } = snapshot;
  const rows = [...gold.classes.keys()].filter((row) => gold.classes[row] >= 0);
  if (rows.length === 0) return null;
  const answer = voteAnswers(snapshot);
  const labels = rows.map((row) => answer(row).label);
  return {
    ...score(
      labels,
      rows.map((row) => gold.classes[row]),
      config.classes.length,
      positiveIndex(config),
    ),
    labelled: labels.filter((label) => label !== null).length,
    seen: config.labelModel !== "majority" && rows.some((row) => usableGold[row] >= 0),
  };
}
