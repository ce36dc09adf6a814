// For an LF that compares by meaning: the rows on both sides of each threshold, and a better one where labels show it.
import { type ThresholdOffer, ThresholdSearch } from "../../analysis/meaning/better-threshold.ts";
import { isLike, type Likeness } from "../../analysis/meaning/likeness.ts";
import { plurality } from "../../analysis/patterns.ts";
import { NONE } from "../../analysis/votes.ts";
import { checkpoint } from "../../core/job.ts";
import { excerpt } from "../../core/wording.ts";
import { cellText } from "../../data/cells.ts";
import type { Cell } from "../../data/table.ts";
import { embeddingsOf } from "../../model-runner/picture-embeddings.ts";
import type { LfRun } from "../../sources/result.ts";
import { similaritiesToNearest } from "../../sources/similarities.ts";
import type { RowLabel, Task } from "../../tasks/task.ts";
import { labelsFromVotes, nameOfLabel } from "../labels.ts";
import { fitFigures, type Snapshot } from "../snapshot.ts";

export interface NearRow {
  similarity: number;
  text: string;
  gold: string | null;
}

export interface ThresholdAdvice {
  likeness: Likeness;
  /** The corpus rows that only just pass, and those that only just fail, each with the most similar first. */
  above: NearRow[];
  below: NearRow[];
  offer?: ThresholdOffer & { className: string };
}

const SHOWN = { comparisons: 3, rows: 3, textLength: 70 };
const ROWS_PER_STEP = 5000;

const known = new WeakMap<LfRun, Promise<ThresholdAdvice[]>>();

/** `lf` is one of the snapshot's LFs. It costs a fit of the label model, so it is worked out once for each snapshot. */
export function adviseOnThresholds(snapshot: Snapshot, lf: LfRun): Promise<ThresholdAdvice[]> {
  const advice = known.get(lf) ?? advise(snapshot, lf);
  known.set(lf, advice);
  return advice;
}

async function advise(snapshot: Snapshot, lf: LfRun): Promise<ThresholdAdvice[]> {
  if (lf.state !== "fresh" || !lf.likenesses?.length) return [];
  const { dataset } = snapshot;
  // An LF that has yet to be asked about some rows doesn't show what its comparison decides.
  const mayOffer = lf.answered?.rows === lf.answered?.of;
  const othersLabels = mayOffer && labelsWithout(snapshot, lf);
  const all: ThresholdAdvice[] = [];
  for (const likeness of lf.likenesses.slice(0, SHOWN.comparisons)) {
    const similarities = await similaritiesToNearest(
      embeddingsOf(snapshot, likeness.column),
      dataset.rows,
      likeness,
      {},
    );
    const offer = othersLabels ? await findOffer(snapshot, lf, likeness, similarities, othersLabels) : undefined;
    all.push({ likeness, ...rowsNearThreshold(snapshot, likeness, similarities), offer });
  }
  return all;
}

/** The label model is fitted anew, since the present one has learned the other LFs' accuracies from this one too. */
function labelsWithout(snapshot: Snapshot, { name }: LfRun): (item: number) => RowLabel {
  const { run, allLfs, codeFiles } = snapshot;
  const muted = new Set([name, ...allLfs.flatMap((lf) => (lf.isMuted ? lf.name : []))]);
  return labelsFromVotes(fitFigures(snapshot, { ...run, lfs: allLfs }, codeFiles, muted).figures);
}

function rowsNearThreshold(
  { dataset, task, gold }: Snapshot,
  { column, threshold }: Likeness,
  similarities: Float32Array,
): Pick<ThresholdAdvice, "above" | "below"> {
  const textOf = (row: number): string => cellText(dataset.rows.at(row)[column] as Cell);
  const nearest = (passes: boolean): NearRow[] => {
    const distance = (row: number): number => Math.abs(similarities[row] - threshold);
    let rows: number[] = [];
    for (let row = 0; row < dataset.corpusSize; row++) {
      if (isLike(similarities[row], threshold) !== passes) continue;
      if (rows.length === SHOWN.rows && distance(row) >= distance(rows[SHOWN.rows - 1])) continue;
      // Copies of one text would fill the list.
      if (rows.some((other) => similarities[other] === similarities[row] && textOf(other) === textOf(row))) continue;
      rows = [...rows, row].sort((a, b) => distance(a) - distance(b)).slice(0, SHOWN.rows);
    }
    return (passes ? rows.reverse() : rows).map((row) => ({
      similarity: similarities[row],
      text: excerpt(textOf(row), SHOWN.textLength),
      gold: nameOfLabel(task, gold.classes[row], dataset.rows.at(row)),
    }));
  };
  return { above: nearest(true), below: nearest(false) };
}

async function findOffer(
  { dataset, task, usableGold }: Snapshot,
  lf: LfRun,
  likeness: Likeness,
  similarities: Float32Array,
  othersLabels: (item: number) => RowLabel,
): Promise<ThresholdAdvice["offer"]> {
  const effect = task.answers.shape !== "spans" && effectOf(lf, likeness, similarities, task);
  if (!effect) return undefined;
  const search = new ThresholdSearch(likeness.threshold);
  for (const [row, similarity] of similarities.entries()) {
    if (row % ROWS_PER_STEP === 0) await checkpoint({}, "Looking for a better threshold");
    const from = usableGold[row] >= 0 ? "gold" : "others";
    const label = from === "gold" ? usableGold[row] : othersLabels(row).label;
    search.add({
      similarity,
      isInCorpus: row < dataset.corpusSize,
      wouldChange: effect.wouldChange(row),
      label:
        label === null
          ? undefined
          : { from, agrees: task.logic.rightIn(effect.vote, label) === task.logic.claimsIn(effect.vote) },
    });
  }
  const offer = search.best();
  return offer && { ...offer, className: task.describe(effect.vote) };
}

/**
 * What moving the threshold would do, as far as the votes show it, since code may use a comparison in any way. If all
 * rows that pass get one vote, a lower threshold spreads that vote. If no other row gets it, a higher one takes it away.
 */
function effectOf(
  { column }: LfRun,
  { threshold, decides }: Likeness,
  similarities: Float32Array,
  task: Task,
): { vote: number; wouldChange(row: number): boolean } | undefined {
  const passes = (row: number): boolean => isLike(similarities[row], threshold);
  const onPassing = [...column.classes.filter((_, at) => passes(column.rows[at]))];
  const asVote = (code: number): number =>
    task.votesOf({ rows: Uint32Array.of(0), classes: Int32Array.of(code) }).classes[0];
  const vote = decides !== undefined ? asVote(decides) : onPassing.length > 0 ? plurality(onPassing).winner : undefined;
  if (vote === undefined) return undefined;
  const votes = new Int32Array(similarities.length).fill(NONE);
  for (const [at, row] of column.rows.entries()) votes[row] = column.classes[at];
  const isEnough = votes.every((each, row) => each === vote || !passes(row));
  const isNeeded = votes.every((each, row) => each !== vote || passes(row));
  return {
    vote,
    wouldChange: (row) => (passes(row) ? isNeeded && votes[row] === vote : isEnough && votes[row] === NONE),
  };
}
