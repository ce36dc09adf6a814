// A file counts offsets in its own spelling of a text. LFs get that text with composed accents and, from a CSV cell,
// with line feeds for CRLF. Both count code points.

import { partitionPoint } from "../../core/arrays.ts";
import type { Row } from "../../core/row.ts";
import type { RawText } from "../candidates/offsets.ts";
import { textInFile } from "../columns/originals.ts";

export interface Offsets {
  start: number;
  end: number;
}

/** A stretch that the two texts spell differently, with its offsets in each. */
type Change = Record<"file" | "row", Offsets>;

/** CRLF, or a character with all that may compose with it: marks, and the vowels of Hangul and Kirat Rai. */
const CLUSTER = /\r\n|.[\p{M}\u1160-\u11ff\u{16d67}\u{16d68}]*/gsu;

export class Alignment {
  /** The row's text as its file has it. */
  readonly fileText: string;
  private readonly changes: Change[] = [];

  constructor(row: Row) {
    this.fileText = textInFile(row);
    if (this.fileText === row.text) return;
    const keepsReturns = row.text.includes("\r");
    let [inFile, inRow] = [0, 0];
    for (const [cluster] of this.fileText.matchAll(CLUSTER)) {
      const seen = cluster === "\r\n" && !keepsReturns ? "\n" : cluster.normalize("NFC");
      const [file, row] = [
        { start: inFile, end: inFile + countCodePoints(cluster) },
        { start: inRow, end: inRow + countCodePoints(seen) },
      ];
      if (seen !== cluster) this.changes.push({ file, row });
      [inFile, inRow] = [file.end, row.end];
    }
  }

  toRow(span: Offsets): Offsets {
    return this.move(span, "file", "row");
  }

  toFile(span: Offsets): Offsets {
    return this.move(span, "row", "file");
  }

  /** An offset between a letter and its accent moves behind the accent, unless that would leave the span empty. */
  private move({ start, end }: Offsets, from: keyof Change, to: keyof Change): Offsets {
    const moved = (offset: number): number => {
      const change = this.lastChangeBefore(offset, from);
      return change ? change[to].end + Math.max(0, offset - change[from].end) : offset;
    };
    const span = { start: moved(start), end: moved(end) };
    return span.start < span.end ? span : { ...span, start: this.lastChangeBefore(end, from)?.[to].start ?? start };
  }

  private lastChangeBefore(offset: number, side: keyof Change): Change | undefined {
    return this.changes[partitionPoint(this.changes, (change) => change[side].start < offset) - 1];
  }
}

/** The span without the white space at its ends. */
export function trimmed(raw: RawText, { start, end }: Offsets): Offsets {
  const text = raw.slice(start, end);
  return { start: start + text.length - text.trimStart().length, end: end - text.length + text.trimEnd().length };
}

export function countCodePoints(text: string): number {
  return text.length - (text.match(/[\u{10000}-\u{10ffff}]/gu)?.length ?? 0);
}
