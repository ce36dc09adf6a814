// Runs conditions on one part of the rows, in whichever thread it is.

import { setImmediate } from "node:timers/promises";
import type { Part } from "../../../data/store/row-store.ts";
import { within } from "../../../execution/time-limit.ts";
import type { RunnerContext } from "../../lf-files/runner.ts";
import type { Query } from "../checks/checked.ts";
import { type Cells, Evaluator } from "../evaluation/evaluate.ts";
import { finderOf, inCodePoints } from "../evaluation/find-spans.ts";

/** Rules run in time slices of this length, so that their thread can answer messages in between. */
const TIME_SLICE_MS = 50;

export interface ScanRequest {
  /** The part's index in the store. */
  index: number;
  part: Part;
  /** The index of each condition to run, and the row at which it starts. */
  starts: { condition: number; start: number }[];
  /** How many whole time slices one condition may use. */
  timeSlices: number;
  /** Whether to hold on to the part for later requests. */
  keeps: boolean;
}

/** What one condition made of the rows from `start` to `end`, which may be before the part's end. */
export interface ScanResult {
  start: number;
  end: number;
  /** The rows on which the condition holds. */
  found: Uint32Array;
  /** For a search, `found` has a row once for each span, and this has the span's start, end and type. */
  spans?: Uint32Array;
  /** Whether the row at `end` takes more than a time slice, or throws. */
  isStuck: boolean;
  milliseconds: number;
}

export type ScanSettings = Pick<RunnerContext, "hasPairs" | "timeout">;

export class PartScanner {
  private queries: Query[] = [];
  private isStopped = false;
  private readonly kept = new Map<number, Evaluator>();

  constructor(private readonly settings: ScanSettings) {}

  begin(queries: Query[]): void {
    this.queries = queries;
    this.isStopped = false;
  }

  /** Scans then give what they have, until the next `begin`. */
  stop(): void {
    this.isStopped = true;
  }

  async scan({ index, part, starts, timeSlices, keeps }: ScanRequest, read: () => Cells): Promise<ScanResult[]> {
    const evaluator =
      this.kept.get(index) ?? new Evaluator(read(), { start: part.start, sharesTexts: this.settings.hasPairs });
    if (keeps) this.kept.set(index, evaluator);
    const cursors = starts.map(({ start }) => new Cursor(part, start));
    // Building a list's index is no row's fault, so it is outside the time limit.
    for (let [at, since] = [0, performance.now()]; at < starts.length && !this.isStopped; at++) {
      cursors[at].compile(this.queries[starts[at].condition], evaluator);
      if (performance.now() - since < TIME_SLICE_MS) continue;
      await setImmediate();
      since = performance.now();
    }
    for (let waiting = cursors; waiting.length > 0 && !this.isStopped; ) {
      this.runTimeSlice(waiting);
      waiting = waiting.filter(
        (cursor) => cursor.row < part.length && !cursor.isStuck && cursor.timeSlicesUsed < timeSlices,
      );
      if (waiting.length > 0) await setImmediate();
    }
    return cursors.map((cursor) => cursor.result);
  }

  /** Setting a time limit costs as much as thousands of rows, so the cursors share one. Only the first is blamed for passing it. */
  private runTimeSlice(cursors: Cursor[]): void {
    let [cursor, since] = [cursors[0], performance.now()];
    const { row } = cursor;
    const charge = (): void => {
      const now = performance.now();
      cursor.milliseconds += now - since;
      since = now;
    };
    try {
      within(Math.min(TIME_SLICE_MS, 1000 * this.settings.timeout), () => {
        since = performance.now();
        for (cursor of cursors) {
          cursor.advance();
          charge();
        }
      });
    } catch {
      // A row that is too slow or throws is tried again on its own, and that reports the failure.
      charge();
      cursor.recover();
      if (cursor !== cursors[0]) return;
      cursor.timeSlicesUsed++;
      cursor.isStuck = cursor.row === row;
    }
  }
}

/** Takes rows, each with its spans as `inCodePoints` gives them. */
export function foundSpans(rows: [row: number, spans: number[]][]): Pick<ScanResult, "found" | "spans"> {
  return {
    found: new Uint32Array(rows.flatMap(([row, spans]) => new Array(spans.length / 3).fill(row))),
    spans: new Uint32Array(rows.flatMap(([, spans]) => spans)),
  };
}

/** How far one condition has come in a part. */
class Cursor {
  private holds?: (row: number) => boolean;
  /** For a search: the spans of each row that has some. */
  private spans?: Map<number, number[]>;
  /** The next row to try, counted from the part's start. */
  row: number;
  isStuck = false;
  timeSlicesUsed = 0;
  milliseconds = 0;
  private readonly found: number[] = [];

  constructor(
    private readonly part: Part,
    private readonly start: number,
  ) {
    this.row = start - part.start;
  }

  compile({ condition, search }: Query, evaluator: Evaluator): void {
    const holds = evaluator.compile(condition);
    this.holds = holds;
    if (!search) return;
    const [find, textAt, spans] = [finderOf(search), evaluator.cells.column("text"), new Map<number, number[]>()];
    this.spans = spans;
    this.holds = (row) => {
      const text = textAt(row) as string;
      const found = holds(row) ? inCodePoints(text, find(text)) : [];
      if (found.length > 0) spans.set(this.part.start + row, found);
      return found.length > 0;
    };
  }

  get result(): ScanResult {
    const { start, isStuck, milliseconds, found, spans } = this;
    const progress = { start, end: this.part.start + this.row, isStuck, milliseconds };
    if (!spans) return { ...progress, found: new Uint32Array(found) };
    return { ...progress, ...foundSpans(found.map((row) => [row, spans.get(row) as number[]])) };
  }

  advance(): void {
    const { holds, found, part } = this;
    for (; holds && this.row < part.length; this.row++) if (holds(this.row)) found.push(part.start + this.row);
  }

  /** The time limit may have struck between a vote and the step to the next row. */
  recover(): void {
    if (this.found.at(-1) === this.part.start + this.row) this.row++;
  }
}
