// Scores of labels that are lists. An entry is right if the gold has the very same one: the same tag, or a span with
// the same offsets and class.

import { sum } from "../math/arithmetic.ts";
import type { Scores } from "../scores.ts";
import { EMPTY_LIST, type Lists } from "./lists.ts";

/** How many entries are right, how many were predicted, and how many the gold has. */
interface Matches {
  right: number;
  predicted: number;
  actual: number;
}

/** The lists of one task. Each entry is `width` numbers, of which the last is its class. */
interface ListShape {
  lists: Lists;
  width: number;
}

/** One row's matches for each class that occurs in it. A row without a label has predicted nothing. */
export function matchesByClass({ lists, width }: ListShape, label: number | null, gold: number): Map<number, Matches> {
  const entriesOf = (number: number): number[][] => {
    const list = lists.at(number);
    return Array.from({ length: list.length / width }, (_, at) => list.slice(at * width, (at + 1) * width));
  };
  const byClass = new Map<number, Matches>();
  const matchesOf = (entry: number[]): Matches => {
    const classIndex = entry[width - 1];
    if (!byClass.has(classIndex)) byClass.set(classIndex, { right: 0, predicted: 0, actual: 0 });
    return byClass.get(classIndex) as Matches;
  };
  const actual = entriesOf(gold);
  const keys = new Set(actual.map(String));
  for (const entry of actual) matchesOf(entry).actual++;
  for (const entry of entriesOf(label ?? EMPTY_LIST)) {
    matchesOf(entry).predicted++;
    if (keys.has(String(entry))) matchesOf(entry).right++;
  }
  return byClass;
}

export function totalOf(all: Iterable<Matches>): Matches {
  const total = { right: 0, predicted: 0, actual: 0 };
  for (const matches of all) add(total, matches, 1);
  return total;
}

function add(to: Matches, { right, predicted, actual }: Matches, times: number): void {
  to.right += times * right;
  to.predicted += times * predicted;
  to.actual += times * actual;
}

/** `accuracy` is the share of the rows that are wholly right, and `f1` is the micro average. */
export function scoreLists(
  shape: ListShape,
  classes: string[],
  labels: (number | null)[],
  gold: number[],
  counts: number[] = gold.map(() => 1),
): Scores {
  const byClass = classes.map((): Matches => ({ right: 0, predicted: 0, actual: 0 }));
  for (const [row, label] of labels.entries())
    for (const [classIndex, matches] of matchesByClass(shape, label, gold[row]))
      add(byClass[classIndex], matches, counts[row]);
  const rows = sum(counts);
  return {
    rows,
    accuracy: sum(counts.filter((_, row) => (labels[row] ?? EMPTY_LIST) === gold[row])) / rows,
    ...sharesOf(totalOf(byClass)),
    classes: byClass.map((matches, at) => ({ name: classes[at], gold: matches.actual, ...sharesOf(matches) })),
  };
}

function sharesOf({ right, predicted, actual }: Matches): {
  f1: number;
  precision: number | null;
  recall: number | null;
} {
  return {
    f1: right && (2 * right) / (predicted + actual),
    precision: predicted > 0 ? right / predicted : null,
    recall: actual > 0 ? right / actual : null,
  };
}
