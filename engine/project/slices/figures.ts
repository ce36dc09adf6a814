// What the LFs and the label model make of each slice's rows. The test set has no part in these figures.
import type { Estimate } from "../../analysis/math/estimate.ts";
import type { SliceRun } from "../../sources/result.ts";
import type { Figures } from "../fit.ts";
import { labelsFromVotes } from "../labels.ts";
import { isCovered, type Snapshot } from "../snapshot.ts";
import { scoreWithInterval } from "../training/score-interval.ts";

export interface SliceFigures extends Omit<SliceRun, "items"> {
  /** How many of the corpus's rows are in it, and what share of the corpus they are. */
  rows: number;
  share: number;
  /** The share of those rows on which an LF votes. Null where there are none. */
  coverage: number | null;
  /** Null where none of its rows, in the corpus or in `dev`, has gold. */
  gold: SliceGold | null;
  /** How many of its gold rows were picked for labelling other than at random. */
  picked: number;
}

/** The score of the label model's labels on a slice's gold rows. */
export interface SliceGold {
  rows: number;
  /** How many of them get a label from their votes. The others count as wrong. */
  labelled: number;
  /** F1 needs a positive class, and a gold row of it in the slice. */
  measure: "accuracy" | "F1";
  score: Estimate;
}

const known = new WeakMap<Snapshot, SliceFigures[]>();

/** Figures from Spark have no slices. */
export function sliceFigures(figures: Figures | Snapshot): SliceFigures[] {
  if (!("slices" in figures) || figures.slices.length === 0) return [];
  if (!known.has(figures)) known.set(figures, measureSlices(figures));
  return known.get(figures) as SliceFigures[];
}

/** Whether it has run. Otherwise its figures are those of no rows, and must not be shown. */
export function hasFigures({ state }: Pick<SliceRun, "state">): boolean {
  return state === "fresh" || state === "stale";
}

function measureSlices(snapshot: Snapshot): SliceFigures[] {
  const { slices, table, dataset, gold, task } = snapshot;
  const covered = table.patterns.map((pattern) => isCovered(snapshot, pattern));
  const labelOf = labelsFromVotes(snapshot);
  const scoreOn = (items: number[]): SliceGold => {
    const [labels, classes] = [items.map((row) => labelOf(row).label), items.map((row) => gold.classes[row])];
    const positive = classes.find((each) => each === task.positive);
    return {
      rows: items.length,
      labelled: labels.filter((label) => label !== null).length,
      measure: positive === undefined && !task.lists ? "accuracy" : "F1",
      score: scoreWithInterval(labels, classes, { ...task, positive }),
    };
  };
  return slices.map(({ items, ...slice }) => {
    let [rows, withVote] = [0, 0];
    const withGold: number[] = [];
    for (const row of items) {
      if (gold.classes[row] >= 0) withGold.push(row);
      if (row >= dataset.corpusSize) continue;
      rows++;
      if (covered[table.ofRow[row]]) withVote++;
    }
    return {
      ...slice,
      rows,
      share: rows / dataset.corpusSize,
      coverage: rows > 0 ? withVote / rows : null,
      gold: withGold.length > 0 ? scoreOn(withGold) : null,
      picked: withGold.filter((row) => gold.picked.has(row)).length,
    };
  });
}

/** A slice in `stats --json`. One that couldn't run has null for its figures. */
interface SliceAsJson extends Pick<SliceFigures, "name" | "coverage" | "gold" | "errors"> {
  file: string;
  line: number | null;
  cell?: number;
  rows: number | null;
  share: number | null;
}

export function slicesAsJson(figures: Figures | Snapshot): SliceAsJson[] | undefined {
  const slices = sliceFigures(figures).map((slice): SliceAsJson => {
    const { name, location, rows, share, coverage, gold, errors } = slice;
    const size = hasFigures(slice) ? { rows, share } : { rows: null, share: null };
    return {
      name,
      file: location.file,
      line: location.line ?? null,
      cell: location.cell,
      ...size,
      coverage,
      gold,
      errors,
    };
  });
  return slices.length > 0 ? slices : undefined;
}
