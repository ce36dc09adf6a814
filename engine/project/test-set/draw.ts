// Draws the rows to set aside as a test set, from those whose gold is a fair sample of the corpus.
import seedrandom from "seedrandom";
import { EMPTY_LIST } from "../../analysis/lists/lists.ts";
import { shuffle } from "../../analysis/math/shuffle.ts";
import { idKeyOf } from "../../data/store/id-keys.ts";
import { readGoldLines } from "../gold/gold-lines.ts";
import { rowOrdersOf } from "../gold/row-orders.ts";
import type { Snapshot } from "../snapshot.ts";

export type Draw =
  /** `among` rows have fair gold. */
  | { kind: "drawn"; rows: number[]; among: number }
  /** The user must label `missing` more random rows before `size` can be drawn. */
  | { kind: "too-few"; size: number; missing: number }
  /** Neither the gold column's rows nor the others are like the whole corpus. */
  | { kind: "unfair"; mayMeanNone: boolean };

const SHARE = 1 / 5;
/** Fewer rows give too rough a score. More only take memory and time, since test rows are never sampled. */
const ROWS = { least: 50, most: 10_000 };
/** A small corpus gives up no more than this share, and is not split at all for fewer rows than these. */
const SMALL = { share: 1 / 3, rows: 10 };
/** Once an unfair gold column has this share of the rows, a random draw from the others is unfair too. */
const MOST_UNFAIR = 0.1;

/** Gives nothing where the corpus is too small to split. */
export async function drawTestRows(snapshot: Snapshot): Promise<Draw | undefined> {
  const { root, dataset, gold } = snapshot;
  // It has each id once, in an order that doesn't depend on the file's.
  const rows = [...rowOrdersOf(dataset).forDrawing];
  const least = Math.min(ROWS.least, Math.floor(SMALL.share * rows.length));
  if (least < SMALL.rows) return undefined;

  const inColumn = rows.filter((row) => dataset.gold[row] >= 0);
  const doubt = inColumn.length < rows.length ? doubtAboutColumn(snapshot, inColumn) : undefined;
  if (doubt && inColumn.length > MOST_UNFAIR * rows.length) return { kind: "unfair", mayMeanNone: doubt === "none" };
  // A line that doesn't say how its row was chosen may be of a row that caught the user's eye.
  const { lines } = await readGoldLines(root);
  const random = new Set(lines.flatMap(({ id, picked }) => (picked === "random" ? idKeyOf(id) : [])));
  const isFair = (row: number): boolean => (dataset.gold[row] >= 0 ? !doubt : random.has(dataset.idKeys[row]));
  const fair = rows.filter((row) => gold.classes[row] >= 0 && !gold.picked.has(row) && isFair(row));

  if (fair.length < least) {
    const missing = least - fair.length;
    const open = rows.filter((row) => gold.classes[row] < 0).length;
    return open < missing ? undefined : { kind: "too-few", size: least, missing };
  }
  shuffle(fair, seedrandom("test set"));
  const size = Math.min(ROWS.most, Math.max(least, Math.round(SHARE * fair.length)));
  return { kind: "drawn", rows: fair.slice(0, size).sort((a, b) => a - b), among: fair.length };
}

/** Why the rows that a partly filled gold column labels may be unlike the rest, if they may. */
function doubtAboutColumn(
  { dataset, task, config, hasFairGold }: Snapshot,
  rows: number[],
): "none" | "skewed" | undefined {
  const labels = new Set(rows.map((row) => dataset.gold[row]));
  // Where no cell says "none", the empty ones may be meant to.
  if (task.lists && !labels.has(EMPTY_LIST)) return "none";
  return labels.size < 2 || (config.useGold && !hasFairGold) ? "skewed" : undefined;
}
