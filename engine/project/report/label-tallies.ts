import { argmax } from "../../analysis/math/arithmetic.ts";
import { checkpoint, type Job } from "../../core/job.ts";
import { labelsFromVotes } from "../labels.ts";
import type { Snapshot } from "../snapshot.ts";
import type { Confusion, Spread } from "./content.ts";

const BINS = 20;
/** So that rounding doesn't push a probability such as 3/5 into the bin below. */
const SLACK = 1e-9;
const ROWS_PER_CHECKPOINT = 10_000;

/** Counts what the votes alone say: their probabilities over the corpus, and their labels on the rows with gold. */
export async function tallyLabels(snapshot: Snapshot, job: Job): Promise<{ spread: Spread; confusion: Confusion[] }> {
  const { task, dataset, gold, table, softModel } = snapshot;
  const classCount = task.classes.length;
  const spread: Spread = {
    of: classCount === 2 && !task.lists ? (task.positive ?? 1) : null,
    bins: new Array<number>(BINS).fill(0),
  };
  const answer = labelsFromVotes(snapshot);
  const binOf = (probability: number): number => Math.min(BINS - 1, Math.floor(probability * BINS + SLACK));
  const outcomeOf = (row: number): { label: number | null; bins: number[] } => {
    const { label, source, probabilities, candidates } = answer(row);
    if (source === null) return { label, bins: [] };
    if (!task.lists) return { label, bins: [binOf(probabilities[spread.of ?? argmax(probabilities)])] };
    const voted = table.patterns[table.ofRow[row]].classes.flatMap(task.logic.answersIn);
    const places = candidates?.keys() ?? new Set(voted.map((code) => code % classCount));
    return { label, bins: Array.from(places, (at) => binOf(probabilities[at])) };
  };

  const ofPattern = new Array<ReturnType<typeof outcomeOf>>(table.patterns.length);
  const confusion = new Map<number, Confusion>();
  for (const [row, pattern] of table.ofRow.entries()) {
    if (row % ROWS_PER_CHECKPOINT === 0) await checkpoint(job, "Counting labels", row / table.ofRow.length);
    // With soft votes, the rows of one pattern have different probabilities.
    if (softModel || !ofPattern[pattern]) ofPattern[pattern] = outcomeOf(row);
    const { label, bins } = ofPattern[pattern];
    if (row < dataset.corpusSize) for (const bin of bins) spread.bins[bin]++;
    if (gold.classes[row] < 0 || task.lists) continue;
    const key = gold.classes[row] * (classCount + 1) + (label ?? classCount);
    const cell = confusion.get(key) ?? { gold: gold.classes[row], label, rows: 0 };
    cell.rows++;
    confusion.set(key, cell);
  }
  return { spread, confusion: [...confusion.values()] };
}
