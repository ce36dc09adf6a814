// The rule language's words for rows that are pairs of entities. None is reserved, so a column may have the same name.
import { between, closest, distance, left, order, right, sameSentence, sentence } from "../../../core/pairs/context.ts";
import type { Pair, Side } from "../../../core/pairs/pair.ts";
import * as structure from "../../../core/pairs/structure.ts";

export const SIDES: readonly Side[] = ["a", "b"];
export const SAME_SENTENCE = "same sentence";
export const ANY_MENTIONS = "any mentions";

/** These are keywords only where nothing else could stand. Each has the explanation that the editor shows. */
export const PAIR_KEYWORDS = new Map(
  Object.entries({
    same: '"same sentence" holds where some sentence mentions both entities. A document also has "same cell", "same row", "same column", "same table" and "same page".',
    sentence: 'Part of "same sentence", which holds where some sentence mentions both entities.',
    cell: '"same cell" holds where some cell mentions both entities.',
    row: '"same row" holds where some row of a table mentions both entities.',
    column: '"same column" holds where some column of a table mentions both entities.',
    table: '"same table" holds where some table mentions both entities.',
    page: '"same page" holds where some page of a PDF mentions both entities.',
    aligned: '"aligned horizontally" and "aligned vertically" hold where the entities line up on a page of a PDF.',
    horizontally: '"aligned horizontally" holds where the entities stand side by side on a page of a PDF.',
    vertically: '"aligned vertically" holds where one entity stands above the other on a page of a PDF.',
    mentions:
      '"any mentions (CONDITION)" holds where the condition does for some two mentions in one sentence. Inside, the words speak of those two.',
    before: '"a before b" holds where, of the closest two mentions, that of a comes first.',
    after: '"a after b" holds where, of the closest two mentions, that of a comes last.',
    a: "The pair's first entity.",
    b: "The pair's second entity.",
    by: '"by id" or "by name" says how to look a pair up in its file. Without it, either will do.',
    id: '"by id" looks a pair up by the ids of its entities only.',
    name: '"by name" looks a pair up by the text of its mentions only.',
  }),
);

export const TWO_WORD_TESTS = [SAME_SENTENCE, ...Object.keys(structure.STRUCTURE_TESTS)] as Layout[];

/** The tests behind those phrases, and behind `a before b` and `b before a`. */
export const LAYOUTS = {
  [SAME_SENTENCE]: sameSentence,
  ...structure.STRUCTURE_TESTS,
  ab: (row: Pair): boolean => order(row) === "ab",
  ba: (row: Pair): boolean => order(row) === "ba",
};
export type Layout = keyof typeof LAYOUTS;

export interface PairArguments {
  side?: Side;
  words?: number;
}

export interface PairWord {
  meaning: string;
  /** What goes in its brackets. A "side" is `a` or `b`. A "window" is a side, a number of words, both or neither. */
  takes?: "side" | "window";
  /** Reads the word's value from a row. `pair` has no value, since it can only be looked up. */
  read?(row: Pair, given: PairArguments): string | number | null;
  /** Finds where the `text` that was read starts in the row's text, so that matches in it can be highlighted. */
  startOf?(row: Pair, text: string, given: PairArguments): number;
}

function wordsOfEntity(side: Side): [string, PairWord][] {
  const entity = `the pair's ${side === "a" ? "first" : "second"} entity`;
  const text: PairWord = {
    meaning: `The text of ${entity}, as it is first mentioned.`,
    read: (row) => row[side].text,
    startOf: (row) => row[side].mentions[0].start,
  };
  return [
    [side, text],
    [`${side}.text`, text],
    [`${side}.id`, { meaning: `The id of ${entity}.`, read: (row) => row[side].id }],
    [`${side}.type`, { meaning: `The type of ${entity}.`, read: (row) => row[side].type }],
  ];
}

/** The words that are empty outside a structured document. */
export const STRUCTURE_WORDS = new Map(
  (
    [
      ["cell_text", structure.cellText, "the text of that entity's cell"],
      ["row_text", structure.rowText, "the cells of that entity's row, with a tab between them"],
      ["column_header", structure.columnHeader, "the header's cells above that entity's cell"],
      ["caption", structure.caption, "the title of that entity's table"],
      ["heading", structure.heading, "the last heading before that entity"],
      ["page", structure.page, "the number of that entity's page in a PDF, from 1"],
    ] as const
  ).map(([word, read, what]): [string, PairWord] => [
    word,
    { meaning: `${word}(a) and ${word}(b) give ${what}.`, takes: "side", read: (row, { side }) => read(row, side) },
  ]),
);

export const PAIR_WORDS = new Map<string, PairWord>([
  ...Object.entries<PairWord>({
    pair: { meaning: 'The two entities, to look up in a table of known pairs: pair in file "known.csv".' },
    between: {
      meaning: "The text between the closest two mentions, without the white space around it.",
      read: between,
      startOf: (row, text) => row.text.indexOf(text, closest(row).first.end),
    },
    left: {
      meaning:
        "The 3 words before the earlier of the closest two mentions, within its sentence. left(5) takes 5 words, and left(b) or left(b, 5) those before b.",
      takes: "window",
      read: (row, { words, side }) => left(row, words, side),
      startOf: (row, text, { side }) => row.text.lastIndexOf(text, closest(row)[side ?? "first"].start - text.length),
    },
    right: {
      meaning:
        "The 3 words after the later of the closest two mentions, within its sentence. right(5) takes 5 words, and right(a) or right(a, 5) those after a.",
      takes: "window",
      read: (row, { words, side }) => right(row, words, side),
      startOf(row, text, { side }) {
        const mentions = closest(row);
        return row.text.indexOf(text, side ? mentions[side].end : Math.max(mentions.a.end, mentions.b.end));
      },
    },
    sentence: {
      meaning: "The sentence of the closest two mentions. It is empty where they share none.",
      read: sentence,
      startOf: (row) => closest(row).a.sentence.start,
    },
    distance: { meaning: "The number of words between the closest two mentions.", read: distance },
    mentions: {
      meaning: "mentions(a) and mentions(b) count how often the row's text mentions that entity.",
      takes: "side",
      read: (row, { side }) => row[side as Side].mentions.length,
    },
  }),
  ...SIDES.flatMap(wordsOfEntity),
  ...STRUCTURE_WORDS,
]);
