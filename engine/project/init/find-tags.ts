// Tells from a column's cells whether each lists several tags, and which tags there are.
import { foldName } from "../../core/wording.ts";
import { cellText, isMissing, isNested, isObject, plainNumber } from "../../data/cells.ts";
import { parsedList } from "../../data/printed-list.ts";
import type { Cell } from "../../data/table.ts";
import { entriesOf, isMultiHot } from "../../tasks/multi-label/cells.ts";

export interface Tags {
  values: string[];
  /** `unlikely` cells are split only if the user names the task, and about `possible` ones the user is asked. */
  likelihood: "sure" | "possible" | "unlikely";
  /** A cell with several tags. */
  example: string;
}

const MOST_TAGS = 5000;
const LONGEST_TAG = 60;
const BRACKETED = /^\s*(?:\[.*\]|\{.*\}|c\(.*\)|<.*>|\(['"].*\))\s*$/s;
/** The name of a class hardly ever has one of the first, now and then has a comma, and often has one of the last. */
const SEPARATORS = { rare: [/[|｜]/, /[;；]/], comma: [/[,，、]/, /\n/], common: [/#/, /\//, /[+&]/, /\s+/] };

/** `cells` are the column's distinct filled cells. */
export function findTags(cells: Cell[]): Tags | undefined {
  if (cells.some((cell) => isNested(cell) || BRACKETED.test(cellText(cell)))) return tagsOfLists(cells);
  const texts = cells.map((cell) => cellText(cell).trim());
  const alone = new Set(texts.map(foldName));
  const found = Object.entries(SEPARATORS).flatMap(([kind, separators]) =>
    separators.flatMap((separator): Tags[] => {
      const example = texts.find((text) => separator.test(text));
      const lists = example === undefined ? undefined : splitAll(texts, separator);
      const values = lists && distinct(lists.flat());
      if (!lists || !values || !lists.some(({ length }) => length > 1)) return [];
      const joinsClasses = lists.some((list) => list.length > 1 && list.every((part) => alone.has(foldName(part))));
      const recurs = values.length < lists.flat().length;
      // "1,5" may be one number.
      const isSure = kind === "rare" ? recurs : kind === "comma" && joinsClasses && !values.some(isNumber);
      const areNames = values.every((value) => /[\p{L}\p{N}]/u.test(value));
      const isPossible = (kind === "rare" && (areNames || recurs)) || joinsClasses || (kind === "comma" && recurs);
      if (kind === "common" && !isPossible) return [];
      return [
        { values, example: example as string, likelihood: isSure ? "sure" : isPossible ? "possible" : "unlikely" },
      ];
    }),
  );
  return found.find(({ likelihood }) => likelihood !== "unlikely") ?? found[0];
}

const isNumber = (text: string): boolean => plainNumber(text) !== undefined;

/** It gives up at the first part that is too long for a tag, so a column of texts costs little. */
function splitAll(texts: string[], separator: RegExp): string[][] | undefined {
  const lists: string[][] = [];
  for (const text of texts) {
    if (text.length > 20 * LONGEST_TAG || lists.length > 20 * MOST_TAGS) return undefined;
    const parts = text.split(separator).map((part) => part.trim());
    if (parts.some(({ length }) => length > LONGEST_TAG)) return undefined;
    lists.push(parts.filter((part) => part !== "" && !/^none$/i.test(text)));
  }
  return lists;
}

function tagsOfLists(cells: Cell[]): Tags | undefined {
  const isOneName = (text: string): boolean =>
    !BRACKETED.test(text) && !/[|;,"']|^(?:none|set\(\)|character\(0\))$/i.test(text);
  const lists = cells.map((cell) => entriesOf(cell, isOneName));
  if (lists.some((list) => list.some(isNested))) return undefined;
  const width = lists[0].length;
  const areFlags = lists.some(isMultiHot) && lists.every(({ length }) => length === width);
  const values = distinct(
    areFlags
      ? [...lists[0].keys()].map(String)
      : lists
          .flat()
          .filter((entry) => !isMissing(entry))
          .map(cellText),
  );
  const several = lists.findIndex(({ length }) => length > 1);
  // "<unk>" and "[other]" are names of classes.
  const areLists = several >= 0 || cells.some((cell) => Array.isArray(parsedList(cell)) || isObject(cell));
  return values && areLists
    ? { values, likelihood: "sure", example: cellText(cells[Math.max(0, several)]) }
    : undefined;
}

/** Each name as it was first spelled, or undefined if there are none or too many. */
function distinct(names: string[]): string[] | undefined {
  const spellings = new Map(names.toReversed().map((name) => [foldName(name), name.trim().normalize("NFC")]));
  return spellings.size > 0 && spellings.size <= MOST_TAGS ? [...spellings.values()] : undefined;
}
