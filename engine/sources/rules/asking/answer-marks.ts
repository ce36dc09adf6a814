import { createHash } from "node:crypto";
import type { Questions } from "../../llm/questions.ts";
import type { Answered } from "../../result.ts";
import { RowMarks } from "../matching/row-marks.ts";

/** Rules are checked on every keystroke, and their answers seldom change. */
const hashes = new WeakMap<Uint8Array, string>();

/** The stored answer to a question on each row. */
export class AnswerMarks extends RowMarks {
  readonly answers: Uint8Array;
  readonly answered?: Answered;

  constructor(
    readonly question: string,
    questions: Questions,
  ) {
    const answers = questions.answersTo({ text: question });
    if (!hashes.has(answers)) hashes.set(answers, createHash("sha1").update(answers).digest("base64"));
    super(hashes.get(answers) as string, answers);
    this.answers = answers;
    this.answered = questions.answeredOf({ text: question });
  }
}
