// A rule after the checks, with its names replaced by the columns, classes and lists that they stand for.

import type { Likeness } from "../../../analysis/meaning/likeness.ts";
import type { MatchBy } from "../../../data/candidates/known-pairs.ts";
import type { RelationFilter } from "../../../data/candidates/relation-column.ts";
import type { DateNotation, ValueNotation } from "../../../data/notation/notation.ts";
import type { Resource } from "../../lf-files/resource.ts";
import type { AnswerMarks } from "../asking/answer-marks.ts";
import type { ItemList } from "../matching/item-list.ts";
import type { NameList } from "../matching/name-list.ts";
import type { PairList } from "../matching/pair-list.ts";
import type { RowMarks } from "../matching/row-marks.ts";
import type { Condition, Literal, Test } from "../syntax/tree.ts";
import type { PairSubject } from "./pair-checks.ts";

/** How a cell is converted before a test. Dates are compared as instants, and searched as ISO text. */
export type Conversion =
  { to: "value"; notation: ValueNotation } | { to: "instant"; notation: DateNotation } | { to: "filled" };

/** What a test reads: a constant, a column, the result of a function, or a part of a pair. */
export type Subject =
  | { kind: "literal"; value: Literal }
  | { kind: "column"; key: string; as?: Conversion }
  | { kind: "call"; name: string; operands: Subject[] }
  | PairSubject;

export interface Pattern {
  source: string;
  flags: string;
}

/** The test `pair in file "known.csv"`. */
interface Lookup {
  kind: "lookup";
  pairs: PairList;
  by: MatchBy;
  wanted: RelationFilter;
  isNegated: boolean;
}

/** Holds on the rows that have this mark. */
interface Marked {
  kind: "marked";
  list: RowMarks;
  mark: number;
}

/** What `is like` compares. Without a threshold, the encoder's default holds. */
export interface Like {
  column: string;
  phrases: ItemList;
  threshold?: number;
}

export type CheckedCondition = Condition<Test<Subject, ItemList, Pattern> | Lookup | Marked, unknown>;

export type CheckedSearch =
  | { kind: "pattern"; pattern: Pattern }
  | { kind: "names"; list: NameList }
  | { kind: "after"; list: NameList; words: number };

/** What is tried on a row: a condition and, for a rule of spans, a search in the texts of the rows where that holds. */
export interface Query {
  condition: CheckedCondition;
  search?: CheckedSearch;
}

/** A query to try on every row. */
export interface Scan extends Query {
  /** A hash of the query. It stays the same through edits that can't change what it finds. */
  fingerprint: string;
}

/** Its own scan finds the rows on which it votes. */
export interface CheckedRule extends Scan {
  /** What it answers, ascending. It is empty where each span has the type that its dictionary gives it. */
  codes: number[];
  /** For a rule that asks: the rows that its other tests leave open, and those on which each question matters now. */
  asking?: { scope: Scan; needs: (Scan & { marks: AnswerMarks })[] };
  uses: Resource[];
  likes: (Like & Pick<Likeness, "place">)[];
  /** Advice to show if the rule turns out never to vote. */
  likelyFix?: string;
}
