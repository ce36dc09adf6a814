// The table of a run's scores on each slice, for its page and for report.md.
import { formatCount, withInterval } from "../../core/wording.ts";
import type { TestReport } from "./run-report.ts";

export interface SliceTable {
  about: string;
  /** The names of the columns between the slice's name and its note. */
  head: string[];
  lines: { name: string; figures: string[]; note: string }[];
}

const NONE = "–";

export function sliceTableOf({ slices = [], measure, classes }: TestReport): SliceTable {
  const columns = (
    [
      ["end model", "endModel"],
      ["label model", "labelModel"],
      ["majority vote", "majority"],
      ...(measure === "accuracy"
        ? []
        : ([[classes ? "rows wholly right" : "end model's accuracy", "accuracy"]] as const)),
    ] as const
  ).filter(([, key]) => slices.some((slice) => slice[key]));
  return {
    about: `The ${measure} on the test rows of each slice, with 90% intervals. A row may be in several slices.`,
    head: ["test rows", ...columns.map(([name]) => name)],
    lines: slices.map((slice) => ({
      name: slice.name,
      figures: [
        slice.rows === null ? NONE : formatCount(slice.rows),
        ...columns.map(([, key]) => (slice[key] ? withInterval(slice[key]) : NONE)),
      ],
      note: slice.caveat ?? "",
    })),
  };
}
