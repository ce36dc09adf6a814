// What labelling by hand has changed. Picked rows are no fair sample, so no figure here is a score on them.
import { mean } from "../../analysis/math/arithmetic.ts";
import { counted, formatCount } from "../../core/wording.ts";
import { GOLD_MODEL } from "../../end-model/gold-model.ts";
import { GOLD_NAMES } from "../../sources/gold-names/source.ts";
import type { Dataset } from "../dataset/dataset.ts";
import { labelsFromVotes } from "../labels.ts";
import type { Snapshot } from "../snapshot.ts";
import { sampleOf } from "./neighbours.ts";

/** A project's figures before the user began to label. */
export interface Standing {
  dataset: WeakRef<Dataset>;
  lfs: string;
  classesWithGold: number;
  /** The mean width of the intervals of learned accuracies, in points. */
  width: number;
  /** The label model's label for each row of the sample. */
  labels: (number | null)[];
}

/** The earlier start while it still holds. After an edit to the LFs or the data, a change may not be the labels' doing. */
export function startOfLabelling(snapshot: Snapshot, earlier?: Standing): Standing {
  return earlier && isComparable(earlier, snapshot) ? earlier : standingOf(snapshot);
}

export function gainsSince(start: Standing, snapshot: Snapshot): string[] {
  if (!isComparable(start, snapshot)) return [];
  const { dataset, gold, task, corpusSize } = snapshot;
  const [now, sample] = [standingOf(snapshot), sampleOf(dataset)];
  const changed = sample.filter((row, at) => gold.classes[row] < 0 && now.labels[at] !== start.labels[at]).length;
  const rows =
    changed > 0 && sample.length < corpusSize
      ? `about ${counted(Number(((changed * corpusSize) / sample.length).toPrecision(2)), "other row")}`
      : counted(changed, "other row");
  const classes = `${formatCount(now.classesWithGold)} of ${formatCount(task.classes.length)}`;
  const hasWidths = Number.isFinite(start.width + now.width);
  return [
    changed > 0 && `Your labels have changed the label of ${rows}.`,
    now.classesWithGold !== start.classesWithGold &&
      `Classes with gold went from ${formatCount(start.classesWithGold)} to ${classes}.`,
    hasWidths &&
      now.width !== start.width &&
      `The intervals of accuracies went from ${start.width} to ${now.width} points wide on average.`,
  ].filter((sentence) => typeof sentence === "string");
}

function standingOf(snapshot: Snapshot): Standing {
  const { dataset, gold, lfs, task } = snapshot;
  const labelOf = labelsFromVotes(snapshot);
  // An LF without a learned accuracy may have any.
  const widths = lfs
    .filter(({ votes }) => votes > 0)
    .map(({ learnedAccuracy }) => (learnedAccuracy ? learnedAccuracy.high - learnedAccuracy.low : 1));
  return {
    dataset: new WeakRef(dataset),
    lfs: describeLfs(snapshot),
    classesWithGold: new Set([...new Set(gold.classes)].flatMap((label) => (label < 0 ? [] : task.classesOf(label))))
      .size,
    width: Math.round(100 * mean(widths)),
    labels: sampleOf(dataset).map((row) => labelOf(row).label),
  };
}

function isComparable({ dataset, lfs }: Standing, snapshot: Snapshot): boolean {
  return dataset.deref() === snapshot.dataset && lfs === describeLfs(snapshot);
}

/** Leaves out what the labels themselves change: the votes of the sources that learn from gold. */
function describeLfs({ lfs, config }: Snapshot): string {
  const own = lfs.filter(({ name }) => name !== GOLD_MODEL && name !== GOLD_NAMES);
  return JSON.stringify([
    config,
    own.map(({ name, votes, polarity, softVotes }) => (softVotes ? name : [name, votes, polarity])),
  ]);
}
