// Offsets that were counted in another text, or in another unit, mostly still fit. But they then cut words in two.
import { attempt } from "../../core/attempt.ts";
import { InputError, type Problem, problem } from "../../core/problem.ts";
import { UNSPACED } from "../../core/unspaced-scripts.ts";
import { quoted } from "../../core/wording.ts";
import { RawText } from "../candidates/offsets.ts";
import { cellText, isMissing } from "../cells.ts";
import { fileSpansOf } from "../spans/file-span.ts";
import { fieldsOf, findColumn, goldColumnOf, locateRecord, type ReadOptions, type Table } from "../table.ts";

const SURVEYED_SPANS = 2000;
/** Korean joins particles to its names, so its spans end inside words. */
const LETTER = String.raw`(?![${UNSPACED}\p{sc=Hangul}])[\p{L}\p{M}]`;
const TWO_LETTERS = new RegExp(`^(?:${LETTER}){2}$`, "u");
/** What tools count in different ways. */
const UNEVEN = /[\u{10000}-\u{10ffff}]|[\u0300-\u036f]|\r\n/u;

/** Warns if most gold spans cut a word, or most of those that follow an emoji, a combining accent or CRLF. */
export function reportShiftedSpans(table: Table, options: ReadOptions): Problem[] {
  const { text, label } = fieldsOf(options);
  const [textAt, goldAt] = [text, goldColumnOf(table, label)].map((name) => findColumn(table.columns, name));
  const seen: { record: number; found: string; cutsWord: boolean; isAtRisk: boolean }[] = [];
  for (const [record, { [textAt]: cell, [goldAt]: gold = null }] of table.records.entries()) {
    if (goldAt < 0 || seen.length >= SURVEYED_SPANS) break;
    const spans = isMissing(gold) ? [] : attempt(InputError, () => fileSpansOf(gold));
    if (spans instanceof InputError || spans.length === 0) continue;
    const raw = new RawText(table.originalLineBreaks?.get(cell) ?? cellText(cell));
    const firstUneven = raw.text.search(UNEVEN);
    // A span's own text has proved its offsets.
    for (const { start, end } of spans.filter((span) => span.text === undefined))
      seen.push({
        record,
        found: raw.slice(start, end),
        cutsWord: [start, end].some((at) => at > 0 && TWO_LETTERS.test(raw.slice(at - 1, at + 1))),
        isAtRisk: firstUneven >= 0 && firstUneven < raw.unitOf(end),
      });
  }
  const shifted = [seen.filter(({ isAtRisk }) => isAtRisk), seen].find(
    (some) => some.filter(({ cutsWord }) => cutsWord).length > some.length / 2,
  );
  const first = shifted?.find(({ cutsWord }) => cutsWord);
  if (!first) return [];
  const which = shifted === seen ? "Most gold spans" : "After an emoji, a combining accent or CRLF, most gold spans";
  const message = `${which} start or end inside a word, such as ${quoted(first.found)} here, so their offsets may be wrong. Offsets count code points of the text as this file has it, and the end is exclusive.`;
  return [problem("shifted-spans", message, locateRecord(table, first.record))];
}
