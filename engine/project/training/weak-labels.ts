import { mostProbable } from "../../analysis/math/probability.ts";
import { NONE } from "../../analysis/votes.ts";
import type { Job } from "../../core/job.ts";
import type { RowLabel } from "../../tasks/task.ts";
import { labelsFromVotes } from "../labels.ts";
import { isCovered, type Snapshot } from "../snapshot.ts";

/**
 * The labels that an end model learns from, where there is no gold. They are the label model's, but for one step that
 * is too slow for every keystroke: `meaning` first learns from the rows that LFs cover, and then labels the rest anew.
 * Otherwise a class name that misleads it would outweigh good LFs by the sheer number of its votes.
 */
export async function weakLabels(snapshot: Snapshot, job: Job): Promise<(row: number) => RowLabel> {
  const { lfs, table, softModel } = snapshot;
  const labelOf = labelsFromVotes(snapshot);
  // A label from the picture alone would teach a model of pictures nothing, and make its held-out labels too easy.
  const byVotes = (row: number): RowLabel =>
    table.patterns[table.ofRow[row]].lfs.length > 0 ? labelOf(row) : { ...labelOf(row), label: null, source: null };
  const source = lfs.find(({ softSource }) => softSource)?.softSource;
  const covered = table.patterns.map((pattern) => isCovered(snapshot, pattern));
  if (!softModel || !source?.learnFrom || !covered.includes(true)) return byVotes;
  const has = (row: number): boolean => covered[table.ofRow[row]];
  const learned = await source.learnFrom({ has, probabilitiesOf: (row) => softModel.probabilities(row) }, job);
  return (row) => {
    if (learned.voteOn(row) === NONE) return byVotes(row);
    const probabilities = softModel.probabilities(row, learned);
    return { label: mostProbable(probabilities), source: "votes", probabilities };
  };
}
