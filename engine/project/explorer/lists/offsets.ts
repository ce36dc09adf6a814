// A span's offsets are counted in three ways: in code points of the row's text by the engine, in UTF-16 units of that
// text by front ends, and in code points of the file's own text by files and JSON. All of the explorer converts here.
import { describeAnswer } from "../../../analysis/answers.ts";
import { type Span, spansOfList } from "../../../analysis/lists/spans.ts";
import { InputError } from "../../../core/problem.ts";
import type { Row } from "../../../core/row.ts";
import { quoted } from "../../../core/wording.ts";
import { RawText } from "../../../data/candidates/offsets.ts";
import type { Task } from "../../../tasks/task.ts";
import type { HandLabel } from "../../gold/label-by-hand.ts";
import type { Snapshot } from "../../snapshot.ts";

/** A span whose class, or other answer, is given by name. */
export interface NamedSpan {
  start: number;
  end: number;
  label: string;
}

export function hasSpans({ answers }: Task): boolean {
  return answers.shape === "spans";
}

export function spansOf({ lists }: Task, code: number | null): Span[] {
  return lists && code !== null && code >= 0 ? spansOfList(lists.at(code)) : [];
}

/** The number of a list that has these spans in this order. */
export function numberOfSpans({ lists }: Task, spans: Span[]): number {
  return lists?.numberOf(spans.flatMap(({ start, end, code }) => [start, end, code])) as number;
}

/** Gives a function from spans to the same with offsets for a JavaScript string. */
export function inUnits(task: Task, row: Row): (span: Span) => NamedSpan {
  const text = new RawText(row.text);
  return ({ start, end, code }) => ({
    start: text.unitOf(start),
    end: text.unitOf(end),
    label: describeAnswer(task.answers, code),
  });
}

/** The spans as a file would hold them, each with its words. */
export function inFile(task: Task, row: Row, spans: Span[]): (NamedSpan & { text: string })[] {
  const text = new RawText(row.text);
  const cell = task.cellOfVote(numberOfSpans(task, spans), row) as unknown as NamedSpan[];
  return spans.map(({ start, end }, at) => ({ ...cell[at], text: text.slice(start, end) }));
}

/** Gives a function from an offset in UTF-16 units to the same in code points. */
function codePointsBefore(text: string): (unit: number) => number {
  const counts = new Uint32Array(text.length + 1);
  let unit = 0;
  for (const { length } of text) {
    counts.fill(counts[unit] + 1, unit + 1, unit + length + 1);
    unit += length;
  }
  return (offset) => counts[offset];
}

/** A front end's label, whose spans count UTF-16 units, as `labelByHand` takes it. */
export function handLabelOf({ task, dataset }: Snapshot, row: number, given: HandLabel): HandLabel {
  if (!hasSpans(task) || !Array.isArray(given.label)) return given;
  const own = dataset.rows.at(row);
  const offsetOf = codePointsBefore(own.text);
  const spans = given.label.map((span): Span => {
    if (typeof span === "string") throw new InputError("The project has another task now.");
    const code = task.classes.indexOf(span.label);
    if (code < 0) throw new InputError(`There is no class ${quoted(span.label)} now.`);
    if (span.end > own.text.length) throw new InputError("The row's text has changed. Mark its spans again.");
    return { start: offsetOf(span.start), end: offsetOf(span.end), code };
  });
  return { ...given, label: inFile(task, own, spans).map(({ start, end, label }) => ({ start, end, label })) };
}
