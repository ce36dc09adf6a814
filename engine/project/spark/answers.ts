// Labels and votes as they travel between the executors and the driver, whose tasks number lists differently.
import { NONE } from "../../analysis/votes.ts";
import type { Row } from "../../core/row.ts";
import { originalOf, setOriginal } from "../../data/columns/originals.ts";
import type { RowLabel, Task } from "../../tasks/task.ts";

/** A vote or a label: its number or, where it is a list, the list. */
export type Portable = number | number[];

export function toPortable({ lists }: Task, code: number): Portable {
  return lists && code !== NONE ? lists.at(code) : code;
}

export function fromPortable({ lists }: Task, value: Portable): number {
  return typeof value === "number" ? value : (lists?.numberOf(value) as number);
}

/** A row's text, and its cells as its file has them where those differ. That is all that offsets depend on. */
export interface Spelling {
  text: string;
  original?: string;
}

export function spellingOf(row: Row): Spelling {
  return { text: row.text, original: originalOf(row) };
}

export function rowOf(id: string, { text, original }: Spelling = { text: "" }): Row {
  const row = { id, text };
  setOriginal(row, original);
  return row;
}

/** The Spark type of each column that a task writes. */
const TYPES: Record<string, string> = {
  label: "string",
  labels: "array<string>",
  spans: "array<struct<start: int, end: int, label: string, probability: double>>",
  source: "string",
  probabilities: "array<double>",
};

export function answerColumnsOf(task: Task): [name: string, type: string][] {
  return task.outputColumns("jsonl").map((name) => [name, TYPES[name]]);
}

/** A row's cells in those columns, as JSON. */
export function answerOf(task: Task, label: RowLabel, row: Row): string {
  const cells = task.outputCells(label, "jsonl", row);
  return JSON.stringify(Object.fromEntries(task.outputColumns("jsonl").map((name, at) => [name, cells[at]])));
}
