import { once } from "node:events";
import type { Writable } from "node:stream";
import { stringify } from "lossless-json";
import Papa from "papaparse";
import { checkpoint, type Job } from "../../core/job.ts";
import { filledIndexes, MAX_MISSING_KEYS } from "../../data/columns/sparse.ts";
import type { OutputFormat } from "../../tasks/task.ts";
import type { Config } from "../config/schema.ts";
import { OutputFile } from "./output-file.ts";

const CHUNK_LENGTH = 2 ** 16;
/** A spreadsheet may run a cell that starts like this, also after white space. A negative number is only a number. */
const FORMULA = /^(?!-[.,]?\d[\d.,]*(?:e[+-]?\d+)?%?$)(?:[\t\r]|\s*[=+\-@＝＋－＠])/i;

/** Some rows to write. Each is asked for as it is written, since with many classes they don't all fit in memory. */
export interface Lines {
  count: number;
  cellsOf(row: number): unknown[];
  /** The cells of the last columns. JSON Lines leaves out the keys of holes. */
  extraOf?(row: number): unknown[];
  /** How far the work is, where these are one part of many. */
  fraction?: number;
}

type Parts = Iterable<Lines> | AsyncIterable<Lines>;

/** A run of cells that many lines have after their first, and that is turned into text only once. */
export class SharedCells {
  constructor(readonly cells: unknown[]) {}
}

/** A file of rows, in CSV or JSON Lines. */
export class Output extends OutputFile {
  readonly format: OutputFormat;

  constructor(file: string, root: string, config: Config | undefined, otherInputs: string[]) {
    super(file, [".csv", ".jsonl"], root, config, otherInputs);
    this.format = this.extension === ".csv" ? "csv" : "jsonl";
  }

  /** Writes all the rows or, if it fails or is cancelled, leaves the file as it was. */
  async write(columns: string[], parts: Parts, job: Job): Promise<void> {
    await this.replaceWith(textOfLines(this.format, columns, parts, job));
  }
}

/** JSON Lines on a stream, such as standard output. Each part is passed on as soon as it is there. */
export class StreamOutput {
  readonly file = "standard output";
  readonly format: OutputFormat = "jsonl";

  constructor(private readonly stream: Writable) {}

  async write(columns: string[], parts: Parts, job: Job): Promise<void> {
    for await (const text of textOfLines(this.format, columns, parts, job))
      if (!this.stream.write(text)) await once(this.stream, "drain");
  }
}

async function* textOfLines(format: OutputFormat, columns: string[], parts: Parts, job: Job): AsyncGenerator<string> {
  const keys = columns.map((name) => JSON.stringify(name));
  const spell = (cells: unknown[], from: number): string =>
    format === "csv" ? csvLine(cells) : jsonLine(keys, from, cells);
  const [open, close] = format === "csv" ? ["", "\n"] : ["{", "}\n"];
  const spelled = new WeakMap<SharedCells, string>();
  const spellOwn = (cells: unknown[]): string => {
    const shared = cells[1];
    if (!(shared instanceof SharedCells)) return spell(cells, 0);
    if (!spelled.has(shared)) spelled.set(shared, spell(shared.cells, 1));
    return `${spell([cells[0]], 0)},${spelled.get(shared)}`;
  };
  const toLine = (cells: unknown[], extra: unknown[] = []): string => {
    const rest = extra.length > 0 ? spell(extra, columns.length - extra.length) : "";
    const hasRest = format === "csv" ? extra.length > 0 : rest !== "";
    return `${open}${spellOwn(cells)}${hasRest ? "," : ""}${rest}${close}`;
  };
  if (format === "csv") yield `${csvLine(columns)}\n`;
  for await (const { count, cellsOf, extraOf, fraction } of parts) {
    let chunk = "";
    for (let row = 0; row < count; row++) {
      chunk += toLine(cellsOf(row), extraOf?.(row));
      if (chunk.length < CHUNK_LENGTH) continue;
      yield chunk;
      chunk = "";
      await checkpoint(job, "Writing rows", fraction ?? row / count);
    }
    yield chunk;
  }
  job.signal?.throwIfAborted();
}

function csvLine(cells: unknown[]): string {
  const flat = cells.map((cell) => (Array.isArray(cell) || cell?.constructor === Object ? stringify(cell) : cell));
  return Papa.unparse([flat], { escapeFormulae: FORMULA });
}

function jsonLine(keys: string[], from: number, cells: unknown[]): string {
  const places = cells.length > MAX_MISSING_KEYS ? filledIndexes(cells) : cells.keys();
  let line = "";
  for (const at of places) line += `${line ? "," : ""}${keys[from + at]}:${jsonOf(cells[at] ?? null)}`;
  return line;
}

/** The built-in function is several times faster, and spells strings and lists of probabilities in the same way. */
function jsonOf(cell: unknown): string | undefined {
  const isPlain = typeof cell === "string" || (Array.isArray(cell) && cell.every(Number.isFinite));
  return isPlain ? JSON.stringify(cell) : stringify(cell);
}
