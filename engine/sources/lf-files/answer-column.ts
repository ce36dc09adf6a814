// One LF's answers, row by row and as the column that a runner gives.
import { type AnswerColumn, type AnswerSpace, codeOfNoEntity } from "../../analysis/answers.ts";
import { NONE } from "../../analysis/votes.ts";
import { joinArrays } from "../../core/arrays.ts";

/**
 * What an LF says of one row. `NONE` abstains. Otherwise it goes by the shape: one code, the codes of several tags, or
 * the start, the end and the code of each span. Lists are in ascending order, and never empty.
 */
export type LfAnswer = number | number[];

const MOST_IN_16_BITS = 2 ** 15 - 1;

/** The smallest kind of array that holds every code. */
export function codeArrayFor(space: AnswerSpace): Int16ArrayConstructor | Int32ArrayConstructor {
  return codeOfNoEntity(space) > MOST_IN_16_BITS ? Int32Array : Int16Array;
}

export class AnswerColumnBuilder {
  private readonly rows: number[] = [];
  private readonly codes: number[] = [];
  private readonly offsets: number[] = [];

  constructor(private readonly space: AnswerSpace) {}

  /** Rows must come in ascending order. Any negative number abstains. */
  add(row: number, answer: LfAnswer): void {
    if (typeof answer === "number") {
      if (answer >= 0) this.addCode(row, answer);
    } else if (this.space.shape !== "spans") for (const code of answer) this.addCode(row, code);
    else
      for (let at = 0; at < answer.length; at += 3) {
        this.offsets.push(answer[at], answer[at + 1]);
        this.addCode(row, answer[at + 2]);
      }
  }

  build(): AnswerColumn {
    const column = { rows: new Uint32Array(this.rows), classes: new (codeArrayFor(this.space))(this.codes) };
    return this.space.shape === "spans" ? { ...column, offsets: new Uint32Array(this.offsets) } : column;
  }

  private addCode(row: number, code: number): void {
    this.rows.push(row);
    this.codes.push(code);
  }
}

/** Joins the columns of consecutive parts of the rows. */
export function joinAnswers(space: AnswerSpace, parts: AnswerColumn[]): AnswerColumn {
  const [rows, codes] = [parts.map((part) => part.rows), parts.map((part) => part.classes)];
  const column = {
    rows: joinArrays(Uint32Array, rows),
    classes: joinArrays<Int16Array | Int32Array>(codeArrayFor(space), codes),
  };
  const offsets = parts.flatMap((part) => part.offsets ?? []);
  return space.shape === "spans" ? { ...column, offsets: joinArrays(Uint32Array, offsets) } : column;
}

export function answerAt({ shape }: AnswerSpace, { rows, classes, offsets }: AnswerColumn, row: number): LfAnswer {
  const first = rows.indexOf(row);
  if (first < 0) return NONE;
  if (shape === "one") return classes[first];
  const list: number[] = [];
  for (let at = first; rows[at] === row; at++) list.push(...(offsets?.subarray(2 * at, 2 * at + 2) ?? []), classes[at]);
  return list;
}

/** Puts spans, each a start, an end and a code, into the form of a `LfAnswer`. */
export function answerOfSpans(spans: [start: number, end: number, code: number][]): LfAnswer {
  const compare = (a: number[], b: number[]): number => a[0] - b[0] || a[1] - b[1] || a[2] - b[2];
  const list: number[] = [];
  for (const [at, span] of spans.sort(compare).entries())
    if (at === 0 || compare(span, spans[at - 1]) !== 0) list.push(...span);
  return list.length > 0 ? list : NONE;
}

export function answerOfTags(codes: number[]): LfAnswer {
  return codes.length > 0 ? [...new Set(codes)].sort((a, b) => a - b) : NONE;
}
