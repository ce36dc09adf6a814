import type { Job } from "../../core/job.ts";
import { claimName } from "../../core/wording.ts";
import type { ItemLabel, Task } from "../../tasks/task.ts";
import type { Lines, Output, StreamOutput } from "./output.ts";
import { SharedCells } from "./output.ts";

export interface Written {
  file: string;
  rows: number;
  /** Rows that got a label or, in a vote matrix, a vote. */
  labelled: number;
  warnings: string[];
}

/** Some rows to write. */
export interface LabelledRows {
  rows: readonly { id: string }[];
  /** The labels of a row's items. */
  labelsOf(row: number): ItemLabel[];
  /** The row's cells in the extra columns. */
  extraOf?(row: number): unknown[];
  /** How far the work is, from 0 to 1. */
  fraction?: number;
}

/** Writes a line for each row: its id, its label as the task spells it, and then the `extra` columns. */
export async function writeLabels(
  output: Output | StreamOutput,
  parts: AsyncIterable<LabelledRows>,
  { task, extra = [] }: { task: Task; extra?: string[] },
  job: Job,
): Promise<Written> {
  const own = ["id", ...task.outputColumns(output.format)];
  const taken = new Set([...own, ...extra]);
  const extraNames = extra.map((name) => (own.includes(name) ? claimName(`input_${name}`, taken) : name));
  const written = { file: output.file, rows: 0, labelled: 0, warnings: [] };
  // Rows with the same votes have the same label object, so their cells are made once.
  const known = new WeakMap<ItemLabel, SharedCells>();
  const labelCells = (labels: ItemLabel[]): unknown[] => {
    const mayRepeat = labels.length === 1 && (labels[0].source === "votes" || labels[0].source === null);
    if (!mayRepeat) return task.outputCells(labels, output.format);
    if (!known.has(labels[0])) known.set(labels[0], new SharedCells(task.outputCells(labels, output.format)));
    return [known.get(labels[0])];
  };
  async function* lines(): AsyncGenerator<Lines> {
    for await (const { rows, labelsOf, extraOf, fraction } of parts) {
      written.rows += rows.length;
      const cellsOf = (row: number): unknown[] => {
        const labels = labelsOf(row);
        if (labels.some(({ label }) => label !== null)) written.labelled++;
        return [rows[row].id, ...labelCells(labels)];
      };
      yield { count: rows.length, cellsOf, extraOf, fraction };
    }
  }
  await output.write([...own, ...extraNames], lines(), job);
  return written;
}
