// Gathers what suggestions and groups are learned from: a sample of rows, with their gold, votes and guessed classes.
import { evenShares, sum } from "../../../analysis/math/arithmetic.ts";
import type { BalancePrior, EvidenceRow } from "../../../analysis/suggestions/evidence.ts";
import { guessUncovered } from "../../../analysis/suggestions/naive-bayes.ts";
import { CorpusSample, sampleByKey } from "../../../analysis/suggestions/sample.ts";
import { increment } from "../../../core/grouping.ts";
import { type Job, mapInSteps } from "../../../core/job.ts";
import type { Dataset } from "../../dataset/dataset.ts";
import type { Snapshot } from "../../snapshot.ts";
import { suggestionSubjects } from "../subjects.ts";
import { classViewOf } from "./class-view.ts";

export interface Evidence {
  rows: EvidenceRow[];
  /** The task's class for each class that `rows` speak of. `rows` may have one more, for all the rest. */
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

/** Some of the rows that have usable gold and are not in the sample. */
export function goldOutside({ usableGold }: Snapshot, sample: CorpusSample): number[] {
  const sampled = new Set(sample.rows);
  const outside: number[] = [];
  for (let row = 0; row < usableGold.length; row++) if (usableGold[row] >= 0 && !sampled.has(row)) outside.push(row);
  return sampleByKey(outside, sample.randomKeys, MOST_GOLD_OUTSIDE_THE_SAMPLE);
}

/** The sample's rows, more rows with gold, and the `wanted` rows. */
export async function gatherEvidence(
  snapshot: Snapshot,
  sample: CorpusSample,
  wanted: number[],
  job: Job,
): Promise<Evidence> {
  const { gold, task } = snapshot;
  const { classCount, summaryOf, goldOf, probabilitiesOf } = classViewOf(snapshot);
  const sampled = new Set(sample.rows);
  const drawn = [...new Set([...sample.rows, ...goldOutside(snapshot, sample), ...wanted])];
  const summaries = await mapInSteps(drawn, job, "Gathering gold and votes", summaryOf);

  const labels = drawn.map((row, at) => goldOf(row)[0] ?? summaries[at].label);
  const classes = commonestClasses(labels, task.classes.length);
  const indexOf = new Map(classes.map((classIndex, index) => [classIndex, index]));
  const renumber = (classIndex: number): number => (classIndex < 0 ? -1 : (indexOf.get(classIndex) ?? classes.length));
  const merge = (shares: ArrayLike<number>): number[] => {
    const kept = classes.map((classIndex) => shares[classIndex]);
    return classes.length < classCount
      ? [...kept, task.lists ? shares[classCount - 1] : Math.max(0, 1 - sum(kept))]
      : kept;
  };
  const rows = await mapInSteps(drawn, job, "Gathering gold and votes", (row, at): EvidenceRow => {
    const { votes, label, sides } = summaries[at];
    const [first = -1, ...otherGold] = goldOf(row);
    return {
      ...sample.encode(row),
      row,
      votes: { lfs: votes.lfs, classes: votes.classes.map(renumber) },
      label: label === null ? null : renumber(label),
      sides: sides.map(renumber),
      probabilities: Float32Array.from(merge(probabilitiesOf(row))),
      gold: renumber(first),
      otherGold: otherGold.map(renumber),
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
  // Tags' shares don't add up to 1, and say nothing of the rows that have none.
  if (task.lists) return { kind: "even", shares: merge(evenShares(task.classes.length + 1)) };
  return { kind: classBalance ? "declared" : "even", shares: merge(classBalance ?? evenShares(task.classes.length)) };
}
