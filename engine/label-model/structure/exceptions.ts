// Finds exceptions: rules that vote almost only on the rows of a more general rule for another class. "disposable
// virtual card" is an exception to "virtual card". It asks for more, so where both vote it is likelier to be right.

import { increment } from "../../core/grouping.ts";
import { divergence } from "./divergence.ts";
import type { LfPair, PairCounter } from "./pairs.ts";

/** The general rule has at least this many times the votes of its exception. */
const WIDER = 1.5;
/** The exception's share of rows inside the general rule's must be this far along the way from chance to all. */
const NEARLY_ALL = 0.8;
/** The significance level, before Bonferroni's correction for the LFs. */
const SIGNIFICANCE = 0.01;

/** The pairs in which `a` is an exception to `b`. An LF that seems to vote for the wrong class is no exception. */
export function findExceptions(counter: PairCounter, anticorrelated: Set<number>): LfPair[] {
  const classOf = (lf: number): number => counter.columns[lf].classes[0];
  return [...counter.columns.keys()]
    .filter((lf) => counter.isOneClass(lf) && !anticorrelated.has(lf))
    .flatMap((lf) => {
      const nested = likelyGeneralRules(counter, lf)
        .map((general) => counter.count(lf, general))
        .filter((pair) => liesInside(counter, pair));
      // Where two rules for one class both take in its rows, those rows are likely to be of that class.
      return nested.filter(({ b }) => nested.every((other) => other.b === b || classOf(other.b) !== classOf(b)));
    });
}

/** The wider rules for other classes that vote on most of a sample of the LF's rows. */
function likelyGeneralRules(counter: PairCounter, lf: number): number[] {
  const { votes, columns } = counter;
  const { groups, classes } = columns[lf];
  const probes = counter.probe(lf);
  const isWiderRule = (other: number): boolean =>
    votes.lfs[other].votes >= WIDER * votes.lfs[lf].votes && counter.isOneClass(other);
  const hits = new Map<number, number>();
  for (const at of probes) {
    const group = votes.groups[groups[at]];
    for (let vote = 0; vote < group.lfs.length; vote++)
      if (group.classes[vote] !== classes[at] && isWiderRule(group.lfs[vote])) increment(hits, group.lfs[vote]);
  }
  return [...hits].filter(([, count]) => 2 * count > probes.length).map(([other]) => other);
}

function liesInside({ votes }: PairCounter, { a, both, bothByChance }: LfPair): boolean {
  const own = votes.lfs[a].votes;
  const [inside, byChance] = [both / own, bothByChance / own];
  return (
    inside - byChance >= NEARLY_ALL * (1 - byChance) &&
    own * divergence(inside, byChance) > Math.log(votes.lfs.length / SIGNIFICANCE)
  );
}
