// Reads and writes the spans in a cell.
import type { Span } from "../../analysis/spans.ts";
import { NONE } from "../../analysis/votes.ts";
import { InputError } from "../../core/problem.ts";
import type { Row } from "../../core/row.ts";
import { quoted } from "../../core/wording.ts";
import { checkOffsets, RawText } from "../../data/candidates/offsets.ts";
import { cellText, isObject, tryParseJson } from "../../data/cells.ts";
import type { Cell } from "../../data/table.ts";

const FORM = 'A span is like {"start": 0, "end": 7, "label": "Drug"} or [0, 7, "Drug"].';

/** A list that a CSV file holds as text. */
export function parsed(cell: Cell): Cell {
  return typeof cell === "string" ? (tryParseJson(cell) ?? cell) : cell;
}

export function readSpans(cell: Cell, row: Row, readCode: (label: Cell | undefined) => number): Span[] {
  const list = parsed(cell);
  if (!Array.isArray(list)) throw new InputError(`${quoted(cellText(cell))} is no list of spans. ${FORM}`);
  const text = new RawText(row.text);
  return list.map((entry) => {
    const [start, end, label] = Array.isArray(entry)
      ? entry
      : isObject(entry)
        ? [entry.start, entry.end, entry.label]
        : [];
    const code = Number.isInteger(start) && Number.isInteger(end) ? readCode(label) : NONE;
    if (code === NONE) throw new InputError(`${quoted(cellText(entry))} is no span. ${FORM}`);
    const span = { start: start as number, end: end as number, code };
    const fault = checkOffsets(text, span.start, span.end);
    if (fault) throw new InputError(fault);
    return span;
  });
}

/** Each span's offsets as files count them. */
export function offsetsInFile(spans: Span[], _: Row): { start: number; end: number }[] {
  return spans.map(({ start, end }) => ({ start, end }));
}
