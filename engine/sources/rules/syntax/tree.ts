// The syntax tree of a file of rules.

import type { Dependency } from "../../../core/dependency.ts";
import type { MatchBy } from "../../../data/candidates/known-pairs.ts";
import type { RuleError } from "./errors.ts";
import type { Layout } from "./pair-words.ts";
import type { Role, Token } from "./tokens.ts";

export type Literal = string | number;
export const COMPARISONS = ["=", "!=", "<", "<=", ">", ">="] as const;
export type Comparison = (typeof COMPARISONS)[number];
/** Where a phrase must be found: anywhere, as whole words, at the start of the cell, or at its end. */
export type SearchMode = "contains" | "has" | "starts" | "ends";

export type Operand =
  | { kind: "literal"; value: Literal; at: Token }
  | { kind: "column"; name: Token }
  | { kind: "call"; name: Token; operands: Operand[] };

export function tokenOf(operand: Operand): Token {
  return operand.kind === "literal" ? operand.at : operand.name;
}

/** A list, which is written out, declared elsewhere under a name, or read from a file. */
export type Items =
  /** `tokens` has the token of each value, and `joiner` is a word that stands for a comma. */
  | { kind: "inline"; values: Literal[]; tokens: Token[]; joiner?: "and" | "or" }
  | { kind: "named"; name: Token }
  | { kind: "file"; path: Token };

/** One test of a row. The parser fills it with tokens, and the checks with what those tokens stand for. */
export type Test<Subject, List, Pattern> = { subject: Subject } & (
  | { kind: "compare"; comparison: Comparison; other: Subject }
  | { kind: "find"; finding: SearchMode; needsAll: boolean; list: List }
  | { kind: "in"; isNegated: boolean; list: List; by?: { at: Token; match: MatchBy } }
  | { kind: "matches"; pattern: Pattern }
  | { kind: "empty"; isNegated: boolean }
);

/** The test `text is like "where is my card" at least 0.6`. */
export interface LikeTest {
  kind: "like";
  subject: Operand;
  isNegated: boolean;
  list: Items;
  /** The last token of the phrases, after which a threshold may stand. */
  last: Token;
  threshold?: { value: number; at: Token };
}

/** The test `llm says yes to "Is the writer angry?"`. */
export interface QuestionTest {
  kind: "question";
  at: Token;
  question: string;
  isYes: boolean;
}

/** `Place` holds the token of a phrase such as `same sentence`. A checked condition has no tokens. */
export type Condition<Leaf = Test<Operand, Items, Token> | LikeTest | QuestionTest, Place = { at: Token }> =
  | { kind: "and"; parts: Condition<Leaf, Place>[] }
  | { kind: "or"; parts: Condition<Leaf, Place>[] }
  | { kind: "not"; part: Condition<Leaf, Place> }
  | ({ kind: "any-mentions"; part: Condition<Leaf, Place> } & Place)
  | ({ kind: "layout"; layout: Layout } & Place)
  | Leaf;

/** What a rule votes. A name of several words is joined into one token. */
export interface Vote {
  whole: Token;
  /** Whether `whole` can be one name, which it can't with quotes inside it. */
  isPlain: boolean;
  /** What stands between its commas. `against` is what follows a "not" at the start. */
  parts: { name: Token; isQuoted: boolean; against?: Token }[];
}

/** How a rule finds its spans. `at` is its "for each". */
export type SpanSearch = { at: Token } & (
  | { kind: "pattern"; pattern: Token }
  | { kind: "names"; list: Items; ignoresCase: boolean }
  | { kind: "after"; list: Items; words: number }
);

/** A statement with an error has the parts that were read before the error. */
export interface Statement {
  kind: "rule" | "slice" | "list" | "dependency" | "unknown";
  /** The statement's tokens, without comments. */
  tokens: Token[];
  name?: Token;
  vote?: Vote;
  search?: SpanSearch;
  condition?: Condition;
  items?: Items;
  dependency?: { kind: Dependency["kind"]; from: Token; to: Token };
  error?: RuleError;
  /** What could come after the statement's last token, for completion. */
  next: Expected;
}

/** The keywords and signs, and the kinds of name, that the parser would accept at some place. */
export interface Expected {
  words: string[];
  roles: Role[];
}
