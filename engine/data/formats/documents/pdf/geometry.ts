import { partitionPoint } from "../../../../core/arrays.ts";
import { boxAround } from "../../../../core/documents/boxes.ts";
import type { Box } from "../../../../core/documents/structure.ts";

/** `[a, b, c, d, e, f]`, which takes (x, y) to (ax + cy + e, bx + dy + f), as in PDF. */
export type Matrix = ArrayLike<number>;
export type Point = [x: number, y: number];
export type Interval = [from: number, to: number];

export const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];

export function apply(m: Matrix, x: number, y: number): Point {
  return [m[0] * x + m[2] * y + m[4], m[1] * x + m[3] * y + m[5]];
}

/** The matrix that applies `inner` first. */
export function multiply(outer: Matrix, inner: Matrix): Matrix {
  const linear = [outer[0], outer[1], outer[2], outer[3], 0, 0];
  return [
    ...apply(linear, inner[0], inner[1]),
    ...apply(linear, inner[2], inner[3]),
    ...apply(outer, inner[4], inner[5]),
  ];
}

export function rotation(degrees: number): Matrix {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  return [cos, sin, -sin, cos, 0, 0];
}

export function boxOfPoints(points: readonly Point[]): Box {
  return boxAround(points.map(([x, y]) => ({ left: x, top: y, right: x, bottom: y })));
}

export function transformBox(m: Matrix, { left, top, right, bottom }: Box): Box {
  return boxOfPoints([apply(m, left, top), apply(m, right, top), apply(m, left, bottom), apply(m, right, bottom)]);
}

export const widthOf = (box: Box): number => box.right - box.left;
export const heightOf = (box: Box): number => box.bottom - box.top;
export const middleX = (box: Box): number => (box.left + box.right) / 2;
export const middleY = (box: Box): number => (box.top + box.bottom) / 2;
export const alongX = (box: Box): Interval => [box.left, box.right];
export const alongY = (box: Box): Interval => [box.top, box.bottom];

export function touches(a: Box, b: Box, slack = 0): boolean {
  return (
    a.left <= b.right + slack && b.left <= a.right + slack && a.top <= b.bottom + slack && b.top <= a.bottom + slack
  );
}

/** Groups items whose intervals overlap or lie within `slack`, directly or through others. The groups are in order. */
export function overlapping<Item>(items: readonly Item[], intervalOf: (item: Item) => Interval, slack = 0): Item[][] {
  const groups: Item[][] = [];
  let reach = -Infinity;
  const placed = items.map((item) => ({ item, interval: intervalOf(item) }));
  for (const { item, interval } of placed.sort((a, b) => a.interval[0] - b.interval[0])) {
    if (interval[0] > reach + slack) groups.push([]);
    groups[groups.length - 1].push(item);
    reach = Math.max(reach, interval[1]);
  }
  return groups;
}

/** How many of the rising numbers are less than `value`. */
export function countBelow(rising: readonly number[], value: number): number {
  return partitionPoint(rising, (each) => each < value);
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[(values.length - 1) >> 1];
}
