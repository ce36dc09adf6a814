// The spans in Label Studio's results.
import { RawText } from "../../candidates/offsets.ts";
import { cellText, isObject, objectsIn } from "../../cells.ts";
import { fileSpansOf, holdsSpans } from "../../spans/file-span.ts";
import { recount } from "../../spans/miscounts.ts";
import type { Cell, JsonObject } from "../../table.ts";

/** Whether a result's value marks a stretch of text with a label. Other values are choices, relations or notes. */
export function marksSpan(value: Cell | undefined): value is JsonObject {
  return isObject(value) && "start" in value && Object.keys(value).some((key) => key.endsWith("labels"));
}

/**
 * Label Studio counts code points, but some of its releases count UTF-16 units, or CRLF as one character. It stores each
 * span's text, which shows how a file counts. A value that is no span of plain text stays, so that an error can quote it.
 */
export function spansOfValues(values: Cell | undefined, text: Cell | undefined): Cell[] {
  const raw = new RawText(cellText(text));
  return objectsIn(values)
    .filter(marksSpan)
    .flatMap((value): Cell[] => {
      if (!holdsSpans([value])) return [value];
      return fileSpansOf([value]).map((span) => {
        const { start, end } = recount(raw, span) ?? span;
        return { ...span, start, end };
      });
    });
}
