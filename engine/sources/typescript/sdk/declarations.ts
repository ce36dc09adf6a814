import type { AnswerShape, AnswerSpace } from "../../../analysis/answers.ts";
import type { Row, Value } from "../../../core/row.ts";

/** What an LF may return, by the shape of the project's answers. */
const VOTES: Record<AnswerShape, string> = {
  one: "VoteLabel",
  tags: "VoteLabel | ReadonlyArray<VoteLabel | null | undefined> | ReadonlySet<VoteLabel>",
  spans: "ReadonlyArray<LfSpan | readonly [start: number, end: number, label: SpanLabel] | null | undefined> | -1",
};

const voteType = (types: string[]): string => `
/** What an LF returns. \`null\`, \`undefined\` and \`-1\` abstain. */
export type Vote = ${types.join(" | ")} | null | undefined;`;

const SIGNATURES = `
/** A class's name or index, a group's name, or a vote against one of those. */
export type VoteLabel = ClassName | GroupName | number | Against;

export interface Against {
  readonly against: ClassName | GroupName | number;
}

/** A vote against a class, a group or a tag. */
export declare function against(name: ClassName | GroupName | number): Against;

/** The label of a span that is no entity. */
export declare const NO_ENTITY: unique symbol;
export type SpanLabel = VoteLabel | typeof NO_ENTITY;

/** \`row.text.slice(start, end)\` is its text. */
export interface LfSpan {
  readonly start: number;
  readonly end: number;
  readonly label: SpanLabel;
}

/** A labeling function. Other LFs can call it. */
export type Lf = (row: Row) => Vote | Promise<Vote>;

/** Makes a labeling function, named by its export. */
export declare function lf(rule: Lf): Lf;
/** Makes a labeling function with this name. It votes once it is exported, alone or in an array. */
export declare function lf(name: string, rule: Lf): Lf;

/** A labeling function that finds spans. Other LFs can call it, to keep only some of them. */
export type SpanLf = (row: { readonly text: string }) => LfSpan[];

/** Makes an LF that labels each match of a pattern, or only the pattern's group named \`span\`. */
export declare function patternSpans(pattern: RegExp, label: SpanLabel): SpanLf;
/** Makes an LF that labels the names of a list or a file, as whole words and the longest first. */
export declare function dictionarySpans(names: string | Iterable<string>, label: SpanLabel, options?: { ignoreCase?: boolean }): SpanLf;
/** The same for a file whose lines have a name, a tab and that name's class. */
export declare function dictionarySpans(file: string, options?: { ignoreCase?: boolean }): SpanLf;
/** Makes an LF that labels the word after a cue, or several words, up to the next punctuation. */
export declare function spansAfter(cues: string | Iterable<string>, label: SpanLabel, options?: { words?: number }): SpanLf;

/** Says whether a row is in a slice: it is where the result is truthy, and no negative number. */
export type Slice = (row: Row) => unknown;

/** Makes a slice, named by its export. A slice is a subset of the rows that gets its own scores. It never votes. */
export declare function slice(test: Slice): Slice;
/** Makes a slice with this name. It counts once it is exported, alone or in an array. */
export declare function slice(name: string, test: Slice): Slice;

/**
 * Whether a row's text, or any other text, is near in meaning to the phrase, or to one of several. The threshold is the
 * least similarity, over 0 and at most 1. Its default suits the project's encoder. Given the paths of example pictures,
 * as in isLike(row, "examples/cat.jpg"), it compares the row's picture.
 */
export declare function isLike(text: { readonly text: string } | string | null, phrases: string | readonly string[], threshold?: number): boolean;
/** The cosine between a row's text, or any other text, and the nearest of the phrases. It is 0 for a blank text. */
export declare function similarity(text: { readonly text: string } | string | null, phrases: string | readonly string[]): number;

/** Offsets are into \`row.text\`: \`row.text.slice(start, end)\` is the text. */
export interface Mention {
  readonly start: number;
  readonly end: number;
  readonly text: string;
  /** The one it is in. \`index\` is its place in the document, from 0. */
  readonly sentence: { readonly index: number; readonly start: number; readonly end: number };
  /** Missing in plain text. */
  readonly place?: Place;
}

/** Where a mention is in a structured document. Outside tables, the texts of its cell, row and table are empty. */
export interface Place {
  readonly page: number | null;
  /** In points, from the top left corner of a PDF's page. */
  readonly box: { readonly left: number; readonly top: number; readonly right: number; readonly bottom: number } | null;
  readonly heading: string;
  /** Tables, rows and columns count from 1. A merged cell covers several \`rows\` or \`columns\`. */
  readonly cell: { readonly table: number; readonly row: number; readonly column: number; readonly rows: number; readonly columns: number } | null;
  readonly cellText: string;
  /** The mention's line in \`cellText\`, from 1. */
  readonly line: number;
  readonly rowText: string;
  readonly columnHeader: string;
  readonly caption: string;
}

export interface Entity {
  readonly id: string;
  readonly type: string;
  /** Of its first mention. */
  readonly text: string;
  readonly mentions: readonly Mention[];
}

/** The text between the pair's closest mentions. */
export declare function between(row: PairRow): string;
/** The words before the earlier of the closest mentions, or before that of one entity, within its sentence. 3 by default. */
export declare function left(row: PairRow, words?: number, of?: "a" | "b"): string;
/** The words after the later of the closest mentions, or after that of one entity, within its sentence. 3 by default. */
export declare function right(row: PairRow, words?: number, of?: "a" | "b"): string;
/** The number of words between the closest mentions. */
export declare function distance(row: PairRow): number;
/** Which of the closest mentions comes first. */
export declare function order(row: PairRow): "ab" | "ba";
/** Whether some sentence mentions both entities. */
export declare function sameSentence(row: PairRow): boolean;
/** The sentence of the closest mentions, or "" if they share none. */
export declare function sentence(row: PairRow): string;
/** The row once for each two mentions that share a sentence, to ask the other helpers about. */
export declare function mentionPairs<Pair extends PairRow>(row: Pair): Pair[];
/** Makes a labeling function that votes for the pairs in a CSV or TSV file, by id or name, and else abstains. */
export declare function knownPairs(file: string, vote: Vote, options?: { by?: "id" | "name"; otherwise?: Vote; relations?: string | string[] }): Lf;

/** Where an entity is. Of its mentions, this takes the first that shares a cell, row, column or table with the other. A pair needs \`of\`. */
export declare function placeOf(row: PairRow, of?: "a" | "b"): Place | null;
/** The text of an entity's cell. */
export declare function cellText(row: PairRow, of?: "a" | "b"): string;
/** The cells of an entity's row, with a tab between them. */
export declare function rowText(row: PairRow, of?: "a" | "b"): string;
/** The header's cells above an entity's cell, each on a line. */
export declare function columnHeader(row: PairRow, of?: "a" | "b"): string;
/** The title of an entity's table. */
export declare function caption(row: PairRow, of?: "a" | "b"): string;
/** The last heading before an entity. */
export declare function heading(row: PairRow, of?: "a" | "b"): string;
/** The number of an entity's page in a PDF, from 1. */
export declare function page(row: PairRow, of?: "a" | "b"): number | null;
/** Whether some cell mentions both entities. */
export declare function sameCell(row: PairRow): boolean;
/** Whether some row of a table mentions both entities. */
export declare function sameRow(row: PairRow): boolean;
/** Whether some column of a table mentions both entities. */
export declare function sameColumn(row: PairRow): boolean;
/** Whether some table mentions both entities. */
export declare function sameTable(row: PairRow): boolean;
/** Whether some page of a PDF mentions both entities. */
export declare function samePage(row: PairRow): boolean;
/** Whether the entities stand side by side somewhere on a page of a PDF. */
export declare function alignedHorizontally(row: PairRow): boolean;
/** Whether one entity stands above the other somewhere on a page of a PDF. */
export declare function alignedVertically(row: PairRow): boolean;
`;

const PAIR_ROW = `
/** The helpers below need rows that are pairs: see "candidates" in lflens.json. */
export interface PairRow {
  readonly text: string;
  readonly a: Entity;
  readonly b: Entity;
}`;

/** The types name sets and iterables, which TypeScript knows only from this version on. */
const LIBRARY = '/// <reference lib="es2015" />\n';

/** The types of the npm package, which knows no project. */
export const GENERAL_DECLARATIONS = `${LIBRARY}export interface Row {
  readonly id: string;
  readonly text: string;
  readonly [column: string]: any;
}

export type ClassName = string;
export type GroupName = string;
export type PairRow = Row;
${voteType(Object.values(VOTES))}
${SIGNATURES}`;

/** Arrays nested deeper than this are typed loosely. */
const TYPED_DEPTH = 3;

/** The types of the "lflens" module for one project. `aliases` maps other names of columns to their keys. */
export function declareSdk(
  rows: Row[],
  aliases: Record<string, string>,
  { shape, classes, groups }: AnswerSpace,
  hasPairs: boolean,
): string {
  const members = Object.keys(rows[0]).map((key) => [
    key,
    hasPairs && ["a", "b"].includes(key) ? "Entity" : typeOf([rows.map((row) => row[key])]),
  ]);
  const aliasMembers = Object.keys(aliases).map((name) => [name, "string"]);
  return [
    "// LF Lens writes this file from lflens.json and the corpus. Edits are lost.",
    LIBRARY,
    "/** A row of the corpus, without its gold. */",
    "export interface Row {",
    ...[...members, ...aliasMembers].map(([key, type]) => `  readonly ${stringLiteral(key)}: ${type};`),
    "}\n",
    `export type ClassName = ${classes.map(stringLiteral).join(" | ")};`,
    `export type GroupName = ${groups.map(({ name }) => stringLiteral(name)).join(" | ") || "never"};`,
    voteType([VOTES[shape]]),
    PAIR_ROW,
    SIGNATURES,
  ].join("\n");
}

/** A string literal for generated code. */
export function stringLiteral(text: string): string {
  return JSON.stringify(text).replace(/[\u2028\u2029]/g, (separator) => `\\u${separator.charCodeAt(0).toString(16)}`);
}

function typeOf(lists: (readonly Value[])[], depth = 0): string {
  const types = new Set<string>();
  const arrays: (readonly Value[])[] = [];
  for (const values of lists)
    for (const value of values) {
      if (Array.isArray(value)) arrays.push(value);
      else if (value === null) types.add("null");
      else types.add(typeof value === "object" ? "{ readonly [key: string]: any }" : typeof value);
    }
  if (arrays.length > 0) types.add(`ReadonlyArray<${depth < TYPED_DEPTH ? typeOf(arrays, depth + 1) : "any"}>`);
  return [...types].sort().reverse().join(" | ") || "any";
}
