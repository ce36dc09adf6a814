import { EMPTY_LIST } from "../../analysis/lists/lists.ts";
import type { Job } from "../../core/job.ts";
import type { Row } from "../../core/row.ts";
import { claimName } from "../../core/wording.ts";
import type { RowLabel, Task } from "../../tasks/task.ts";
import type { Lines, Output, StreamOutput } from "./output.ts";
import { SharedCells } from "./output.ts";

export interface Written {
  file: string;
  rows: number;
  /** Rows that got a label or, in a vote matrix, a vote. */
  labelled: number;
  /** In a project of tags or spans, the rows that got at least one. A label may say that a row has none. */
  withTags?: number;
  withSpans?: number;
  warnings: string[];
}

/** Whether a label that is a list has a tag or a span. */
export function hasEntries({ label }: RowLabel): boolean {
  return label !== null && label !== EMPTY_LIST;
}

/** Puts a count of the labels with entries under the task's own key, if its labels are lists. */
export function countOfEntries({ labelKey }: Task, rows: number): Pick<Written, "withTags" | "withSpans"> {
  return { label: {}, labels: { withTags: rows }, spans: { withSpans: rows } }[labelKey];
}

/** Some rows to write. */
export interface LabelledRows {
  rows: readonly Row[];
  labelOf(row: number): RowLabel;
  /** The task that has numbered these labels, where they have one of their own. */
  task?: Task;
  /** The row's cells in the extra columns. */
  extraOf?(row: number): unknown[];
  /** Whether the texts were made of tokens. */
  isTokenised?: boolean;
  /** How far the work is, from 0 to 1. */
  fraction?: number;
}

/** A file in another tool's format, which has no lines of ours. */
export interface SpanWriter {
  writeSpans(parts: AsyncIterable<LabelledRows>, task: Task, extra: string[] | undefined, job: Job): Promise<Written>;
}

/** Writes a line for each row: its id, its label as the task spells it, and then the `extra` columns. */
export function writeLabels(
  output: Output | StreamOutput | SpanWriter,
  parts: AsyncIterable<LabelledRows>,
  { task, extra }: { task: Task; extra?: string[] },
  job: Job,
): Promise<Written> {
  return "writeSpans" in output
    ? output.writeSpans(parts, task, extra, job)
    : writeLines(output, parts, task, extra ?? [], job);
}

async function writeLines(
  output: Output | StreamOutput,
  parts: AsyncIterable<LabelledRows>,
  task: Task,
  extra: string[],
  job: Job,
): Promise<Written> {
  const own = ["id", ...task.outputColumns(output.format)];
  const taken = new Set([...own, ...extra]);
  const extraNames = extra.map((name) => (own.includes(name) ? claimName(`input_${name}`, taken) : name));
  const written = { file: output.file, rows: 0, labelled: 0 };
  let withEntries = 0;
  // Rows with the same votes have the same label object, so their cells are made once.
  const known = new WeakMap<RowLabel, SharedCells>();
  const labelCells = ({ outputCells }: Task, label: RowLabel, row: Row): unknown[] => {
    // The offsets that are written for a span depend on how the row's file spells its accents.
    const mayRepeat = !label.candidates && (label.source === "votes" || label.source === null);
    if (!mayRepeat) return outputCells(label, output.format, row);
    if (!known.has(label)) known.set(label, new SharedCells(outputCells(label, output.format, row)));
    return [known.get(label)];
  };
  async function* lines(): AsyncGenerator<Lines> {
    for await (const { rows, labelOf, task: ownTask = task, extraOf, fraction } of parts) {
      written.rows += rows.length;
      const cellsOf = (row: number): unknown[] => {
        const label = labelOf(row);
        if (label.label !== null) written.labelled++;
        if (hasEntries(label)) withEntries++;
        return [rows[row].id, ...labelCells(ownTask, label, rows[row])];
      };
      yield { count: rows.length, cellsOf, extraOf, fraction };
    }
  }
  await output.write([...own, ...extraNames], lines(), job);
  return { ...written, ...countOfEntries(task, withEntries), warnings: [] };
}
