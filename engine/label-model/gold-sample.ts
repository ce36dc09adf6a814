// Tests whether the gold rows are a random sample, by comparing their votes with those of the other rows.

import { sum, toShares } from "../analysis/math/arithmetic.ts";
import { Moments } from "../analysis/math/moments.ts";
import { classCounter, hasConflict, plurality } from "../analysis/patterns.ts";
import { increment } from "../core/grouping.ts";
import { type RowGroup, rowsIn, type VoteIndex } from "./vote-index.ts";

/**
 * How the gold rows seem to have been chosen:
 * - `fair`: they could have been drawn at random;
 * - `by-votes`: they were picked for their votes, such as one LF's rows, or conflicts;
 * - `skewed`: they have other votes for no such reason, as when equal numbers of each class were picked;
 * - `one-sided`: they are known cases of one class;
 * - `corrections`: they are rows that the votes got wrong.
 */
export type GoldSampling = "fair" | "by-votes" | "skewed" | "one-sided" | "corrections";

/** Whether a model that learned from such gold would wrongly take all rows to be like it. */
export function misleads(sample: GoldSampling): boolean {
  return sample === "one-sided" || sample === "corrections";
}

const FEWEST = { gold: 5, others: 20 };
/** The z-score that each test needs. That for gold of one class is low, since little is lost by ignoring such gold. */
const Z_NEEDED = { skewed: 3.7, oneSided: 1, corrections: 2.5, overturned: 1.5, forOneLf: 2.2, eachClass: 1.5 };
/** An effect size below this does no harm, even where plenty of gold makes it significant. */
const HARMLESS = 0.2;
/** Nobody corrects more of a corpus than this by hand. */
const MOST_CORRECTED = 0.3;
const MOST_UPHELD = 0.1;
const NEARLY_ALL = 0.95;
const SIGNIFICANCE = 0.001;
const CLASSES_COMPARED = 10;

/** A number that describes a row's votes. */
type Trait = (group: RowGroup) => number;

/** Returns "picked" where the gold looks like the rows that the labelling queue asks for. */
export function classifyGold(votes: VoteIndex): GoldSampling | "picked" {
  const { groups, goldRows, rows, votesFor } = votes;
  if (goldRows < FEWEST.gold || rows - goldRows < FEWEST.others) return "fair";
  const gold = groups.filter((group) => group.gold >= 0);
  if (areCorrections(votes, gold)) return "corrections";

  const lfsOnGold = new Set(gold.slice(0, 3).flatMap(({ lfs }) => lfs));
  const narrow = [...lfsOnGold].filter((lf) => 2 * votes.lfs[lf].votes < rows);
  if (narrow.some((lf) => goldConcentratesOn(votes, gold, ({ lfs }) => lfs.includes(lf)))) return "by-votes";

  const [{ gold: first }] = gold;
  const isOneClass = gold.every((group) => group.gold === first);
  if (isOneClass && zScoreOnGold(votes, (group) => leaningTo(group, first)) > Z_NEEDED.oneSided) return "one-sided";

  const properties = [({ classes }: RowGroup) => classes.length > 0, (group: RowGroup) => hasConflict(group)];
  const favoured = favouredLfs(votes, gold);
  const isFavoured = ({ lfs }: RowGroup): boolean => lfs.some((lf) => favoured.has(lf));
  if ([...properties, isFavoured].some((hasProperty) => goldConcentratesOn(votes, gold, hasProperty)))
    return "by-votes";
  const common = [...votesFor.keys()].sort((a, b) => votesFor[b] - votesFor[a]).slice(0, CLASSES_COMPARED);
  const traits = [
    ...common.map((classIndex) => (group: RowGroup) => shareFor(group, classIndex)),
    ...properties.map((hasProperty) => (group: RowGroup) => Number(hasProperty(group))),
  ];
  const odd = traits.filter((trait) => Math.abs(zScoreOnGold(votes, trait)) > Z_NEEDED.skewed);
  if (odd.length === 0) return "fair";
  return odd.some((trait) => differsInEveryClass(votes, gold, trait)) ? "picked" : "skewed";
}

/** Whether the trait is off in the same direction in every class's gold. Sampling by class can't cause that. */
function differsInEveryClass({ groups, rows, classCount }: VoteIndex, gold: RowGroup[], trait: Trait): boolean {
  const mean = sum(groups.map((group) => group.count * trait(group))) / rows;
  const variance = sum(groups.map((group) => group.count * (trait(group) - mean) ** 2)) / rows;
  const byClass = Array.from({ length: classCount }, () => new Moments());
  for (const group of gold) byClass[group.gold].add(trait(group) - mean, group.count);
  const zScores = byClass
    .filter(({ count }) => count >= FEWEST.gold)
    .map(({ count, total }) => total / Math.sqrt(variance * count));
  return zScores.length > 1 && [1, -1].some((side) => zScores.every((score) => side * score > Z_NEEDED.eachClass));
}

/** The LFs whose rows have more than their share of the gold. */
function favouredLfs({ lfs: tallies, rows, goldRows }: VoteIndex, gold: RowGroup[]): Set<number> {
  const onGold = new Float64Array(tallies.length);
  for (const { lfs, count } of gold) for (const lf of lfs) onGold[lf] += count;
  return new Set(
    [...tallies.keys()].filter((lf) => onGold[lf] >= Math.max(FEWEST.gold, (tallies[lf].votes * goldRows) / rows)),
  );
}

/** Whether nearly all gold rows have a property that a random sample of their size would be unlikely to have. */
function goldConcentratesOn(votes: VoteIndex, gold: RowGroup[], hasProperty: (group: RowGroup) => boolean): boolean {
  const matching = rowsIn(gold.filter(hasProperty));
  if (matching < NEARLY_ALL * votes.goldRows) return false;
  const shareOfAll = rowsIn(votes.groups.filter(hasProperty)) / votes.rows;
  return (shareOfAll / (matching / votes.goldRows)) ** matching < SIGNIFICANCE;
}

function shareFor({ classes }: RowGroup, classIndex: number): number {
  let count = 0;
  for (const voted of classes) if (voted === classIndex) count++;
  return count / Math.max(1, classes.length);
}

/** From −1 where all of a row's votes are against the class, to 1 where all are for it. */
export function leaningTo(group: RowGroup, classIndex: number): number {
  return 2 * shareFor(group, classIndex) - Number(group.lfs.length > 0);
}

/** The z-score of a trait's mean on gold rows against the other rows, or 0 where the difference is harmless. */
function zScoreOnGold({ groups, rows, goldRows }: VoteIndex, trait: Trait): number {
  const [all, onGold] = [new Moments(), new Moments()];
  for (const group of groups) {
    const value = trait(group);
    all.add(value, group.count);
    if (group.gold >= 0) onGold.add(value, group.count);
  }
  const { variance } = all;
  const gap = onGold.mean - (all.total - onGold.total) / (rows - goldRows);
  // The last term keeps a single gold row with a rare trait from looking significant.
  const error = Math.sqrt(variance / goldRows + variance / (rows - goldRows) + goldRows ** -2);
  return gap ** 2 > HARMLESS ** 2 * variance ? gap / error : 0;
}

/** Whether these gold rows seem to have been labelled because the votes got them wrong. */
export function areCorrections(votes: VoteIndex, gold: RowGroup[]): boolean {
  const rows = rowsIn(gold);
  return (
    rows >= FEWEST.gold &&
    rows < MOST_CORRECTED * votes.rows &&
    (mostLfsFailOn(gold) || contradictMajority(votes, gold))
  );
}

/**
 * Whether nearly all gold rows contradict the majority vote, beyond chance, and no single LF is to blame. This also
 * finds corrections that are all of one class, on which no LF can do worse than chance.
 */
function contradictMajority({ votesFor }: VoteIndex, gold: RowGroup[]): boolean {
  const shares = toShares(votesFor);
  const blamed = new Map<number, number>();
  let [rows, upheld, byChance] = [0, 0, 0];
  for (const { lfs, classes, count, gold: truth } of gold) {
    if (lfs.length === 0) continue;
    const { winner, isTie } = plurality(classes);
    if (isTie) continue;
    rows += count;
    byChance += count * shares[truth];
    if (winner === truth) upheld += count;
    else for (const [vote, lf] of lfs.entries()) if (classes[vote] === winner) increment(blamed, lf, count);
  }
  return (
    rows >= FEWEST.gold &&
    upheld <= MOST_UPHELD * rows &&
    byChance - upheld > Z_NEEDED.overturned * Math.sqrt(byChance * (1 - byChance / rows)) &&
    [...blamed.values()].every((wrong) => wrong < NEARLY_ALL * (rows - upheld))
  );
}

/** Whether the votes do clearly worse than chance on the gold rows, and no single LF is to blame. */
function mostLfsFailOn(gold: RowGroup[]): boolean {
  const covered = gold.filter(({ lfs }) => lfs.length > 0);
  const rows = rowsIn(covered);
  const rowsOf = new Map<number, number>();
  for (const group of covered) increment(rowsOf, group.gold, group.count);
  const leads = new Map<number, number>();
  let [right, chance] = [0, 0];
  for (const { lfs, classes, count, gold: truth } of covered)
    for (const [vote, lf] of lfs.entries()) {
      const [isRight, byChance] = [Number(classes[vote] === truth), (rowsOf.get(classes[vote]) ?? 0) / rows];
      right += (count * isRight) / lfs.length;
      chance += (count * byChance) / lfs.length;
      increment(leads, lf, count * (isRight - byChance));
    }
  const behind = [...leads.values()].filter((lead) => lead < 0).length;
  return (
    behind >= Math.max(2, 0.75 * leads.size) &&
    chance - right > Z_NEEDED.corrections * Math.sqrt(chance * (1 - chance / rows))
  );
}

/**
 * For each LF, whether its gold rows are a fair sample of its own rows, judged by how often other LFs agree with it
 * there. That can hold for one LF even where the gold as a whole was picked by votes.
 */
export function isFairForEachLf({ groups, lfs: tallies, classCount }: VoteIndex, sample: GoldSampling): boolean[] {
  if (sample !== "by-votes") return tallies.map(() => sample === "fair");
  const backings = tallies.map(() => ({ all: new Moments(), onGold: new Moments() }));
  const countVotes = classCounter(classCount);
  for (const { lfs, classes, count, gold } of groups) {
    const votesFor = countVotes(classes);
    for (const [vote, lf] of lfs.entries()) {
      const backing = (2 * votesFor[classes[vote]] - 1 - lfs.length) / Math.max(1, lfs.length - 1);
      backings[lf].all.add(backing, count);
      if (gold >= 0) backings[lf].onGold.add(backing, count);
    }
  }
  return backings.map(
    ({ all, onGold: { count, total } }) =>
      count === 0 || (total - count * all.mean) ** 2 <= Z_NEEDED.forOneLf ** 2 * count * all.variance + 1e-9,
  );
}
