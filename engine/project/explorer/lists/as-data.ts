// A list of tags or spans for programs, under the key that `label` writes it with.
import type { Row } from "../../../core/row.ts";
import type { Task } from "../../../tasks/task.ts";
import { hasSpans, inFile, type NamedSpan, spansOf } from "./offsets.ts";

/** Offsets count code points, as in files. */
export interface SpanWithText extends NamedSpan {
  text: string;
}

export interface ListData {
  /** In a multi-label project, the tags. A vote against one is "not" and its name. */
  labels?: string[];
  /** In a span project, the spans. */
  spans?: SpanWithText[];
}

/** No label gives an empty list, and a single-label project gives no key at all. */
export function listAsData(task: Task, code: number | null, row: Row): ListData {
  if (!task.lists) return {};
  if (hasSpans(task)) return { spans: inFile(task, row, spansOf(task, code)) };
  return { labels: code === null ? [] : (task.cellOfVote(code, row) as string[]) };
}
