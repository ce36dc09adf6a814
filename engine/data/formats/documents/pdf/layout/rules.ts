// The horizontal and vertical lines on a page, which typesetters call rules.

import { boxAround } from "../../../../../core/documents/boxes.ts";
import type { Box } from "../../../../../core/documents/structure.ts";
import {
  alongX,
  alongY,
  countBelow,
  heightOf,
  type Interval,
  middleX,
  middleY,
  overlapping,
  widthOf,
} from "../geometry.ts";

/** Lines within this many points of each other meet. */
export const SLACK = 2;

/** The rules of one direction, in the order of their positions. */
export class Parallels {
  readonly positions: number[];

  constructor(
    readonly boxes: Box[],
    private readonly positionOf: (box: Box) => number,
    private readonly extentOf: (box: Box) => Interval,
  ) {
    this.positions = boxes.map(positionOf);
  }

  /** The positions within `range` of the rules that pass the point `at` of the other axis. */
  crossing([from, to]: Interval, at: number): number[] {
    const found: number[] = [];
    for (let index = countBelow(this.positions, from); this.positions[index] <= to; index++) {
      const [start, end] = this.extentOf(this.boxes[index]);
      if (start <= at && at <= end) found.push(this.positions[index]);
    }
    return found;
  }

  /** The position of the first rule before (-1) or after (1) `from` that passes the point `at` of the other axis. */
  nearest(from: number, step: -1 | 1, at: number): number | undefined {
    for (let index = countBelow(this.positions, from) + Math.min(0, step); index in this.boxes; index += step) {
      const [start, end] = this.extentOf(this.boxes[index]);
      if (start <= at && at <= end) return this.positions[index];
    }
    return undefined;
  }

  filter(test: (box: Box) => boolean): Parallels {
    return new Parallels(this.boxes.filter(test), this.positionOf, this.extentOf);
  }
}

export interface Rules {
  horizontal: Parallels;
  vertical: Parallels;
}

/** Joins the pieces in which lines are drawn, often one for each cell, into whole rules without thickness. */
export function joinRules(pieces: Box[]): Rules {
  const join = (boxes: Box[], positionOf: (box: Box) => number, extentOf: (box: Box) => Interval): Box[] =>
    overlapping(boxes, (box) => [positionOf(box), positionOf(box)], SLACK / 2)
      .flatMap((level) => overlapping(level, extentOf, SLACK).map(boxAround))
      .sort((a, b) => positionOf(a) - positionOf(b));
  const isLying = (box: Box): boolean => widthOf(box) > heightOf(box);
  const lying = join(pieces.filter(isLying), middleY, alongX);
  const standing = join(
    pieces.filter((box) => !isLying(box)),
    middleX,
    alongY,
  );
  return {
    horizontal: new Parallels(
      lying.map((box) => ({ ...box, top: middleY(box), bottom: middleY(box) })),
      middleY,
      alongX,
    ),
    vertical: new Parallels(
      standing.map((box) => ({ ...box, left: middleX(box), right: middleX(box) })),
      middleX,
      alongY,
    ),
  };
}
