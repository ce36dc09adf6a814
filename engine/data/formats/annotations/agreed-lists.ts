// Several annotations of one row, each a list of tags or of spans, become its gold only if they are the same.
import { foldName } from "../../../core/wording.ts";
import { cellText, isObject } from "../../cells.ts";
import type { Cell } from "../../table.ts";
import { type AgreedLabel, DISPUTED } from "./annotated-rows.ts";

/** Gives null for a row that nobody has annotated. The order within a list doesn't matter. */
export function agreedList(lists: Cell[][]): AgreedLabel {
  const keys = new Set(lists.map((list) => [...new Set(list.map(keyOf))].sort().join("\n")));
  return keys.size > 1 ? DISPUTED : (lists[0] ?? null);
}

function keyOf(entry: Cell): string {
  return foldName(cellText(isObject(entry) ? [entry.start, entry.end, entry.label] : entry));
}
