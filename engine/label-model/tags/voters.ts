// Joins LFs that repeat each other on a tag, or are declared to depend on each other, into one voter.
import type { Dependency } from "../../core/dependency.ts";
import { groupBy, increment } from "../../core/grouping.ts";
import { DisjointSets } from "../structure/disjoint-sets.ts";
import { AGAINST, countStance, FOR, lfOf, OMITTED, stanceOf, type TagGroup, tagVote } from "./votes.ts";

/** Two LFs are copies if they say the same on this share of the rows where either names the tag, and on enough rows. */
const COPY = { share: 0.9, fewestRows: 10 };
/** Copies are looked for in about this many pairs of votes. */
const MOST_PAIRS = 3e5;

/** A voter is known by its lowest LF. */
export class Voters {
  private readonly sets: DisjointSets;
  private readonly joined: Set<number>;
  private readonly fixes: Dependency[];

  constructor(
    readonly copies: [number, number][] = [],
    dependencies: Dependency[] = [],
  ) {
    // Where one LF reinforces another, their two votes are meant to count for more than one.
    const related = dependencies.filter(({ kind }) => kind !== "reinforcing");
    this.sets = new DisjointSets([...copies, ...related.map(({ from, to }): [number, number] => [from, to])]);
    this.joined = new Set(this.sets.sets().flat());
    this.fixes = dependencies.filter(({ kind }) => kind === "fixing");
  }

  /** The same vote, as its voter's. */
  asVoter(vote: number): number {
    return tagVote(this.sets.rootOf(lfOf(vote)), stanceOf(vote));
  }

  /** One vote for each voter: that of most of its LFs, or none on a tie. An LF overrules one that it fixes. */
  merge(votes: number[]): number[] {
    if (this.joined.size === 0 || !votes.some((vote) => this.joined.has(lfOf(vote)))) return votes;
    const naming = votes.filter((vote) => stanceOf(vote) !== OMITTED).map(lfOf);
    const kept = votes.filter((vote) => !this.fixes.some(({ from, to }) => to === lfOf(vote) && naming.includes(from)));
    return [...groupBy(kept, (vote) => this.sets.rootOf(lfOf(vote)))].flatMap(([voter, own]) => {
      const [inFavour, against] = [countStance(own, FOR), countStance(own, AGAINST)];
      if (inFavour !== against) return tagVote(voter, inFavour > against ? FOR : AGAINST);
      return inFavour === 0 ? tagVote(voter, OMITTED) : [];
    });
  }
}

/** The pairs of LFs that are copies or near copies on this tag. */
export function findCopies(groups: TagGroup[]): [number, number][] {
  const named = groups.map(({ votes }) => votes.filter((vote) => stanceOf(vote) !== OMITTED));
  const stride = Math.ceil(named.reduce((pairs, { length }) => pairs + length ** 2 / 2, 1) / MOST_PAIRS);
  const cast = new Map<number, number>();
  const alike = new Map<number, Map<number, number>>();
  for (let at = 0; at < groups.length; at += stride)
    for (const [place, vote] of named[at].entries()) {
      const { count } = groups[at];
      increment(cast, lfOf(vote), count);
      const others = alike.get(lfOf(vote)) ?? new Map<number, number>();
      alike.set(lfOf(vote), others);
      for (const other of named[at].slice(0, place))
        if (stanceOf(other) === stanceOf(vote)) increment(others, lfOf(other), count);
    }
  return [...alike].flatMap(([a, others]) =>
    [...others]
      .filter(([b, both]) => {
        const either = (cast.get(a) as number) + (cast.get(b) as number) - both;
        return both >= COPY.fewestRows && both >= COPY.share * either;
      })
      .map(([b]): [number, number] => [a, b]),
  );
}
