// Finds LFs that are copies or near copies of each other. Two good LFs agree too, so high agreement only makes a pair
// suspect. Any of these confirms it:
// - the two are identical on more rows than even two accurate LFs would be;
// - they pick the same rows to vote on;
// - other LFs, used as references, show them to be too inaccurate to agree so well.
import { median } from "../../analysis/math/arithmetic.ts";
import type { VoteIndex } from "../vote-index.ts";
import { DisjointSets } from "./disjoint-sets.ts";
import type { LfPair, PairCounter } from "./pairs.ts";

/** How many of an LF's probed votes another must repeat. */
const FEWEST_HITS = 14;
const CANDIDATES_EACH = 5;
/** Thresholds on Cohen's kappa over all rows, with abstaining as one more answer. */
const ALIKE = { worthATest: 0.75, nearlyTheSame: 0.9 };
/** The log of the odds against two rules picking the same rows by chance. */
const SAME_ROWS_EVIDENCE = 25;
/** Two very good LFs, at 97.5% each, agree this far beyond chance. */
const BEST_INDEPENDENT_AGREEMENT = 0.9;
/** On fewer rows, any number of good workers may agree. */
const FEWEST_ROWS = 25;
/** This many sets of suspects suggest that a crowd was given its rows in batches. */
const BATCHES = 3;
const SIGNIFICANCE = 0.01;
const REFERENCES = 6;
const MARGIN = 0.1;

/** The sets of copies, each in ascending order. */
export function findCopies(counter: PairCounter): number[][] {
  const { votes } = counter;
  const suspects = likelyPairs(counter).filter((pair) => kappa(votes, pair) >= ALIKE.worthATest);
  const suspected = new DisjointSets(suspects.map(({ a, b }) => [a, b]));
  const unsuspected = [...votes.lfs.keys()]
    .filter((lf) => suspected.rootOf(lf) === lf)
    .sort((a, b) => votes.lfs[b].votes - votes.lfs[a].votes);
  const identical = new DisjointSets(suspects.filter((pair) => kappa(votes, pair) === 1).map(({ a, b }) => [a, b]));
  const sizes = identical.sizes();
  const isCrowd = votes.isCrowdLike;
  const hasBatches = suspected.sets().length >= BATCHES;
  // Crowd workers are often given the same rows, so sharing rows doesn't make them copies.
  const mayBeHandedRows = (pair: LfPair): boolean =>
    isCrowd && (pair.both < FEWEST_ROWS || hasBatches || othersShareRows(counter, pair, suspected));

  const copies = new DisjointSets();
  for (const pair of suspects) {
    if (copies.rootOf(pair.a) === copies.rootOf(pair.b)) continue;
    const references = unsuspected.slice(0, REFERENCES + 1).filter((lf) => lf !== suspected.rootOf(pair.a));
    const isIdentical = kappa(votes, pair) === 1;
    const areCopies =
      (isIdentical && agreeTooLong(votes, pair, sizes.get(identical.rootOf(pair.a)) as number)) ||
      (pickTheSameRows(votes, pair) &&
        !mayBeHandedRows(pair) &&
        (isIdentical || !goodEnoughToAgree(counter, pair, references))) ||
      tooPoorToAgree(counter, pair, references);
    if (areCopies) copies.join(pair.a, pair.b);
  }
  return copies.sets();
}

/** Every LF of each set but the first. */
export function extraCopies(copies: number[][]): Set<number> {
  return new Set(copies.flatMap((set) => set.slice(1)));
}

/** Pairs each LF with the few others that repeat most of a sample of its votes. Testing all pairs would be too slow. */
function likelyPairs(counter: PairCounter): LfPair[] {
  const { lfs, groups } = counter.votes;
  const hits = new Uint8Array(lfs.length);
  return counter.columns.flatMap((column, lf) => {
    hits.fill(0);
    for (const at of counter.probe(lf)) {
      const group = groups[column.groups[at]];
      // Each pair is looked at from its later LF.
      for (let vote = 0; group.lfs[vote] < lf; vote++)
        if (group.classes[vote] === column.classes[at]) hits[group.lfs[vote]]++;
    }
    const gap = (other: number): number => Math.abs(lfs[other].votes - lfs[lf].votes);
    const isCloser = (first: number, second: number): boolean =>
      (hits[first] - hits[second] || gap(second) - gap(first)) > 0;
    const closest: number[] = [];
    for (let other = 0; other < lf; other++) {
      if (hits[other] <= FEWEST_HITS || gap(other) > lfs[lf].votes / 3) continue;
      let place = closest.length;
      while (place > 0 && isCloser(other, closest[place - 1])) place--;
      if (place === CANDIDATES_EACH) continue;
      closest.splice(place, 0, other);
      closest.length = Math.min(closest.length, CANDIDATES_EACH);
    }
    return closest.map((other) => counter.count(lf, other));
  });
}

function kappa({ lfs }: VoteIndex, { a, b, both, agree, bothByChance, chance }: LfPair): number {
  const differ = lfs[a].votes + lfs[b].votes - both - agree;
  return differ === 0 ? 1 : 1 - differ / (lfs[a].votes + lfs[b].votes - bothByChance * (1 + chance));
}

function pickTheSameRows(votes: VoteIndex, pair: LfPair): boolean {
  const informativeRows = Math.min(pair.both, votes.rows - pair.both);
  return (
    kappa(votes, pair) >= ALIKE.nearlyTheSame &&
    informativeRows * Math.log(votes.rows / informativeRows) >= SAME_ROWS_EVIDENCE
  );
}

/** Whether a source that answers differently shares the pair's rows too, far beyond chance. */
function othersShareRows(counter: PairCounter, { a, both }: LfPair, suspected: DisjointSets): boolean {
  const { lfs } = counter.votes.groups[counter.columns[a].groups[0]];
  return lfs
    .filter((lf) => suspected.rootOf(lf) !== suspected.rootOf(a))
    .slice(0, REFERENCES)
    .map((lf) => counter.count(a, lf))
    .some((other) => other.both >= both && other.bothByChance < both / 2);
}

/** Whether `size` LFs are identical on more rows than even very good independent ones would be. */
function agreeTooLong(votes: VoteIndex, pair: LfPair, size: number): boolean {
  const chance = pair.chance === 1 ? 0.5 : pair.chance;
  const ifIndependent = chance + (1 - chance) * BEST_INDEPENDENT_AGREEMENT;
  return pair.both >= FEWEST_ROWS && ifIndependent ** (pair.both * (size - 1)) < SIGNIFICANCE / votes.lfs.length;
}

/** Whether other LFs show the two to be too poor to agree as they do. */
function tooPoorToAgree(counter: PairCounter, pair: LfPair, references: number[]): boolean {
  const atLeast = sizeOf(pair, -2);
  if (pair.association < ALIKE.worthATest || atLeast <= 0) return false;
  return atLeast > (1 + MARGIN) * (associationIfIndependent(counter, pair, references, 2) ?? Number.POSITIVE_INFINITY);
}

/** Whether other LFs show the two to be accurate enough to agree as they do. */
function goodEnoughToAgree(counter: PairCounter, pair: LfPair, references: number[]): boolean {
  const ifIndependent = associationIfIndependent(counter, pair, references, 0);
  return ifIndependent !== undefined && Math.abs(pair.association / ifIndependent - 1) < 2 * MARGIN;
}

/** The size of the pair's association, moved by some standard errors. */
function sizeOf({ association, variance }: LfPair, standardErrors: number): number {
  return Math.abs(association) + (standardErrors && standardErrors * Math.sqrt(variance));
}

/**
 * How strongly a and b would be associated if they erred independently. With two reference LFs k and l, that is
 *
 *   association(a, k) · association(b, l) / association(k, l)
 *
 * Each term is moved `allowance` standard errors toward a higher result.
 */
function associationIfIndependent(
  counter: PairCounter,
  pair: LfPair,
  references: number[],
  allowance: number,
): number | undefined {
  const [withA, withB] = [pair.a, pair.b].map((lf) =>
    references.map((reference) => sizeOf(counter.count(lf, reference), allowance)),
  );
  const estimates = references.flatMap((first, k) =>
    references.slice(0, k).flatMap((second, l) => {
      const between = counter.count(first, second);
      return sizeOf(between, -2) > 0
        ? Math.sqrt(withA[k] * withB[l] * withA[l] * withB[k]) / sizeOf(between, -allowance)
        : [];
    }),
  );
  return estimates.length > 0 ? median(estimates) : undefined;
}
