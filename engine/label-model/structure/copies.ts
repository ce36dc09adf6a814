import { median } from "../../analysis/arithmetic.ts";
import type { VoteIndex } from "../vote-index.ts";
import { LinkedSets } from "./linked-sets.ts";
import type { Pair, PairCounter } from "./pairs.ts";

const PROBES = 24;
const FEWEST_HITS = 14;
const CANDIDATES_EACH = 5;
/** Of Cohen's kappa over all rows, with abstention as one more answer. */
const ALIKE = { worthATest: 0.75, nearlyTheSame: 0.9 };
/** The log of the odds against two rules picking the same rows by chance. */
const SAME_ROWS_EVIDENCE = 25;
/** Two very good LFs, at 97.5% each, agree this far beyond chance. */
const BEST_HONEST_AGREEMENT = 0.9;
/** Of rows that a worker may answer all alike. */
const LARGEST_BATCH = 100;
const FALSE_ALARMS = 0.01;
const WITNESSES = 6;
const WITNESS_MARGIN = 0.1;

/** Sets of LFs whose votes are the same, or nearly, to a degree that being right can't explain. */
export function findCopies(counter: PairCounter): number[][] {
  const { votes } = counter;
  const suspects = likelyPairs(counter).filter((pair) => kappa(votes, pair) >= ALIKE.worthATest);
  const suspected = new LinkedSets(suspects.map(({ a, b }) => [a, b]));
  const unsuspected = [...votes.lfs.keys()]
    .filter((lf) => suspected.rootOf(lf) === lf)
    .sort((a, b) => votes.lfs[b].votes - votes.lfs[a].votes);
  const { isPanel } = votes;

  const copies = new LinkedSets();
  for (const pair of suspects) {
    if (copies.rootOf(pair.a) === copies.rootOf(pair.b)) continue;
    const witnesses = unsuspected.slice(0, WITNESSES + 1).filter((lf) => lf !== suspected.rootOf(pair.a));
    // Crowd workers are handed the same rows, so in a panel that shows nothing, but of a plain rule.
    const hasRule = pair.both > LARGEST_BATCH && (counter.isOneClass(pair.a) || counter.isOneClass(pair.b));
    const shareRows = (!isPanel || hasRule) && pickTheSameRows(votes, pair);
    if (shareRows || neverDiffer(votes, pair) || witnessesObject(counter, pair, witnesses)) copies.join(pair.a, pair.b);
  }
  return copies.sets();
}

/** Each LF with the few others that most often repeat a sample of its votes. All pairs would be too many. */
function likelyPairs(counter: PairCounter): Pair[] {
  const { lfs, groups } = counter.votes;
  const hits = new Uint8Array(lfs.length);
  return counter.columns.flatMap((column, lf) => {
    hits.fill(0);
    const probes = spreadOver(
      column.groups.map((group) => groups[group].count),
      lfs[lf].votes,
    );
    for (const at of probes) {
      const group = groups[column.groups[at]];
      // Each pair is looked at from its later LF.
      for (let vote = 0; group.lfs[vote] < lf; vote++)
        if (group.classes[vote] === column.classes[at]) hits[group.lfs[vote]]++;
    }
    const gap = (other: number): number => Math.abs(lfs[other].votes - lfs[lf].votes);
    const alike: number[] = [];
    for (let other = 0; other < lf; other++)
      if (hits[other] > FEWEST_HITS && gap(other) <= lfs[lf].votes / 3) alike.push(other);
    return alike
      .sort((a, b) => hits[b] - hits[a] || gap(a) - gap(b))
      .slice(0, CANDIDATES_EACH)
      .map((other) => counter.count(lf, other));
  });
}

/** The places in `counts` of evenly spaced rows. */
function spreadOver(counts: number[], total: number): number[] {
  const places: number[] = [];
  let passed = 0;
  for (const [at, count] of counts.entries()) {
    passed += count;
    while (((places.length + 0.5) * total) / PROBES < passed) places.push(at);
  }
  return places;
}

function kappa({ lfs }: VoteIndex, { a, b, both, agree, bothByChance, chance }: Pair): number {
  const differ = lfs[a].votes + lfs[b].votes - both - agree;
  return differ === 0 ? 1 : 1 - differ / (lfs[a].votes + lfs[b].votes - bothByChance * (1 + chance));
}

function pickTheSameRows(votes: VoteIndex, pair: Pair): boolean {
  const telling = Math.min(pair.both, votes.rows - pair.both);
  return kappa(votes, pair) >= ALIKE.nearlyTheSame && telling * Math.log(votes.rows / telling) >= SAME_ROWS_EVIDENCE;
}

/** Whether they are identical on more rows than even very good LFs would be. */
function neverDiffer(votes: VoteIndex, pair: Pair): boolean {
  const chance = pair.chance === 1 ? 0.5 : pair.chance;
  const honest = chance + (1 - chance) * BEST_HONEST_AGREEMENT;
  return kappa(votes, pair) === 1 && honest ** pair.both < FALSE_ALARMS / votes.lfs.length;
}

/**
 * For independent a, b, k and l, x(a,b) = x(a,k)·x(b,l) ÷ x(k,l), where x is the association. So two witnesses bound
 * how far a and b can agree by being right.
 */
function witnessesObject(counter: PairCounter, pair: Pair, witnesses: number[]): boolean {
  const atMost = ({ association, variance }: Pair): number => Math.abs(association) + 2 * Math.sqrt(variance);
  const atLeast = ({ association, variance }: Pair): number => Math.abs(association) - 2 * Math.sqrt(variance);
  if (pair.association < ALIKE.worthATest) return false;
  const [withA, withB] = [pair.a, pair.b].map((lf) => witnesses.map((witness) => atMost(counter.count(lf, witness))));
  const bounds = witnesses.flatMap((first, k) =>
    witnesses.slice(0, k).flatMap((second, l) => {
      const between = atLeast(counter.count(first, second));
      return between > 0 ? Math.sqrt(withA[k] * withB[l] * withA[l] * withB[k]) / between : [];
    }),
  );
  return bounds.length > 0 && atLeast(pair) > (1 + WITNESS_MARGIN) * median(bounds);
}
