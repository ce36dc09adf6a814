// Finds a table's gold where it is a list of tags or of spans, and hides the other columns that would give it away.
import type { ReadOptions, Table } from "../table.ts";
import { reportShiftedSpans } from "./shifted-spans.ts";
import { withSpanGold } from "./span-columns.ts";
import { withTagGold } from "./tag-columns.ts";

/** Every table goes through this once, whether it is a whole file or a piece of one. */
export function withListGold(table: Table, options: ReadOptions): Table {
  if (options.task !== "spans") return options.task ? withTagGold(table, options) : table;
  const found = withSpanGold(table, options);
  const readsGold = options.classes && options.fields?.label !== false;
  return readsGold ? { ...found, problems: [...found.problems, ...reportShiftedSpans(found, options)] } : found;
}
