// Finds the boundaries between a table's columns and between its rows. Every gap between two neighbours needs one,
// and every rule is one.
import { countBelow, type Interval, overlapping } from "../geometry.ts";
import { SLACK } from "../layout/rules.ts";

/**
 * Puts a boundary into each of `gaps`, with as few as possible, by the greedy method for piercing intervals. Where
 * that leaves a choice, a boundary cuts through the fewest of `extents`.
 */
export function columnBoundaries(gaps: Interval[], extents: Interval[], rules: number[]): number[] {
  const ruled = distinct(rules);
  const open = gaps.filter((gap) => !isPierced(gap, ruled));
  const shared: Interval[] = [];
  for (const [from, to] of open.sort((a, b) => a[1] - b[1])) {
    const last = shared.at(-1);
    if (last && from < last[1]) last[0] = Math.max(last[0], from);
    else shared.push([from, to]);
  }
  const [starts, ends] = [0, 1].map((side) => extents.map((extent) => extent[side]).sort((a, b) => a - b));
  const edges = [...starts, ...ends].sort((a, b) => a - b);
  const clearest = ([from, to]: Interval): number => {
    const stops = [from, ...edges.slice(countBelow(edges, from), countBelow(edges, to)), to];
    const choices = stops.slice(1).map((stop, before) => {
      const at = (stops[before] + stop) / 2;
      return { at, width: stop - stops[before], cuts: countBelow(starts, at) - countBelow(ends, at) };
    });
    return (
      choices.filter(({ width }) => width > 0).sort((a, b) => a.cuts - b.cuts || b.width - a.width)[0] ?? choices[0]
    ).at;
  };
  return [...ruled, ...shared.map(clearest)].sort((a, b) => a - b);
}

/** The narrowest gaps get theirs first, in the middle. So a boundary cuts a cell that is centred between two rows. */
export function rowBoundaries(gaps: Interval[], rules: number[]): number[] {
  const boundaries = distinct(rules);
  for (const gap of gaps.toSorted((a, b) => a[1] - a[0] - (b[1] - b[0])))
    if (!isPierced(gap, boundaries)) boundaries.splice(countBelow(boundaries, gap[0]), 0, (gap[0] + gap[1]) / 2);
  return boundaries;
}

function distinct(rules: number[]): number[] {
  return overlapping(rules, (at) => [at, at], SLACK).map((close) => close[close.length >> 1]);
}

function isPierced([from, to]: Interval, boundaries: number[]): boolean {
  return boundaries[countBelow(boundaries, from)] <= to;
}

/** The first and the last of the spaces between `boundaries` that an extent reaches into, counted from 0. */
export function spanOf([from, to]: Interval, boundaries: number[]): Interval {
  return [countBelow(boundaries, from), countBelow(boundaries, to)];
}
