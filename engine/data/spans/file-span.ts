// A span as a file gives it, in any of the spellings that annotation tools and scripts use.
import { InputError } from "../../core/problem.ts";
import { quoted } from "../../core/wording.ts";
import { fieldOf } from "../candidates/mentions.ts";
import { cellText, isEmpty, isObject, plainNumber } from "../cells.ts";
import { parsedList } from "../printed-list.ts";
import type { Cell } from "../table.ts";

/** Its offsets count code points of the text as the file has it. */
export type FileSpan = { start: number; end: number; label: Cell; text?: string };

const KEYS = {
  start: ["start", "start_offset", "start_char", "startoffset", "beginoffset", "begin", "char_start"],
  end: ["end", "end_offset", "end_char", "endoffset", "char_end"],
  label: ["label", "labels", "type", "entity_group", "entity_type", "tag", "class", "category", "entity"],
};
const FORM = 'A span is like {"start": 0, "end": 7, "label": "Drug"} or [0, 7, "Drug"].';

/** The entries of a list of spans, or undefined if the cell is no list. */
export function spanEntriesOf(cell: Cell): Cell[] | undefined {
  const value = parsedList(cell);
  if (!isObject(value)) return Array.isArray(value) ? value : undefined;
  if (offsetsOf(value)) return [value];
  // Hugging Face stores a list of objects as an object of lists.
  const starts = fieldOf(value, ...KEYS.start);
  const lists = Object.entries(value).filter((entry): entry is [string, Cell[]] => Array.isArray(entry[1]));
  if (Array.isArray(starts))
    return starts.map((_, at) => Object.fromEntries(lists.map(([key, list]) => [key, list[at]])));
  // spaCy has its list under "entities" or, as a group of spans, under a name such as "sc".
  if (Array.isArray(value.entities)) return value.entities;
  return lists.length === 1 && Object.keys(value).length === 1 ? lists[0][1] : undefined;
}

/** Whether the cell is a list that starts with a span. */
export function holdsSpans(cell: Cell | undefined): boolean {
  const first = isEmpty(cell) ? undefined : spanEntriesOf(cell)?.[0];
  return first !== undefined && spansOfEntry(first) !== undefined;
}

/** Throws an InputError if the cell holds anything but spans. Their offsets are not checked against a text. */
export function fileSpansOf(cell: Cell): FileSpan[] {
  const entries = spanEntriesOf(cell);
  if (!entries) throw new InputError(`${quoted(cellText(cell))} is no list of spans. ${FORM}`);
  return entries.flatMap((entry) => {
    const spans = spansOfEntry(entry);
    if (!spans) throw new InputError(`${quoted(cellText(entry))} is no span. ${FORM}`);
    return spans;
  });
}

/** An entry with several `labels` is a span for each. */
function spansOfEntry(entry: Cell): FileSpan[] | undefined {
  // spaCy's users print (text, start, end, label).
  const hasTextFirst = Array.isArray(entry) && entry.length === 4 && !offsetsOf(entry);
  const own = hasTextFirst ? entry.slice(1) : entry;
  const offsets = offsetsOf(own);
  if (!offsets) return undefined;
  const [label, text] = Array.isArray(own)
    ? [own[2], hasTextFirst ? entry[0] : undefined]
    : [fieldOf(own, ...KEYS.label), fieldOf(own, "text")];
  const labels = Array.isArray(label) ? label : [label];
  if (labels.length === 0 || labels.some(isEmpty)) return undefined;
  return labels.map((each) => ({ ...offsets, label: each as Cell, ...(!isEmpty(text) && { text: cellText(text) }) }));
}

function offsetsOf(entry: Cell): Pick<FileSpan, "start" | "end"> | undefined {
  const given = Array.isArray(entry)
    ? entry
    : isObject(entry)
      ? [entry.start ?? fieldOf(entry, ...KEYS.start), entry.end ?? fieldOf(entry, ...KEYS.end)]
      : [];
  const [start, end] = [given[0], given[1]].map((cell) =>
    typeof cell === "string" || typeof cell === "bigint" ? plainNumber(String(cell)) : cell,
  );
  return Number.isInteger(start) && Number.isInteger(end) ? { start: start as number, end: end as number } : undefined;
}
