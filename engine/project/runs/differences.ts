// How a comparison of two runs writes figures and their changes.
import { percent } from "../../core/wording.ts";

/** A line of a table with a column for each run. */
export interface RunDifference {
  name: string;
  first: string;
  second: string;
  change: string;
}

export const NONE = "–";

export function shown(share: number | null | undefined): string {
  return typeof share === "number" ? percent(share) : NONE;
}

export function points(before: number | undefined, after: number | undefined): string {
  if (before === undefined || after === undefined) return "";
  return signed(Math.round(1000 * after) - Math.round(1000 * before), (tenths) => (tenths / 10).toFixed(1));
}

export function signed(change: number, format: (size: number) => string): string {
  return change === 0 ? "" : `${change > 0 ? "+" : "−"}${format(Math.abs(change))}`;
}
