// Asks the engine about meaning. An LF needs the answer before it returns, so this reads a pipe without yielding.
import { readSync, writeSync } from "node:fs";
import type { Compared, Question } from "../../guest/protocol.ts";
import { QUESTIONS_FD } from "../protocol.ts";
import type { Compare } from "../sdk/meaning.ts";
import type { Heartbeat } from "./heartbeat.ts";
import { framesOf, UnansweredError } from "./thrown.ts";

const CHUNK_BYTES = 2 ** 16;
const LINE_END = 10;

type Texts = (string | null)[];

export class Questions {
  /** Missing between requests, when the engine isn't listening. */
  private request?: { start?: number; lf: number; texts: Map<string, Texts> };
  /** The present LF's answers for whole columns of the part, by threshold and phrases. */
  private readonly known = new Map<string, { texts: Texts; answers: Float32Array }[]>();

  constructor(private readonly heartbeat: Heartbeat) {}

  /** `start` is the first row of the request's part, if it has one. */
  beginRequest(start?: number): void {
    this.request = { start, lf: 0, texts: new Map() };
  }

  endLf(): void {
    if (this.request) this.request.lf++;
    this.known.clear();
  }

  endRequest(): void {
    this.request = undefined;
    this.known.clear();
  }

  readonly compare: Compare = (text, phrases, threshold) => {
    const { request, heartbeat } = this;
    if (!request) throw new Error("Texts can't be compared by meaning after the LF has returned.");
    const row = request.start === undefined ? -1 : heartbeat.row - request.start;
    const key = `${threshold} ${phrases.length === 1 ? `=${phrases[0]}` : JSON.stringify(phrases)}`;
    const columns = this.known.get(key) ?? [];
    for (const { texts, answers } of columns) if (texts[row] === text) return answers[row];

    const frames = row < 0 ? [] : framesOf(new Error().stack);
    const question: Question = { type: "compare", lf: request.lf, row, text, phrases: [...phrases], threshold, frames };
    const { answer, column } = heartbeat.paused(() => exchange(question));
    if (answer === undefined) throw new UnansweredError("The encoder can't be used.");
    if (column) {
      if (column.texts) request.texts.set(column.key, column.texts);
      const answers = new Float32Array(new Uint8Array(Buffer.from(column.answers, "base64")).buffer);
      this.known.set(key, [...columns, { texts: request.texts.get(column.key) as Texts, answers }]);
    }
    return answer;
  };
}

const buffer = Buffer.alloc(CHUNK_BYTES);

function exchange(question: Question): Compared {
  const line = Buffer.from(`${JSON.stringify(question)}\n`);
  for (let written = 0; written < line.length; ) written += writeSync(QUESTIONS_FD, line, written);
  const chunks: Buffer[] = [];
  while (chunks.at(-1)?.at(-1) !== LINE_END) {
    const length = readSync(QUESTIONS_FD, buffer);
    if (length === 0) throw new Error("LF Lens has ended.");
    chunks.push(Buffer.from(buffer.subarray(0, length)));
  }
  return JSON.parse(Buffer.concat(chunks).toString());
}
