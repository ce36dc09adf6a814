// Finds the present rows that stored answers hold for, when the data has gained, lost or changed a column.

import { groupBy } from "../../core/grouping.ts";
import { keysOf } from "../../data/columns/sparse.ts";
import { type RowKeys, stemOf } from "./keys.ts";
import type { Answer } from "./rounds.ts";

/** Limits the search for the columns that have been added. It covers any three of 30 columns. */
const MOST_GUESSES = 5000;

/**
 * Gives the answers by the keys of the present rows. An answer whose own row is gone holds for a row that has the same
 * cells in the columns that the LF read. It goes to no more rows than it was given for, so that a sample stays fair.
 */
export function matchRows(answers: Map<string, Answer>, keys: RowKeys): Map<string, Answer> {
  if (answers.size === 0) return answers;
  const matched = new Map([...answers].filter(([key]) => keys.rows.has(key)));
  const loose = [...answers].filter(([key, { read }]) => read && !keys.rows.has(key)).reverse();
  const spare = new Map(loose.map(([key, { read }]) => [key, read?.rows ?? 1]));
  const groups = Array.from(groupBy(loose, ([, { read }]) => JSON.stringify(read?.columns)).values(), (group) => ({
    group,
    cellsOf: keys.cellsDigester(group[0][1].read?.columns ?? []),
  }));
  // A row's id and text tell best which answer is its own. But an id that is made from the cells changes with them.
  for (const isByStem of [true, false])
    for (const { group, cellsOf } of groups) {
      const placeOf = (key: string, cells = ""): string => (isByStem ? stemOf(key) + cells : cells);
      const offered = isByStem ? group : group.filter(([key]) => (spare.get(key) as number) > 0);
      const waiting = groupBy(offered.toReversed(), ([key, { read }]) => placeOf(key, read?.cells));
      for (const [key, { length }] of waiting.size > 0 ? keys.rows : []) {
        const candidates = matched.has(key) ? undefined : waiting.get(placeOf(key, cellsOf(keys.rowOf(key))));
        const [former, answer] = candidates?.at(-1) ?? [];
        if (!former || !answer) continue;
        matched.set(key, answer);
        spare.set(former, (spare.get(former) as number) - length);
        if (!isByStem && (spare.get(former) as number) <= 0) candidates?.pop();
      }
    }
  return matched;
}

/** What an answer for the row with this key depends on, if the LF has read these columns. */
export function cellsReader(keys: RowKeys, columns: string[]): (key: string) => Answer["read"] {
  const cellsOf = keys.cellsDigester(columns);
  return (key) => {
    const { length } = keys.rows.get(key) as number[];
    return { columns, cells: cellsOf(keys.rowOf(key)), ...(length > 1 && { rows: length }) };
  };
}

/**
 * Formats 1 and 2 don't say what the LF read. Where its code shows that it can read only `columns`, this adds the
 * cells to each answer whose row is provably the same in those.
 */
export function withCellsRead(answers: Map<string, Answer>, keys: RowKeys, columns: string[]): Map<string, Answer> {
  const used = new Set(["id", "text", ...columns.flatMap((name) => keys.keysNamed(name))]);
  const present = [...keys.rows.keys()];
  const added = used.size > 2 && findAddedColumns(answers, keys, used);
  // The stem vouches for the id and the text. Any other cell takes the digest of the whole row as it was.
  const formerKeys = new Map(present.map((key) => [added ? keys.keyOf(keys.rowOf(key), added) : stemOf(key), key]));
  const readOf = cellsReader(keys, columns);
  return new Map(
    Array.from(answers, ([former, answer]) => {
      const key = keys.rows.has(former) ? former : formerKeys.get(added ? former : stemOf(former));
      return [former, key ? { ...answer, read: readOf(key) } : answer];
    }),
  );
}

/** The fewest columns that a row must lose to have an answer's key. None is among those that the LF has `used`. */
function findAddedColumns(answers: Map<string, Answer>, keys: RowKeys, used: Set<string>): string[] {
  const stems = new Set(Array.from(answers.keys(), stemOf));
  const present = [...keys.rows.keys()];
  if (present.length === 0 || present.some((key) => answers.has(key))) return [];
  const row = keys.rowOf(present.find((key) => stems.has(stemOf(key))) ?? present[0]);
  const unused = keysOf(row).filter((key) => !used.has(key));
  // New columns are mostly the last ones.
  const guesses = unused.map((_, at) => unused.slice(at));
  const sets: number[][] = [[]];
  for (const set of sets)
    for (let at = (set.at(-1) ?? -1) + 1; at < unused.length && sets.length < MOST_GUESSES; at++)
      sets.push([...set, at]);
  guesses.push(...sets.map((set) => set.map((at) => unused[at])));
  return guesses.find((without) => answers.has(keys.keyOf(row, without))) ?? [];
}
