import { RawText } from "../../data/candidates/offsets.ts";
import type { LfRun } from "../result.ts";
import type { SourceContext } from "../source.ts";
import { answerAt } from "./answer-column.ts";
import type { Runner, TextRange } from "./runner.ts";

/** What an LF matched in a row on its way to a task's vote. For an LF of spans, that is its spans. */
export async function highlightsOf(
  runner: Runner,
  { answers, task, rows }: SourceContext,
  { name, column }: LfRun,
  row: number,
  vote: number,
): Promise<TextRange[]> {
  const votes = task.votesOf(column);
  if (votes.classes[votes.rows.indexOf(row)] !== vote) return [];
  const answer = answerAt(answers, column, row);
  if (answers.shape !== "spans") return runner.matches(name, row, answer);
  const [text, spans] = [new RawText(rows.at(row).text), answer as number[]];
  return Array.from({ length: spans.length / 3 }, (_, at) => ({
    column: "text",
    start: text.unitOf(spans[3 * at]),
    end: text.unitOf(spans[3 * at + 1]),
  }));
}
