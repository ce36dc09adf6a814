// Finds the boundaries between a table's columns, or between its rows: the fewest that keep all neighbours apart.
import { countBelow, type Interval, overlapping } from "../geometry.ts";

/**
 * Puts a boundary into each of `gaps`, with as few as possible, by the greedy method for piercing intervals. Where
 * that leaves a choice, a boundary cuts through the fewest of `extents`. `rules` are boundaries in any case.
 */
export function boundariesOf(gaps: Interval[], extents: Interval[], rules: number[]): number[] {
  const ruled = overlapping(rules, (at) => [at, at], 2).map((close) => close[close.length >> 1]);
  const open = gaps.filter(([from, to]) => !(ruled[countBelow(ruled, from)] <= to));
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

/** The first and the last of the spaces between `boundaries` that an extent reaches into, counted from 0. */
export function spanOf([from, to]: Interval, boundaries: number[]): Interval {
  return [countBelow(boundaries, from), countBelow(boundaries, to)];
}
