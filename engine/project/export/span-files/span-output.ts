// Writes labelled rows in another tool's format, and reports all that the format can't hold.
import { checkpoint, type Job } from "../../../core/job.ts";
import { InputError } from "../../../core/problem.ts";
import { counted, quoted } from "../../../core/wording.ts";
import { RawText } from "../../../data/candidates/offsets.ts";
import { textInFile } from "../../../data/columns/originals.ts";
import { trimmed } from "../../../data/spans/alignment.ts";
import type { Task } from "../../../tasks/task.ts";
import type { Config } from "../../config/schema.ts";
import { OutputFile } from "../output-file.ts";
import type { LabelledRows, SpanWriter, Written } from "../write-labels.ts";
import type { SpanDocument, SpanFormat, WrittenSpan } from "./format.ts";

const CHUNK_LENGTH = 2 ** 16;

export class SpanOutput extends OutputFile implements SpanWriter {
  constructor(
    file: string,
    private readonly format: SpanFormat,
    root: string,
    config: Config | undefined,
    otherInputs: string[],
  ) {
    super(file, format.extensions, root, config, otherInputs);
  }

  async writeSpans(
    parts: AsyncIterable<LabelledRows>,
    task: Task,
    extra: string[] | undefined,
    job: Job,
  ): Promise<Written> {
    const { format, file } = this;
    if (extra && !format.holdsColumns)
      throw new InputError(
        `${format.title} has no place for the rows' own columns. Leave them out, or choose another format.`,
      );
    const isArray = format.mayBeArray === true && this.extension === ".json";
    const written = { file, rows: 0, labelled: 0, withSpans: 0 };
    const losses = new Map<string, { rows: number; first: string }>();
    const textOf = (document: SpanDocument): string => {
      const lose = (what: string): void => {
        const { rows = 0, first = document.id } = losses.get(what) ?? {};
        losses.set(what, { rows: rows + 1, first });
      };
      const text = format.write(fitted(document, format, lose), { isArray, lose });
      written.labelled += Number(document.isLabelled);
      written.withSpans += Number(document.spans.length > 0);
      written.rows++;
      return isArray ? `${written.rows > 1 ? "," : ""}\n${text}` : text;
    };
    async function* chunks(): AsyncGenerator<string> {
      let chunk = isArray ? "[" : "";
      for await (const part of parts)
        for (const row of part.rows.keys()) {
          chunk += textOf(documentOf(part, row, part.task ?? task, extra));
          if (chunk.length < CHUNK_LENGTH) continue;
          yield chunk;
          chunk = "";
          await checkpoint(job, "Writing rows", part.fraction ?? row / part.rows.length);
        }
      yield isArray ? `${chunk}\n]\n` : chunk;
      job.signal?.throwIfAborted();
    }
    await this.replaceWith(chunks());
    const warnings = Array.from(
      losses,
      ([what, { rows, first }]) =>
        `${format.title} ${what}. That affects ${counted(rows, "row")}, ${rows > 1 ? "such as" : "which is"} ${quoted(first)}.`,
    );
    return { ...written, warnings };
  }
}

function documentOf(part: LabelledRows, at: number, task: Task, extra: string[] | undefined): SpanDocument {
  const [row, { label }] = [part.rows[at], part.labelOf(at)];
  const raw = new RawText(textInFile(row));
  const spans = label === null ? [] : (task.cellOf(label, row) as unknown as WrittenSpan[]);
  const cells = part.extraOf?.(at);
  return {
    id: row.id,
    text: raw.text,
    // No token starts or ends in white space.
    spans: spans.map((span) => ({ ...span, ...trimmed(raw, span) })).filter(({ start, end }) => start < end),
    isLabelled: label !== null,
    isTokenised: part.isTokenised === true,
    title: typeof row.title === "string" ? row.title : undefined,
    columns: cells && extra && Object.fromEntries(extra.map((name, column) => [name, cells[column] ?? null])),
  };
}

function fitted(document: SpanDocument, format: SpanFormat, lose: (what: string) => void): SpanDocument {
  if (!document.isLabelled && !format.holdsUnlabelled)
    lose("can't say that a row has no label, so such a row is written as one without spans");
  const spans = format.holdsOverlaps ? document.spans : withoutOverlaps(document.spans);
  if (spans.length < document.spans.length)
    lose("can't hold spans that overlap, so only the longest of them is written");
  return { ...document, spans };
}

/** Keeps the longest spans, and the first of equally long ones, as spaCy's `filter_spans` does. */
function withoutOverlaps(spans: WrittenSpan[]): WrittenSpan[] {
  if (spans.every((span, at) => at === 0 || spans[at - 1].end <= span.start)) return spans;
  const kept: WrittenSpan[] = [];
  for (const span of spans.toSorted((a, b) => b.end - b.start - (a.end - a.start)))
    if (!kept.some(({ start, end }) => start < span.end && span.start < end)) kept.push(span);
  return kept.sort((a, b) => a.start - b.start);
}
