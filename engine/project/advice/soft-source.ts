// What the hover says of `meaning`: what it goes by, and where it most needs the user's help.
import { SoftTags } from "../../analysis/lists/soft-tags.ts";
import type { SoftVotes } from "../../analysis/soft-votes.ts";
import { NONE } from "../../analysis/votes.ts";
import { increment } from "../../core/grouping.ts";
import { counted, quoted, quotedList } from "../../core/wording.ts";
import { textsOf } from "../../sources/meaning/reading.ts";
import type { LfFigures, Snapshot } from "../snapshot.ts";

/** A vote is a close call if the next class has at least this share of its probability. */
const CLOSE_CALL = 0.5;

/** Gives nothing for an LF without soft votes. */
export function describeSoftSource(snapshot: Snapshot, { softVotes, polarity }: LfFigures): string[] {
  if (!softVotes) return [];
  const { task, dataset } = snapshot;
  const unused = task.classes.filter((_, index) => !polarity.includes(index));
  const closest = softVotes instanceof SoftTags ? undefined : closestPair(softVotes, dataset.corpusSize);
  const [first, second] = closest?.classes.map((index) => quoted(task.classes[index])) ?? [];
  return [
    describeBasis(snapshot),
    unused.length > 0 && `It gives no row to ${quotedList(unused, 3)}.`,
    closest &&
      `It hesitates most often between ${first} and ${second}, on ${counted(closest.rows, "row")}. To help it, describe them in "classes", or label rows from the queue.`,
  ].flatMap((sentence) => sentence || []);
}

function describeBasis({ config, task, usableGold }: Snapshot): string {
  const counts = new Map<string, number>();
  for (const { kind } of textsOf(config.describedClasses)) increment(counts, kind);
  for (const label of usableGold) if (label >= 0) increment(counts, "gold row");
  if (counts.size === 0) return "It has no name, description, example or gold row to go by.";
  const parts = [...counts].map(([kind, count]) => counted(count, kind));
  const choice = task.lists
    ? "each tag that a row's text is unusually near to"
    : "the class that a row's text is nearest to";
  return `It votes for ${choice}, going by ${new Intl.ListFormat("en-GB").format(parts)}.`;
}

/** The two classes between which the most votes are close calls. */
function closestPair(softVotes: SoftVotes, rowCount: number): { classes: number[]; rows: number } | undefined {
  const { classes, shares, width, classCount } = softVotes;
  const counts = new Map<number, number>();
  for (let at = 0; at < rowCount * width; at += width) {
    const [voted, next] = [classes[at], classes[at + 1]];
    if (voted !== NONE && shares[at + 1] >= CLOSE_CALL * shares[at])
      increment(counts, Math.min(voted, next) * classCount + Math.max(voted, next));
  }
  const [most] = [...counts].sort(([a, inA], [b, inB]) => inB - inA || a - b);
  return most && { classes: [Math.floor(most[0] / classCount), most[0] % classCount], rows: most[1] };
}
