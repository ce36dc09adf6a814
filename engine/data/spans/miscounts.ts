// Offsets that don't hold a span's own text were usually counted in another unit.
import { checkOffsets, type RawText } from "../candidates/offsets.ts";
import { countCodePoints, type Offsets } from "./alignment.ts";
import type { FileSpan } from "./file-span.ts";

interface Miscount {
  /** Completes "They would fit if". */
  cause: string;
  /** The text that lies before an offset that is counted in this way. */
  before(text: string, offset: number, isEnd: boolean): string;
}

const MISCOUNTS: Miscount[] = [
  { cause: "they counted UTF-16 units, as JavaScript and Java do", before: (text, offset) => text.slice(0, offset) },
  {
    cause: "a CRLF line break counted as one character",
    before: (text, offset) => (text.match(/\r\n|./gsu) ?? []).slice(0, offset).join(""),
  },
  { cause: "they counted bytes of UTF-8", before: (text, offset) => Buffer.from(text).toString("utf8", 0, offset) },
  {
    cause: "the end were inclusive",
    before: (text, offset, isEnd) => [...text].slice(0, offset + Number(isEnd)).join(""),
  },
];

/** Tools show and store a span's text with its white space collapsed, and Label Studio writes a line break as `\n`. */
function comparable(text: string): string {
  return text.normalize("NFC").replace(/\s+|\\[nr]/g, "");
}

function holdsOwnText(raw: RawText, { start, end }: Offsets, text: string): boolean {
  return start >= 0 && end <= raw.length && comparable(raw.slice(start, end)) === comparable(text);
}

/** The span's true offsets, if another way of counting makes them hold its text. */
export function recount(raw: RawText, { start, end, text }: FileSpan): (Offsets & { cause: string }) | undefined {
  if (text === undefined || holdsOwnText(raw, { start, end }, text)) return undefined;
  return MISCOUNTS.map(({ cause, before }) => ({
    cause,
    start: countCodePoints(before(raw.text, start, false)),
    end: countCodePoints(before(raw.text, end, true)),
  })).find((offsets) => holdsOwnText(raw, offsets, text));
}

/** Says what is wrong with a span's offsets, if anything. */
export function checkSpan(raw: RawText, span: FileSpan): string | undefined {
  const { start, end, text } = span;
  const fault = checkOffsets(raw, start, end, text === undefined || holdsOwnText(raw, span, text) ? undefined : text);
  const cause = fault && recount(raw, span)?.cause;
  return cause ? `${fault} They would fit if ${cause}.` : fault;
}
