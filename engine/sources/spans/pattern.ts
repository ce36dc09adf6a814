import { splitsCharacter } from "./code-points.ts";
import type { Found } from "./tokens.ts";

/** Where a pattern has a group named "span", the span is that group alone. */
export function groupOf({ source }: { source: string }): string | undefined {
  return source.includes("(?<span>") ? "span" : undefined;
}

/** Gives a function that finds each match of the pattern. */
export function patternFinder({ source, flags }: { source: string; flags: string }): (text: string) => Found[] {
  const group = groupOf({ source });
  const pattern = new RegExp(source, `${flags.replace(/[dgy]/g, "")}g${group ? "d" : ""}`);
  return (text) =>
    Array.from(text.matchAll(pattern)).flatMap(({ index, 0: whole, indices }) => {
      const [start, end] = group ? (indices?.groups?.[group] ?? [0, 0]) : [index, index + whole.length];
      return spanOfMatch(text, start, end);
    });
}

/** An empty match is no span. Without the flag u, a match may end inside an emoji, and then takes all of it. */
export function spanOfMatch(text: string, start: number, end: number): Found[] {
  if (start >= end) return [];
  return [[splitsCharacter(text, start) ? start - 1 : start, splitsCharacter(text, end) ? end + 1 : end, 0]];
}
