import type { AnswerColumn, AnswerSpace } from "../../../analysis/answers.ts";
import { NO_VOTES } from "../../../analysis/votes.ts";
import { joinArrays } from "../../../core/arrays.ts";
import { messageOf, type ProblemCode } from "../../../core/problem.ts";
import { excerpt } from "../../../core/wording.ts";
import { describeRow } from "../../../data/rows.ts";
import type { Part } from "../../../data/store/row-store.ts";
import { OutOfTime } from "../../../execution/time-limit.ts";
import { AnswerColumnBuilder, codeArrayFor } from "../../lf-files/answer-column.ts";
import type { RunnerContext } from "../../lf-files/runner.ts";
import type { Query } from "../checks/checked.ts";
import type { Inspector } from "../evaluation/inspector.ts";
import { type LikeMarks, likeMarksIn } from "../meaning/like-tests.ts";
import { foundSpans, type ScanResult } from "./part-scanner.ts";

export interface Outcome {
  /** The rows on which the condition holds. */
  rows: Uint32Array;
  /** As in a `ScanResult`. */
  spans?: Uint32Array;
  secondsPerRow: number;
}

/**
 * One condition's pass over all the rows. It outlasts a cancelled run, so that the next run goes on from there.
 * Threads run ahead, but their results count in the order of the rows, so it always fails on the same one.
 */
export class Pass {
  /** The first row that is still to try. */
  row = 0;
  /** The message follows the rule's name. */
  failure?: { code: ProblemCode; message: string };
  outcome?: Outcome;
  compilesQuickly?: boolean;
  /** Its tests by meaning. */
  readonly likes: LikeMarks[];
  private isAtSlowRow = false;
  private found = new Uint32Array();
  private foundCount = 0;
  private spans: Uint32Array[] = [];
  private milliseconds = 0;
  /** Results that have come before their turn, by their first rows. */
  private readonly ahead = new Map<number, ScanResult>();
  private readonly columns = new Map<string, AnswerColumn>();

  constructor(
    readonly query: Query,
    readonly fingerprint: string,
    private readonly context: RunnerContext,
  ) {
    this.likes = likeMarksIn(query.condition);
  }

  /** Whether it can't start until the encoder has done its part. */
  get waitsForEncoder(): boolean {
    return this.likes.some(({ marks }) => !marks);
  }

  get hasEnded(): boolean {
    return this.failure !== undefined || this.outcome !== undefined;
  }

  /** Whether its next row is too slow for a scan. */
  get isStuck(): boolean {
    return this.isAtSlowRow || !this.compilesQuickly;
  }

  /** There are no votes until the pass has ended well. */
  column(codes: number[]): AnswerColumn {
    if (!this.outcome) return NO_VOTES;
    const column = this.columns.get(codes.join()) ?? columnOf(this.outcome, codes, this.context.answers);
    this.columns.set(codes.join(), column);
    return column;
  }

  needs({ start, length }: Part): boolean {
    return !this.isStuck && this.row < start + length && !this.ahead.has(start);
  }

  add(result: ScanResult): void {
    if (result.end === result.start && !result.isStuck) return;
    this.ahead.set(result.start, result);
    for (let next = this.ahead.get(this.row); next; next = this.ahead.get(this.row)) {
      this.ahead.delete(this.row);
      this.append(next.found);
      if (next.spans) this.spans.push(next.spans);
      this.milliseconds += next.milliseconds;
      this.row = next.end;
      this.isAtSlowRow = next.isStuck;
    }
    if (this.row < this.context.rows.length) return;
    this.outcome = { rows: this.found.slice(0, this.foundCount), secondsPerRow: this.milliseconds / 1000 / this.row };
    if (this.query.search) this.outcome.spans = joinArrays(Uint32Array, this.spans);
    this.forgetFound();
  }

  /** Tries the row on which the pass is stuck on its own, with the whole time limit. */
  async takeSlowRow(inspector: Inspector, signal: AbortSignal | undefined): Promise<void> {
    const { row: start, context } = this;
    const row = context.rows.at(start);
    const began = performance.now();
    try {
      const question = { row, index: start, wantsMatches: false, milliseconds: 1000 * context.timeout, signal };
      const { condition, search } = this.query;
      const { holds } = await inspector.inspect(condition, question);
      const found =
        search && holds
          ? foundSpans([[start, await inspector.findSpans(search, question)]])
          : { found: Uint32Array.from(holds ? [start] : []) };
      this.add({ start, end: start + 1, ...found, isStuck: false, milliseconds: performance.now() - began });
    } catch (error) {
      signal?.throwIfAborted();
      const where = describeRow(row);
      this.ahead.clear();
      this.forgetFound();
      this.failure =
        error instanceof OutOfTime
          ? {
              code: "lf-timeout",
              message:
                `was stopped after ${context.timeout} s on ${where}. Look for a repeat inside a repeat, as in /(a+)+/. ` +
                'If it is only slow, raise "timeout" in lflens.json.',
            }
          : {
              code: "lf-error",
              message: `failed on ${where}: ${excerpt(messageOf(error).split(": ").at(-1) as string)}. Make its regular expression simpler.`,
            };
    }
  }

  private forgetFound(): void {
    [this.found, this.spans] = [new Uint32Array(), []];
  }

  private append(rows: Uint32Array): void {
    const count = this.foundCount + rows.length;
    if (count > this.found.length) {
      const larger = new Uint32Array(Math.ceil(1.5 * count));
      larger.set(this.found);
      this.found = larger;
    }
    this.found.set(rows, this.foundCount);
    this.foundCount = count;
  }
}

function columnOf({ rows, spans }: Outcome, codes: number[], space: AnswerSpace): AnswerColumn {
  if (codes.length <= 1) {
    const classes = new (codeArrayFor(space))(rows.length).fill(codes[0]);
    if (!spans) return { rows, classes };
    const offsets = new Uint32Array(2 * rows.length);
    for (let at = 0; at < rows.length; at++) {
      [offsets[2 * at], offsets[2 * at + 1]] = [spans[3 * at], spans[3 * at + 1]];
      if (codes.length === 0) classes[at] = spans[3 * at + 2];
    }
    return { rows, classes, offsets };
  }
  const builder = new AnswerColumnBuilder(space);
  for (const row of rows) builder.add(row, codes);
  return builder.build();
}
