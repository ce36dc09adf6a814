import { addToGroup, groupBy } from "../../core/grouping.ts";
import { checkpoint, type Job } from "../../core/job.ts";
import type { Value } from "../../core/row.ts";
import { compareNames, foldName, quoted } from "../../core/wording.ts";
import { asPair } from "../../data/rows.ts";
import type { InputColumn } from "../../model-runner/inputs.ts";
import type { Pool } from "./pool.ts";
import { cutsThrough, type Measured, measure, Seen, type Trait } from "./trait.ts";

/** Numbers with no more than `codes` different values in the corpus are categories. */
const MOST = { codes: 16, testedCategories: 100 };

interface Cell {
  item: number;
  value: string | number | boolean;
}

/** Compares each column's empty cells, numbers and categories. A pair's two entities count as columns. */
export async function compareColumns(
  pool: Pool,
  columns: InputColumn[],
  hasPairs: boolean,
  job: Job,
): Promise<Measured[]> {
  const cellsOf = filledCells(pool, columns, hasPairs);
  const measured: Measured[][] = [];
  for (const [name, cells] of cellsOf) {
    await checkpoint(job, "Comparing the columns", measured.length / cellsOf.size);
    measured.push(compareColumn(pool, name, cells));
  }
  return measured.flat();
}

/** Each value in an array or an object is a column of its own, but in a list of tags the place doesn't matter. */
function filledCells({ items, cells }: Pool, columns: InputColumn[], hasPairs: boolean): Map<string, Cell[]> {
  const nameOf = new Map(columns.map(({ key, name }) => [key, name]));
  const cellsOf = new Map<string, Cell[]>();
  const add = (item: number, name: string, value: Value): void => {
    if (value === null || value === "") return;
    if (typeof value !== "object") addToGroup(cellsOf, name, { item, value });
    else if (Array.isArray(value))
      for (const [at, inner] of value.entries()) add(item, typeof inner === "string" ? name : `${name}[${at}]`, inner);
    else for (const [key, inner] of Object.entries(value)) add(item, `${name}.${key}`, inner);
  };
  for (const [item, own] of cells.entries()) {
    for (const [key, value] of Object.entries(own)) add(item, nameOf.get(key) as string, value);
    if (hasPairs) for (const side of ["a", "b"] as const) add(item, side, foldName(asPair(items[item])[side].text));
  }
  return cellsOf;
}

function compareColumn(pool: Pool, name: string, cells: Cell[]): Measured[] {
  const trait = (topic: string, words: string, items: number[]): Trait => ({
    kind: "column",
    name,
    topic,
    trait: words,
    items,
  });
  const column = quoted(name);
  const numbers = cells.filter(({ value }) => typeof value === "number");
  const isNumeric =
    new Set(numbers.filter(({ item }) => item < pool.split).map(({ value }) => value)).size > MOST.codes;
  const categories = isNumeric ? cells.filter(({ value }) => typeof value !== "number") : cells;

  const cuts = isNumeric ? cutsThrough(pool, new Map(numbers.map(({ item, value }) => [item, value as number]))) : [];
  const ofNumbers = cuts.map(({ side, at, items }) =>
    trait("values", `with ${column} ${side} ${Number.isInteger(at) ? at : Number(at.toPrecision(6))}`, items),
  );
  const ofCategories = [...groupBy(categories, ({ value }) => String(value))]
    .sort(([a, first], [b, second]) => second.length - first.length || compareNames(a, b))
    .slice(0, MOST.testedCategories)
    .map(([value, own]) => trait("values", `with ${quoted(value)} in ${column}`, itemsOf(own)));
  const seen = new Seen<string>(pool);
  for (const { item, value } of categories) seen.add(item, String(value));
  const unseen = categories.filter(({ item, value }) => seen.isUnknown(item, String(value)));
  const ofUnseen = { ...trait("unseen", `with an unseen value in ${column}`, itemsOf(unseen)), onlyRises: true };

  const filled = itemsOf(cells);
  return [
    ...measure(pool, [{ ...trait("empty", `with ${column} empty`, filled), isInverted: true }]),
    ...measure(pool, [...ofNumbers, ...ofCategories, ...(categories.length > 0 ? [ofUnseen] : [])], pool.among(filled)),
  ];
}

function itemsOf(cells: Cell[]): number[] {
  return [...new Set(cells.map(({ item }) => item))];
}
