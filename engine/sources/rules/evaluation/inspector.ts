// Evaluates a condition on a single row: to highlight what matched, or because the row is too slow for the usual pass.

import { OneAtATime } from "../../../core/one-at-a-time.ts";
import { mentionPairs } from "../../../core/pairs/context.ts";
import type { Row } from "../../../core/row.ts";
import { asPair } from "../../../data/rows.ts";
import { OutOfTime, within } from "../../../execution/time-limit.ts";
import type { TextRange } from "../../lf-files/runner.ts";
import { groupOf, spanOfMatch } from "../../spans/pattern.ts";
import type { CheckedCondition, CheckedSearch, Pattern, Query, Subject } from "../checks/checked.ts";
import { type LeafTest, leavesOf, subjectsOf } from "../checks/leaves.ts";
import { textOf } from "../matching/values.ts";
import { PAIR_WORDS } from "../syntax/pair-words.ts";
import type { Extent } from "../syntax/tokens.ts";
import { cellsOf, Evaluator } from "./evaluate.ts";
import { finderOf, inCodePoints } from "./find-spans.ts";
import { PatternProcess } from "./pattern-process.ts";

/** Whether a condition holds on a row, and the stretches of text that made it so. */
interface Inspection {
  holds: boolean;
  matches: TextRange[];
}

interface InspectionRequest {
  row: Row;
  /** The row's index among all rows. */
  index: number;
  wantsMatches: boolean;
  /** The time that is left, which each test counts down. */
  milliseconds: number;
  signal?: AbortSignal;
}

/** A part of a condition, and its row. Inside `any mentions`, the row has only two of its mentions. */
type Part = [CheckedCondition, Row];

const NOT_FOUND: Inspection = { holds: false, matches: [] };
const MOST_MATCHES = 10_000;
/** Compiling a regular expression may take time exponential in its branches. One within these limits is safe. */
const SIMPLE = { length: 200, branches: 8 };
/** The trial has four texts, since V8 compiles an expression anew for two-byte text, and again on its second use. */
const TRIAL = { texts: ["a", "a", "好", "好"], mostMilliseconds: 200, timeout: 1000 };

/** Evaluates one test at a time. Regular expressions run in another process, which can be killed if they hang. */
export class Inspector {
  private readonly process = new PatternProcess();
  /** The last result of each expression is kept, because the pairs of a document all search the same text. */
  private readonly lastFound = new WeakMap<Pattern, { text: string; most: number; extents: Extent[] }>();
  private readonly queue = new OneAtATime();

  /** Rejects with an OutOfTime once the request's time is used up. */
  async inspect(condition: CheckedCondition, request: InspectionRequest): Promise<Inspection> {
    const found = await this.queue.run(() => this.evaluate(condition, request.row, { ...request }));
    return { ...found, matches: merged(found.matches) };
  }

  /** Gives the row's spans as `inCodePoints` does. It rejects as `inspect` does. */
  async findSpans(
    search: CheckedSearch,
    { row: { text }, milliseconds, signal }: InspectionRequest,
  ): Promise<number[]> {
    if (search.kind !== "pattern") {
      const find = finderOf(search);
      return within(milliseconds, () => inCodePoints(text, find(text)));
    }
    const request = { ...search.pattern, texts: [text], most: text.length + 1, group: groupOf(search.pattern) };
    const { extents } = await this.queue.run(() => this.process.find(request, milliseconds, signal));
    return inCodePoints(
      text,
      extents.flatMap(({ start, end }) => spanOfMatch(text, start, end)),
    );
  }

  /** Whether this process can afford to compile the query's expressions, which can't be interrupted. */
  async compilesQuickly(query: Query, signal: AbortSignal | undefined): Promise<boolean> {
    let spent = 0;
    for (const pattern of patternsIn(query).filter((each) => !isSimple(each))) {
      const search = { ...pattern, texts: TRIAL.texts, most: 1 };
      // A trial that hangs or crashes the other process counts as too slow.
      const found = await this.process.find(search, TRIAL.timeout, signal).catch(() => signal?.throwIfAborted());
      spent += found ? found.milliseconds : Number.POSITIVE_INFINITY;
      if (spent > TRIAL.mostMilliseconds) return false;
    }
    return true;
  }

  close(): void {
    this.process.close();
  }

  private async evaluate(condition: CheckedCondition, row: Row, request: InspectionRequest): Promise<Inspection> {
    if (condition.kind === "not") {
      const inner = await this.evaluate(condition.part, row, request);
      return { ...inner, holds: !inner.holds };
    }
    if (condition.kind === "any-mentions") {
      const parts = mentionPairs(asPair(row)).map((two): Part => [condition.part, two]);
      return this.evaluateParts(parts, true, request);
    }
    if (!("parts" in condition)) return this.evaluateTest(condition, row, request);
    const parts = condition.parts.map((part): Part => [part, row]);
    return this.evaluateParts(parts, condition.kind === "or", request);
  }

  /** Evaluates an `or`, where one part that is true is `decisive`, or an `and`, where one that is false is. */
  private async evaluateParts(parts: Part[], decisive: boolean, request: InspectionRequest): Promise<Inspection> {
    const inspections: Inspection[] = [];
    let holds = !decisive;
    for (const [part, row] of parts) {
      const isSettled = holds === decisive;
      // Highlights show every side of an `or` that holds. The vote didn't need the later ones, so they may time out.
      if (isSettled && !(request.wantsMatches && decisive)) break;
      const inspection = await this.evaluate(part, row, request).catch((error: unknown) =>
        isSettled ? NOT_FOUND : Promise.reject(error),
      );
      inspections.push(inspection);
      if (inspection.holds === decisive) holds = decisive;
    }
    return {
      holds,
      matches: inspections.flatMap((inspection) => (inspection.holds === holds ? inspection.matches : [])),
    };
  }

  private async evaluateTest(test: LeafTest, row: Row, request: InspectionRequest): Promise<Inspection> {
    const { milliseconds, signal } = request;
    if (milliseconds <= 0) throw new OutOfTime();
    const evaluator = new Evaluator(cellsOf([row]), { start: request.index });
    const textIn = (subject: Subject): string => textOf(evaluator.values(subject)(0));
    const rangesIn = (subject: Subject, extents: Extent[]): TextRange[] => {
      if (subject.kind === "pair") {
        const at = PAIR_WORDS.get(subject.word)?.startOf?.(asPair(row), textIn(subject), subject);
        if (at === undefined) return [];
        return extents.map(({ start, end }) => ({ column: "text", start: at + start, end: at + end }));
      }
      // Offsets don't carry over where a cell is shown otherwise than rules read it. So an array gets no highlight, and
      // a date is highlighted whole.
      if (subject.kind !== "column" || typeof row[subject.key] === "object") return [];
      const shown = textOf(row[subject.key]);
      const found = shown === textIn(subject) ? extents : extents.map(() => ({ start: 0, end: shown.length }));
      return found.map((extent) => ({ column: subject.key, ...extent }));
    };
    const whole = (subject: Subject): TextRange[] => rangesIn(subject, [{ start: 0, end: textIn(subject).length }]);

    const holdsOn = evaluator.compile(test);
    if (test.kind === "matches") await this.process.start();
    const started = performance.now();
    try {
      if (test.kind === "matches") {
        const [text, most] = [textIn(test.subject), request.wantsMatches ? MOST_MATCHES : 1];
        const last = this.lastFound.get(test.pattern);
        const { extents } =
          last?.text === text && last.most === most
            ? last
            : await this.process.find({ ...test.pattern, texts: [text], most }, milliseconds, signal);
        this.lastFound.set(test.pattern, { text, most, extents });
        return { holds: extents.length > 0, matches: rangesIn(test.subject, extents) };
      }
      return within(milliseconds, (): Inspection => {
        const holds = holdsOn(0);
        if (!holds || !request.wantsMatches || !("subject" in test) || test.kind === "empty")
          return { holds, matches: [] };
        if (test.kind === "find")
          return {
            holds,
            matches: rangesIn(test.subject, test.list.finder(test.finding).extents(textIn(test.subject))),
          };
        return { holds, matches: subjectsOf(test).flatMap(whole) };
      });
    } finally {
      request.milliseconds -= performance.now() - started;
    }
  }
}

function patternsIn({ condition, search }: Query): Pattern[] {
  return [...leavesOf(condition), search].flatMap((each) => (each && "pattern" in each ? each.pattern : []));
}

function isSimple({ source }: Pattern): boolean {
  // A count after a group multiplies the branches in it.
  if (source.includes("){")) return false;
  return source.length <= SIMPLE.length && source.split(/[|?*+{[\\]/).length <= SIMPLE.branches;
}

/** Sorts the ranges into the order of the text, and joins those that overlap. */
function merged(ranges: TextRange[]): TextRange[] {
  const joined: TextRange[] = [];
  const columns = [...new Set(ranges.map(({ column }) => column))];
  const inOrder = ranges
    .filter(({ start, end }) => start < end)
    .sort((a, b) => columns.indexOf(a.column) - columns.indexOf(b.column) || a.start - b.start);
  for (const range of inOrder) {
    const last = joined.at(-1);
    if (last?.column === range.column && range.start < last.end) last.end = Math.max(last.end, range.end);
    else joined.push(range);
  }
  return joined;
}
