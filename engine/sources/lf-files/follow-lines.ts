import { diffArrays } from "diff";
import { increment } from "../../core/grouping.ts";

/** Past this many changed lines the two texts have little in common, and lines stay where they were. */
const MOST_CHANGES = 500;

/** A line that was removed or added. Those of one `hunk` have no unchanged line between them. */
interface Changed {
  at: number;
  text: string;
  hunk: number;
}

/** Maps a line of `before` to its line in `after`, or to nothing if it was deleted. Lines start at 1. */
export function lineFollower(before: string, after: string): (line: number) => number | undefined {
  const [was, is] = [before, after].map((text) => text.split("\n").map((line) => line.trim()));
  const moved = matchLines(was, is);
  if (!moved) return (line) => line;
  const counts = new Map<string, number>();
  for (const text of was) increment(counts, text);
  return (line) => {
    // A diff can't tell which of two equal lines was deleted, such as decorators. So they follow the next unique line.
    let unique = line - 1;
    while (unique < was.length - 1 && counts.get(was[unique]) !== 1) unique++;
    const at = moved.get(unique);
    return at === undefined ? undefined : Math.max(1, line + at - unique);
  };
}

/** Pairs the indexes of the lines that are unchanged, moved or edited. No two lines go to one. */
function matchLines(was: string[], is: string[]): Map<number, number> | undefined {
  const changes = diffArrays(was, is, { maxEditLength: MOST_CHANGES });
  if (!changes) return undefined;
  const moved = new Map<number, number>();
  const [removed, added]: Changed[][] = [[], []];
  let [old, now] = [0, 0];
  for (const change of changes)
    for (const text of change.value)
      if (change.removed) removed.push({ at: old++, text, hunk: moved.size });
      else if (change.added) added.push({ at: now++, text, hunk: moved.size });
      else moved.set(old++, now++);

  const pairs = removed.flatMap((from) =>
    added
      .filter((to) => to.hunk === from.hunk || to.text === from.text)
      .map((to) => ({ from: from.at, to: to.at, shared: sharedEnds(from.text, to.text) })),
  );
  const taken = new Set<number>();
  for (const { from, to, shared } of pairs.sort((a, b) => b.shared - a.shared))
    if (shared > 0 && !moved.has(from) && !taken.has(to)) {
      moved.set(from, to);
      taken.add(to);
    }
  return moved;
}

/** How many characters two lines have in common at their starts and ends. */
function sharedEnds(a: string, b: string): number {
  const most = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < most && a[start] === b[start]) start++;
  while (start + end < most && a.at(-1 - end) === b.at(-1 - end)) end++;
  return start + end;
}
