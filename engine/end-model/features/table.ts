// Features of columns that are not text. A number is standardised and also binned, and a category is one-hot encoded.

import * as z from "zod";
import { clamp, sum } from "../../analysis/math/arithmetic.ts";
import { addToGroup } from "../../core/grouping.ts";
import { type Job, mapInSteps } from "../../core/job.ts";
import type { Value } from "../../core/row.ts";
import { compareNames } from "../../core/wording.ts";
import type { Input } from "../learner.ts";
import { roundSignificant } from "../rounding.ts";
import type { FeatureBlock } from "./block.ts";
import { countRowsWith } from "./tf-idf.ts";

const numberSchema = z.object({
  name: z.string(),
  mean: z.number(),
  spread: z.number(),
  /** The edges between its bins. It is null where the values are so few that each is a category. */
  edges: z.array(z.number()).nullable(),
});

export const tableSchema = z.object({
  kind: z.literal("table"),
  columns: z.array(z.string()),
  /** Whether rows have only some of the columns, so that a missing one says nothing. */
  isSparse: z.boolean().optional(),
  scale: z.number(),
  numbers: z.array(numberSchema),
  /** The binary features, such as `colour = red`, `age < 30` or `age is empty`. */
  facts: z.array(z.string()),
});

export type TableFeatures = z.infer<typeof tableSchema>;
type Columns = Pick<TableFeatures, "columns" | "isSparse">;
type NumberFeature = z.infer<typeof numberSchema>;
type Bins = Map<string, (value: number) => string>;
type Cell = [name: string, value: string | number | boolean | null];

export const MOST_CELLS = 5000;
const LONGEST_CATEGORY = 100;
const MOST_CODES = 16;
const BINS = 5;
/** Numbers are clipped at this many standard deviations, so that no outlier outweighs the rest of its row. */
const FARTHEST = 4;
/** The scale of a standardised number, where a binary feature has 1. */
const NUMBER_SCALE = 0.5;
/** The numbers' spreads and bins are taken from about this many cells. */
const SURVEYED_CELLS = 5_000_000;

/** Flattens arrays and objects, so that each of their values is a cell. */
function cellReader({ columns, isSparse }: Columns): (input: Input) => Cell[] {
  if (!isSparse) return (input) => cellsIn(input, columns);
  const known = new Set(columns);
  return (input) => {
    const present = Object.keys(input).filter((key) => known.has(key));
    return cellsIn(input, present.sort(compareNames));
  };
}

function cellsIn(input: Input, columns: string[]): Cell[] {
  const cells: Cell[] = [];
  const open = (name: string, value: Value | undefined): void => {
    if (value === null || typeof value !== "object") cells.push([name, value ?? null]);
    else
      for (const [key, inner] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
        if (cells.length >= MOST_CELLS) return;
        open(typeof key === "number" ? `${name}[${key}]` : `${name}.${key}`, inner);
      }
  };
  for (const column of columns) open(column, input[column]);
  return cells;
}

function factsOf(cells: Cell[], bins: Bins): Set<string> {
  const facts = new Set<string>();
  for (const [name, value] of cells) {
    const binOf = bins.get(name);
    if (value === null || value === "") facts.add(`${name} is empty`);
    else if (typeof value === "number" && binOf) facts.add(binOf(value));
    else {
      const category = String(value).slice(0, LONGEST_CATEGORY);
      facts.add(`${name} = ${category}`);
      // In a list of tags, the place doesn't matter.
      if (typeof value === "string" && name.endsWith("]")) facts.add(`${name.replace(/\[\d+\]$/, "")} has ${category}`);
    }
  }
  return facts;
}

/** For each number that has bins, a function from a value to the name of its bin. */
function binsOf(numbers: NumberFeature[]): Bins {
  const bins: Bins = new Map();
  for (const { name, edges } of numbers) {
    if (!edges) continue;
    const below = edges.map((edge, at) => (at === 0 ? `${name} < ${edge}` : `${edges[at - 1]} ≤ ${name} < ${edge}`));
    const highest = `${name} ≥ ${edges.at(-1)}`;
    bins.set(name, (value) => {
      const above = edges.findIndex((edge) => value < edge);
      return above < 0 ? highest : below[above];
    });
  }
  return bins;
}

function describeNumber(name: string, values: number[]): NumberFeature {
  const sorted = Float64Array.from(values).sort();
  // The values are winsorised at 1%, so that one stray 999999 doesn't flatten all the others.
  const trimmed = Math.floor(sorted.length / 100);
  const winsorised = sorted.map((value) => clamp(value, sorted[trimmed], sorted[sorted.length - 1 - trimmed]));
  const mean = sum(winsorised.map((value) => value / winsorised.length));
  const spread = Math.sqrt(sum(winsorised.map((value) => (value - mean) ** 2)) / winsorised.length);
  const isCode = values.every(Number.isInteger) && new Set(values).size <= Math.min(MOST_CODES, values.length / 2);
  const edges = Array.from({ length: BINS - 1 }, (_, bin) => sorted[Math.floor(((bin + 1) * sorted.length) / BINS)]);
  return { name, mean, spread: (Number.isFinite(spread) && spread) || 1, edges: isCode ? null : [...new Set(edges)] };
}

/** Learns at most `size` features, scaled so that a typical row's vector has length 1, as a text's does. */
export async function learnTable(
  inputs: readonly Input[],
  columns: Columns,
  size: number,
  job: Job,
): Promise<TableFeatures> {
  const cellsOf = cellReader(columns);
  const valuesOf = new Map<string, number[]>();
  let [cells, rows] = [0, 0];
  await mapInSteps(inputs, job, "Measuring columns", (input) => {
    if (cells > SURVEYED_CELLS) return;
    rows++;
    for (const [name, value] of cellsOf(input)) {
      cells++;
      if (typeof value === "number" && Number.isFinite(value)) addToGroup(valuesOf, name, value);
    }
  });
  const numbers = [...valuesOf]
    .sort(([nameA, a], [nameB, b]) => b.length - a.length || compareNames(nameA, nameB))
    .slice(0, size / 2)
    .map(([name, values]) => describeNumber(name, values));
  const bins = binsOf(numbers);
  const facts = await countRowsWith(inputs, (input) => factsOf(cellsOf(input), bins), job);
  return {
    kind: "table",
    ...columns,
    scale: roundSignificant(Math.sqrt(rows / Math.max(cells, rows))),
    numbers,
    facts: facts.slice(0, size - numbers.length).map(([fact]) => fact),
  };
}

export function tableBlock({ scale, numbers, facts, ...columns }: TableFeatures): FeatureBlock {
  const cellsOf = cellReader(columns);
  const byName = new Map(numbers.map((number, index) => [number.name, { ...number, index }]));
  const bins = binsOf(numbers);
  const indexOf = new Map(facts.map((fact, index) => [fact, numbers.length + index]));
  return {
    size: numbers.length + facts.length,
    addTo(vector, input, offset) {
      const cells = cellsOf(input);
      for (const fact of factsOf(cells, bins)) {
        const index = indexOf.get(fact);
        if (index !== undefined) vector.add(offset + index, scale);
      }
      for (const [name, value] of cells) {
        const number = byName.get(name);
        if (!number || typeof value !== "number" || !Number.isFinite(value)) continue;
        const standardised = clamp((value - number.mean) / number.spread, -FARTHEST, FARTHEST);
        vector.add(offset + number.index, scale * NUMBER_SCALE * standardised);
      }
    },
    nameOf: (index) => (index < numbers.length ? numbers[index].name : facts[index - numbers.length]),
  };
}
