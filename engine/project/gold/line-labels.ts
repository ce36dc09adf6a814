// The label on a line of gold.jsonl, which has it under the key of the task that the line was written for.
import { NONE } from "../../analysis/votes.ts";
import { InputError } from "../../core/problem.ts";
import type { Row } from "../../core/row.ts";
import { ClassCells } from "../../data/class-cells.ts";
import type { Cell } from "../../data/table.ts";
import type { Task } from "../../tasks/task.ts";
import { GOLD_FILE, type GoldLine } from "./gold-lines.ts";

/** Only spans need the row, which may have to come from the disk. */
type LineReader = (line: GoldLine, row: () => Row) => number;

const TASKS = { label: "single-label", labels: "multi-label", spans: "spans" } as const;
const NO_ROW: Row = { id: "", text: "" };

export function cellOfLine({ label, labels, spans }: Omit<GoldLine, "id" | "line">): Cell {
  return (spans ?? labels ?? label ?? null) as Cell;
}

/** A project that has turned to tags keeps its single labels, each as a row's only tag. */
export function lineReader(task: Task): LineReader {
  // The file has the classes' own names, whatever "classValues" calls them.
  const cells = new ClassCells(task.classes);
  return (line, row) => {
    const [cell, location] = [cellOfLine(line), { file: GOLD_FILE, line: line.line }];
    const key = line.spans ? "spans" : line.labels ? "labels" : "label";
    if (cell === null) return NONE;
    if (key !== task.labelKey && !(key === "label" && task.labelKey === "labels"))
      throw new InputError(
        `This line has "${key}", as for the task "${TASKS[key]}", but the project's task is "${TASKS[task.labelKey]}". Change the task back, or move the file away.`,
        location,
      );
    try {
      const label = task.lists ? task.readLabel(cell, key === "spans" ? row() : NO_ROW) : cells.read(cell);
      if (label === undefined) throw new InputError(`The label ${cells.describeUnknown(cell)}`);
      return label;
    } catch (error) {
      throw error instanceof InputError ? new InputError(error.reason, location) : error;
    }
  };
}

/** Whether the line gives its row gold. Where that can be known without the row, a wrong label throws. */
export function hasLabel(line: GoldLine, task: Task, read: LineReader): boolean {
  return line.spans && task.labelKey === "spans" ? true : read(line, () => NO_ROW) !== NONE;
}
