// Evaluates checked conditions on many rows at a time, which is how rules get their votes.
import { mentionPairs } from "../../../core/pairs/context.ts";
import type { Pair } from "../../../core/pairs/pair.ts";
import type { Row, Value } from "../../../core/row.ts";
import type { CheckedCondition, Pattern, Subject } from "../checks/checked.ts";
import { convert } from "../checks/conversions.ts";
import { PAIR_KEYS } from "../checks/leaves.ts";
import { isBlank, KEY_COMPARERS, type Key, keyOf, ORDERINGS, textOf } from "../matching/values.ts";
import { LAYOUTS, PAIR_WORDS, type PairWord } from "../syntax/pair-words.ts";
import { FUNCTIONS, type RuleFunction } from "../syntax/vocabulary.ts";

/** Reads something of the row with this index. */
export type Reader<Result> = (row: number) => Result;

/** A batch of rows, read by column. */
export interface Cells {
  length: number;
  column(key: string): Reader<Value>;
}

export function cellsOf(rows: readonly Row[]): Cells {
  return { length: rows.length, column: (key) => (row) => rows[row][key] };
}

/** How many converted columns and function calls are memoized. Each takes memory for every row. */
const MOST_MEMOIZED = 16;

/** A condition is compiled anew for each batch of rows, but its regular expressions are compiled only once. */
const EXPRESSIONS = new WeakMap<Pattern, RegExp>();

interface Options {
  /** The index of the first of these rows among all rows, by which marks are looked up. */
  start?: number;
  /** Whether neighbouring rows tend to have the same text, as the pairs of one document do. */
  sharesTexts?: boolean;
  /** Whether the row at an index changes between reads, so that nothing can be memoized by index. */
  rowsChange?: boolean;
}

/** Compiles conditions into closures. A time limit may interrupt one anywhere, so none may leave half-made state. */
export class Evaluator {
  private readonly memos = new Map<string, Reader<Value>>();

  constructor(
    readonly cells: Cells,
    private readonly options: Options = {},
  ) {}

  compile(condition: CheckedCondition): Reader<boolean> {
    switch (condition.kind) {
      case "and":
      case "or": {
        const parts = condition.parts.map((part) => this.compile(part));
        const decisive = condition.kind === "or";
        return (row) => {
          for (let at = 0; at < parts.length; at++) if (parts[at](row) === decisive) return decisive;
          return !decisive;
        };
      }
      case "not": {
        const part = this.compile(condition.part);
        return (row) => !part(row);
      }
      case "any-mentions": {
        let current: Pair;
        const column: Cells["column"] = (key) =>
          key === "a" || key === "b" ? () => current[key] : this.cells.column(key);
        const inner = new Evaluator(
          { length: this.cells.length, column },
          { ...this.options, sharesTexts: true, rowsChange: true },
        );
        const [pairAt, part] = [this.pairs(), inner.compile(condition.part)];
        return (row) =>
          mentionPairs(pairAt(row)).some((two) => {
            current = two;
            return part(row);
          });
      }
      case "layout": {
        const [pairAt, holds] = [this.pairs(), LAYOUTS[condition.layout]];
        return (row) => holds(pairAt(row));
      }
      case "lookup": {
        const [pairAt, { pairs, by, wanted, isNegated }] = [this.pairs(), condition];
        return (row) => pairs.known.has(pairAt(row), by, wanted) !== isNegated;
      }
      case "marked": {
        const [marks, { mark }, { start = 0 }] = [condition.list.marks as Uint8Array, condition, this.options];
        return (row) => marks[start + row] === mark;
      }
      case "compare": {
        const { subject, comparison, other } = condition;
        if (comparison === "=" || comparison === "!=") {
          const [left, right, holds] = [this.keys(subject), this.keys(other), KEY_COMPARERS[comparison]];
          return (row) => holds(left(row), right(row));
        }
        const [left, right, holds] = [this.values(subject), this.values(other), ORDERINGS[comparison]];
        return (row) => holds(left(row), right(row));
      }
      case "find": {
        const [read, finder] = [this.values(condition.subject), condition.list.finder(condition.finding)];
        if (condition.needsAll)
          return this.oncePerText([condition.subject], (row) => finder.findsAll(textOf(read(row))));
        return this.oncePerText([condition.subject], (row) => finder.findsAny(textOf(read(row))));
      }
      case "in": {
        const [read, isMember] = [this.keys(condition.subject), condition.list.memberTest()];
        return condition.isNegated ? (row) => read(row) !== "" && !isMember(read(row)) : (row) => isMember(read(row));
      }
      case "matches": {
        const [read, { source, flags }] = [this.values(condition.subject), condition.pattern];
        const pattern = EXPRESSIONS.get(condition.pattern) ?? new RegExp(source, flags);
        EXPRESSIONS.set(condition.pattern, pattern);
        return this.oncePerText([condition.subject], (row) => pattern.test(textOf(read(row))));
      }
      case "empty": {
        const [read, { isNegated }] = [this.values(condition.subject), condition];
        return (row) => isBlank(read(row)) !== isNegated;
      }
    }
  }

  values(subject: Subject): Reader<Value> {
    if (subject.kind === "literal") return () => subject.value;
    if (subject.kind === "column") {
      const [cellAt, { as }] = [this.cells.column(subject.key), subject];
      return as ? this.memoized(JSON.stringify(subject), (row) => convert(cellAt(row), as)) : cellAt;
    }
    if (subject.kind === "pair") {
      const { read } = PAIR_WORDS.get(subject.word) as Required<PairWord>;
      const pairAt = this.pairs();
      return this.memoized(JSON.stringify(subject), (row) => read(pairAt(row), subject));
    }
    const { apply } = FUNCTIONS.get(subject.name) as RuleFunction;
    const operands = subject.operands.map((operand) => this.values(operand));
    const call: Reader<Value> = (row) => apply(operands.map((read) => read(row)));
    return this.memoized(JSON.stringify(subject), this.oncePerText(subject.operands, call));
  }

  private pairs(): Reader<Pair> {
    const [text, a, b] = PAIR_KEYS.map((key) => this.cells.column(key));
    return (row) => ({ text: text(row), a: a(row), b: b(row) }) as Pair;
  }

  private keys(subject: Subject): Reader<Key> {
    if (subject.kind === "literal") {
      const key = keyOf(subject.value);
      return () => key;
    }
    const read = this.values(subject);
    const keyAt = this.oncePerText([subject], (row) => keyOf(read(row)));
    return this.memoized(`keys ${JSON.stringify(subject)}`, keyAt);
  }

  /** If `read` looks only at the text, the pairs of one document share one result. */
  private oncePerText<Result>(subjects: Subject[], read: Reader<Result>): Reader<Result> {
    const isOfText = subjects.every((subject) => subject.kind === "column" && subject.key === "text");
    if (!this.options.sharesTexts || !isOfText) return read;
    const textAt = this.cells.column("text");
    let last: { text: Value; result: Result } | undefined;
    return (row) => {
      const text = textAt(row);
      if (last?.text !== text) last = { text, result: read(row) };
      return last.result;
    };
  }

  /** Computes each row's result once, and shares it between all rules. */
  private memoized<Result extends Value>(name: string, read: Reader<Result>): Reader<Result> {
    if (!this.options.rowsChange && !this.memos.has(name) && this.memos.size < MOST_MEMOIZED) {
      const results = new Array<Result>(this.cells.length);
      this.memos.set(name, (row) => {
        results[row] ??= read(row);
        return results[row];
      });
    }
    return (this.memos.get(name) as Reader<Result> | undefined) ?? read;
  }
}
