// Reads and writes the spans in a cell, whose offsets count in the text as the row's file has it.
import type { Span } from "../../analysis/lists/spans.ts";
import { NONE } from "../../analysis/votes.ts";
import { InputError } from "../../core/problem.ts";
import type { Row } from "../../core/row.ts";
import { quoted } from "../../core/wording.ts";
import { RawText } from "../../data/candidates/offsets.ts";
import { cellText } from "../../data/cells.ts";
import { Alignment, type Offsets, trimmed } from "../../data/spans/alignment.ts";
import { fileSpansOf } from "../../data/spans/file-span.ts";
import { checkSpan } from "../../data/spans/miscounts.ts";
import type { Cell } from "../../data/table.ts";

export { parsedList as parsed } from "../../data/printed-list.ts";

/** The cell's spans, with their offsets in the text that LFs see. */
export function readSpans(cell: Cell, row: Row, readCode: (label: Cell | undefined) => number): Span[] {
  const spans = fileSpansOf(cell);
  if (spans.length === 0) return [];
  const alignment = new Alignment(row);
  const raw = new RawText(alignment.fileText);
  return spans.map((span) => {
    const fault = checkSpan(raw, span);
    if (fault) throw new InputError(fault);
    const code = readCode(span.label);
    if (code === NONE)
      throw new InputError(
        `The span from ${span.start} to ${span.end} has ${quoted(cellText(span.label))} in place of a class.`,
      );
    // A selection with the mouse often takes in a space, and no LF's span would then be exactly right.
    return { ...alignment.toRow(trimmed(raw, span)), code };
  });
}

/** Each span's offsets as files count them. */
export function offsetsInFile(spans: readonly Span[], row: Row): Offsets[] {
  if (spans.length === 0) return [];
  const alignment = new Alignment(row);
  return spans.map((span) => alignment.toFile(span));
}
