import type { Estimate } from "../../../analysis/math/estimate.ts";
import type { AnyClue } from "../../../analysis/suggestions/clue.ts";
import type { Dataset } from "../../dataset/dataset.ts";
import { contentAround } from "../row-list.ts";

export interface Suggestion {
  clue: AnyClue;
  className: string;
  /** The share of its votes that are expected to be right. */
  precision: Estimate;
  /** How many corpus rows it would vote on. */
  rows: number;
  coverage: number;
  /** How many of those rows no LF votes on now. */
  newRows: number;
  /** In a span project, about how many of its spans touch none that the label has now. */
  newSpans?: number;
  /** On how many rows with a conflict or a tie it would vote for one of the sides. */
  settles: number;
  evidence: { gold: { rows: number; right: number }; votes: { rows: number; agree: number } };
  examples: { row: number; id: string; content: string }[];
}

export const EXAMPLES = 3;
const [EXAMPLE_LENGTH, BEFORE_THE_MATCH] = [120, 40];

/** The first few of these rows that read differently. */
export function examplesAmong(rows: number[], clue: AnyClue, dataset: Dataset): Suggestion["examples"] {
  const examples = new Map<string, Suggestion["examples"][number]>();
  for (const row of rows) {
    if (examples.size === EXAMPLES) break;
    const content = contentAround(clue, dataset, row, EXAMPLE_LENGTH, BEFORE_THE_MATCH);
    if (!examples.has(content)) examples.set(content, { row, id: dataset.rows.at(row).id, content });
  }
  return [...examples.values()];
}
