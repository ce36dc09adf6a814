// Parses the test `llm says yes to "Is the writer angry?"`.
import { nearMatch } from "../../../core/near-match.ts";
import { replacement } from "../../lf-files/fixer.ts";
import type { Cursor } from "./cursor.ts";
import { RuleError } from "./errors.ts";
import { wordOf } from "./tokens.ts";
import type { QuestionTest } from "./tree.ts";

const LLM_SAYS = "llm says";
const EXAMPLE = 'llm says yes to "Is the writer angry?"';
const VERBS = ["says", "answers", "replies"];
const ASKS = ["ask", "asks"];

/** None of its words is reserved: only a verb after "llm" tells this test from one on a column with that name. */
export function parseQuestion(cursor: Cursor): QuestionTest | undefined {
  cursor.expected.words.push(LLM_SAYS);
  const start = cursor.at + Number(wordOf(cursor.token) === "the");
  const [llm, verb] = cursor.tokens.slice(start, start + 2);
  if (wordOf(llm) !== "llm" || !(VERBS.includes(wordOf(verb)) || nearMatch(wordOf(verb), ["says"])))
    return refuseOtherForms(cursor);
  while (cursor.at <= start) cursor.take("keyword");
  if (VERBS.includes(wordOf(verb))) cursor.take("keyword");
  else cursor.expect("says");

  const inQuotes = cursor.token?.kind === "text" && /^(?:yes|no)$/i.test(cursor.token.value);
  const answer = inQuotes ? cursor.take().value.toLowerCase() : cursor.accept("yes", "no");
  if (!answer) {
    const fixes = cursor.token?.kind === "text" ? [replacement({ start: verb.end, end: verb.end }, " yes to")] : [];
    if (fixes.length === 0) cursor.fail('"yes" or "no"', ` A question reads ${EXAMPLE}.`);
    throw new RuleError(verb, `Say which answer counts, as in ${EXAMPLE}.`, [{ title: 'Add "yes to"', edits: fixes }]);
  }
  cursor.accept("to");
  if (cursor.token?.kind !== "text" || cursor.token.value.trim() === "")
    cursor.fail('a question in quotes, such as "Is the writer angry?"');
  return { kind: "question", at: llm, question: cursor.take().value.trim(), isYes: answer === "yes" };
}

/** Points the way from `ask "…"`, `ask llm "…"`, `llm asks "…"` and `llm "…"`. */
function refuseOtherForms({ tokens, at }: Cursor): undefined {
  const next = tokens.slice(at, at + 3);
  const words = next.slice(
    0,
    Math.max(
      0,
      next.findIndex(({ kind }) => kind === "text"),
    ),
  );
  if (words.length === 0 || !words.every((token) => ["llm", ...ASKS].includes(wordOf(token)))) return undefined;
  const edits = [replacement({ start: words[0].start, end: words[words.length - 1].end }, "llm says yes to")];
  throw new RuleError(words[0], `A question reads ${EXAMPLE}.`, [{ title: 'Write "llm says yes to"', edits }]);
}
