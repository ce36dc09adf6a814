// Gathers what suggestions and groups are learned from: a sample of rows, with their gold, votes and guessed classes.
import { evenShares, sum } from "../../analysis/math/arithmetic.ts";
import type { BalancePrior, EvidenceRow, VoteSummary } from "../../analysis/suggestions/evidence.ts";
import { guessUncovered } from "../../analysis/suggestions/naive-bayes.ts";
import { CorpusSample, sampleByKey } from "../../analysis/suggestions/sample.ts";
import { increment } from "../../core/grouping.ts";
import { type Job, mapInSteps } from "../../core/job.ts";
import type { Dataset } from "../dataset/dataset.ts";
import { labelsFromVotes } from "../labels.ts";
import type { Snapshot } from "../snapshot.ts";
import { suggestionSubjects } from "./subjects.ts";

export interface Evidence {
  rows: EvidenceRow[];
  /** The task's class for each class that `rows` speak of. If some are left out, `rows` have one more for those. */
  classes: number[];
}

const MOST_GOLD_OUTSIDE_THE_SAMPLE = 2000;
const MOST_CLASSES = 200;

const samples = new WeakMap<Dataset, CorpusSample>();

/** The rows in which clues are looked for. They depend only on the dataset, so they are drawn once. */
export async function sampleOf(dataset: Dataset, job: Job): Promise<CorpusSample> {
  const mayDraw = (row: number): boolean => row < dataset.corpusSize && !dataset.alsoInTest.has(row);
  const sample =
    samples.get(dataset) ?? (await CorpusSample.draw(dataset.rows, mayDraw, suggestionSubjects(dataset), job));
  samples.set(dataset, sample);
  return sample;
}

export function voteSummaries(snapshot: Snapshot): (row: number) => VoteSummary {
  const { table, canonicalLfs } = snapshot;
  const answer = labelsFromVotes(snapshot);
  return (row) => {
    const pattern = table.patterns[table.ofRow[row]];
    const isHard = (_: number, at: number): boolean => !canonicalLfs[pattern.lfs[at]].softVotes;
    const votes = { lfs: pattern.lfs.filter(isHard), classes: pattern.classes.filter(isHard) };
    const [{ label }, voted] = [answer(row), [...new Set(votes.classes)]];
    return { votes, label, sides: voted.length > 1 || label === null ? voted : [] };
  };
}

/** The sample's rows, more rows with gold, and the `wanted` rows. */
export async function gatherEvidence(
  snapshot: Snapshot,
  sample: CorpusSample,
  wanted: number[],
  job: Job,
): Promise<Evidence> {
  const { usableGold, gold, task } = snapshot;
  const sampled = new Set(sample.rows);
  const outside: number[] = [];
  for (let row = 0; row < usableGold.length; row++) if (usableGold[row] >= 0 && !sampled.has(row)) outside.push(row);
  const withGold = sampleByKey(outside, sample.randomKeys, MOST_GOLD_OUTSIDE_THE_SAMPLE);
  const drawn = [...new Set([...sample.rows, ...withGold, ...wanted])];
  const summaries = await mapInSteps(drawn, job, "Gathering gold and votes", voteSummaries(snapshot));

  const labels = drawn.map((row, at) => (usableGold[row] >= 0 ? usableGold[row] : summaries[at].label));
  const classes = commonestClasses(labels, task.classes.length);
  const indexOf = new Map(classes.map((classIndex, index) => [classIndex, index]));
  const renumber = (classIndex: number): number => (classIndex < 0 ? -1 : (indexOf.get(classIndex) ?? classes.length));
  const merge = (shares: ArrayLike<number>): number[] => {
    const kept = classes.map((classIndex) => shares[classIndex]);
    return classes.length < task.classes.length ? [...kept, Math.max(0, 1 - sum(kept))] : kept;
  };
  const answer = labelsFromVotes(snapshot);
  const rows = await mapInSteps(drawn, job, "Gathering gold and votes", (row, at): EvidenceRow => {
    const { votes, label, sides } = summaries[at];
    return {
      ...sample.encode(row),
      row,
      votes: { lfs: votes.lfs, classes: votes.classes.map(renumber) },
      label: label === null ? null : renumber(label),
      sides: sides.map(renumber),
      probabilities: Float32Array.from(merge(answer(row).probabilities)),
      gold: renumber(usableGold[row]),
      isPicked: gold.picked.has(row),
      isSampled: sampled.has(row),
    };
  });
  await guessUncovered(rows, balancePrior(snapshot, merge), job);
  return { rows, classes };
}

/** Time and memory grow with the classes, so of very many only the commonest are told apart. */
function commonestClasses(labels: (number | null)[], classCount: number): number[] {
  const counts = new Map<number | null, number>();
  for (const label of labels) increment(counts, label);
  return [...Array(classCount).keys()]
    .sort((a, b) => (counts.get(b) ?? 0) - (counts.get(a) ?? 0))
    .slice(0, MOST_CLASSES)
    .sort((a, b) => a - b);
}

function balancePrior(
  { classBalance, canonicalLfs, task }: Snapshot,
  merge: (all: number[]) => number[],
): BalancePrior {
  if (canonicalLfs.some(({ softVotes }) => softVotes)) return { kind: "soft votes" };
  return { kind: classBalance ? "declared" : "even", shares: merge(classBalance ?? evenShares(task.classes.length)) };
}
