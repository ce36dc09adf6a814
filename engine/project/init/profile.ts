// Summarises a column's values, from which `init` guesses whether it is the id, the text or the gold.

import { compareNames, excerpt, foldName } from "../../core/wording.ts";
import { cellText, isEmpty, isMissing, plainNumber } from "../../data/cells.ts";
import { recordsWith } from "../../data/columns/sparse.ts";
import { flagOf } from "../../data/gold/tag-columns.ts";
import { parseDate } from "../../data/notation/dates.ts";
import { parseNumber } from "../../data/notation/numbers.ts";
import { holdsSpans } from "../../data/spans/file-span.ts";
import { type Cell, findColumn, type Table } from "../../data/table.ts";
import { findTags, type Tags } from "./find-tags.ts";

export interface ColumnProfile {
  name: string;
  example: string;
  filled: number;
  distinct: number;
  /** The column's distinct values in order, if they are few enough to be classes. */
  values?: string[];
  /** Set if its cells may each list several tags. */
  tags?: Tags;
  holdsSpans?: boolean;
  /** Whether it says yes in some rows, and no or nothing in the others. */
  isFlag?: boolean;
  /** The mean number of words in its distinct cells. Numbers, dates and lists count as having none. */
  words: number;
  /** Whether it reads like sentences, and not like names, titles or addresses. */
  isProse: boolean;
  /** Whether it has amounts of money in a few set phrases, such as "From $142 per night". */
  isPrice: boolean;
}

/** A column may have more classes than `usual` only if they have five rows each on average. */
const MOST_CLASSES = { usual: 100, repeated: 1000 };
const SURVEYED = { cells: 2000, characters: 2000 };
/** Cells that differ only in their numbers, such as "3 beds and 2 baths", need more words to be taken for prose. */
const LEAST_WORDS_OF_PROSE = { varied: 3, set: 5 };
const MONEY = /\p{Sc}\s?\d|\d\s?\p{Sc}|\b(?:USD|EUR|GBP|CHF|dollars|euros?|pounds)\b/u;
/** In a writing system without spaces, every two characters count as a word. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{1,2}|\S*\p{L}{2}\S*/gu;

export function profileColumn(name: string, tables: Table[]): ColumnProfile {
  const cells = tables
    .flatMap((table) => {
      const at = findColumn(table.columns, name);
      return Array.from(recordsWith(table, at), (record) => table.records[record][at]);
    })
    .filter((cell) => !isEmpty(cell));
  const spellings = new Map<string, string>();
  for (const cell of cells.filter((each) => !isMissing(each))) {
    const text = cellText(cell).trim().normalize("NFC");
    const number = plainNumber(text);
    const key = number === undefined ? foldName(text) : String(number);
    if (!spellings.has(key)) spellings.set(key, number === undefined ? text : key);
  }
  const different = [...spellings.values()];
  const isScalar = cells.every((cell) => typeof cell !== "object");
  const surveyed = isScalar ? different.slice(0, SURVEYED.cells) : [];
  const words = surveyed.flatMap((text) =>
    parseNumber(text) || parseDate(text) ? [] : (text.slice(0, SURVEYED.characters).match(WORD) ?? []),
  );
  const meanWords = words.length / Math.max(1, surveyed.length);
  const capitalised = words.filter((word) => /^\P{L}*\p{Lu}/u.test(word)).length;
  const phrases = new Set(surveyed.map((text) => text.replace(/\d[\d.,]*/g, "0")));
  const areTemplated = surveyed.length > 0 && 2 * phrases.size <= surveyed.length;

  const listed = tables.flatMap(({ classNames = {} }) => (Object.hasOwn(classNames, name) ? classNames[name] : []));
  const most = Math.max(MOST_CLASSES.usual, Math.min(MOST_CLASSES.repeated, cells.length / 5));
  const values = listed.length > 0 ? [...new Set(listed)] : different.length <= most ? inOrder(different) : [];
  const lists = isScalar ? different : cells.filter((cell) => !isMissing(cell));
  const tags = findTags(lists as Cell[]);
  return {
    name,
    tags: tags && { ...tags, values: listed.length > 0 ? values : inOrder(tags.values) },
    holdsSpans: lists.some(holdsSpans),
    isFlag: different.some(flagOf) && different.every((text) => flagOf(text) !== undefined),
    example: excerpt(cellText(cells[0])),
    filled: cells.length,
    distinct: different.length,
    values: isScalar && values.some((value) => value !== "-1") ? values : undefined,
    words: meanWords,
    isProse: meanWords >= LEAST_WORDS_OF_PROSE[areTemplated ? "set" : "varied"] && 2 * capitalised <= words.length,
    isPrice: areTemplated && 2 * surveyed.filter((text) => MONEY.test(text)).length > surveyed.length,
  };
}

export function areNumbers(values: string[]): boolean {
  return values.every((value) => plainNumber(value) !== undefined);
}

export function inOrder(values: string[]): string[] {
  const byValue = areNumbers(values);
  return values.toSorted((a, b) => (byValue ? Number(a) - Number(b) : compareNames(foldName(a), foldName(b))));
}
