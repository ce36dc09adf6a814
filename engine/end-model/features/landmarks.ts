// Radial basis features: exp(−decay · squared distance) from a row's numbers to those of some training rows, the
// landmarks. With them a linear model can enclose a region.

import * as z from "zod";
import { mean, sum } from "../../analysis/math/arithmetic.ts";
import type { Input } from "../learner.ts";
import { roundSignificant } from "../rounding.ts";
import type { FeatureBlock } from "./block.ts";
import { VectorBuilder } from "./sparse-vector.ts";
import { type TableFeatures, tableBlock, tableSchema } from "./table.ts";

export const landmarksSchema = z
  .object({
    kind: z.literal("landmarks"),
    /** The table's features without its `facts`, which leaves the standardised numbers. */
    table: tableSchema,
    points: z.array(z.array(z.number())),
    decay: z.number(),
  })
  .refine(({ table, points }) => points.every(({ length }) => length === table.numbers.length));

type LandmarkFeatures = z.infer<typeof landmarksSchema>;

/** The limit on rows × landmarks × numbers. */
const MOST_PRODUCTS = 2e9;
const MOST_NEAR = 64;
/** At the mean squared distance between rows, a feature has fallen by a factor of exp(DECAY). */
const DECAY = 8;
const LENGTH = 2;

/** Takes up to `count` evenly spaced rows as landmarks. It gives nothing where no number varies. */
export function learnLandmarks(inputs: readonly Input[], learned: TableFeatures, count: number): LandmarkFeatures[] {
  const table = { ...learned, facts: [] };
  const numbersOf = numberReader(table);
  const length = Math.min(count, inputs.length, Math.ceil(MOST_PRODUCTS / inputs.length / table.numbers.length));
  const points = Array.from({ length }, (_, at) =>
    Array.from(
      numbersOf(inputs[Math.floor((at * inputs.length) / length)]) ?? table.numbers.map(() => 0),
      roundSignificant,
    ),
  );
  const centre = table.numbers.map((_, index) => mean(points.map((point) => point[index])));
  const usual = (2 * sum(points.map((point) => squaredDistance(point, centre)))) / length;
  return usual > 0 ? [{ kind: "landmarks", table, points, decay: roundSignificant(DECAY / usual) }] : [];
}

export function landmarksBlock({ table, points, decay }: LandmarkFeatures): FeatureBlock {
  const numbersOf = numberReader(table);
  return {
    size: points.length,
    addTo(vector, input, offset) {
      const numbers = numbersOf(input);
      const distances = numbers ? points.map((point) => squaredDistance(point, numbers)) : [];
      const near = [...distances.keys()].sort((a, b) => distances[a] - distances[b]).slice(0, MOST_NEAR);
      const nearness = near.map((at) => Math.exp(decay * (distances[near[0]] - distances[at])));
      const scale = LENGTH / Math.hypot(...nearness);
      for (const [at, point] of near.entries()) vector.add(offset + point, scale * nearness[at]);
    },
    nameOf(index) {
      const point = points[index];
      const marked = [...point.keys()].sort((a, b) => Math.abs(point[b]) - Math.abs(point[a])).slice(0, 2);
      return `near a row with ${marked.map((at) => `${point[at] < 0 ? "low" : "high"} ${table.numbers[at].name}`).join(" and ")}`;
    },
  };
}

/** Reads a row's standardised numbers, if it has any. An empty cell counts as its column's mean. */
function numberReader(table: TableFeatures): (input: Input) => number[] | undefined {
  const [block, vector] = [tableBlock(table), new VectorBuilder()];
  return (input) => {
    block.addTo(vector, input, 0);
    const { indices, values } = vector.borrow();
    const numbers = table.numbers.map(() => 0);
    for (const [term, index] of indices.entries()) numbers[index] = values[term];
    return indices.length > 0 ? numbers : undefined;
  };
}

function squaredDistance(a: number[], b: number[]): number {
  let total = 0;
  for (let index = 0; index < a.length; index++) total += (a[index] - b[index]) * (a[index] - b[index]);
  return total;
}
