// Checks a declared class balance against gold and the votes. docs/label-models/README.md has the reasoning.

import { clamp, logit, sum } from "../analysis/math/arithmetic.ts";
import { Moments } from "../analysis/math/moments.ts";
import { plurality } from "../analysis/patterns.ts";
import { leaningTo } from "./gold-sample.ts";
import type { BalanceMismatch, Evidence, GoldEvidence } from "./model.ts";
import { lowerBoundsOnShares } from "./structure/balance-bounds.ts";
import { divergence } from "./structure/divergence.ts";
import type { VoteIndex } from "./vote-index.ts";

/** The odds ratio by which a class's share must be off. Bounds from votes rest on assumptions, so they need more. */
const LEAST_ODDS_RATIO = { gold: 1.5, bound: 2, won: 8 };
/** Votes must also show this much more of the corpus than is declared, since a few rows can share one error. */
const LEAST_EXCESS = { bound: 0.05, won: 0.25 };
/** The significance level of a test on gold counts, before Bonferroni's correction for the classes. */
const SIGNIFICANCE = 0.01;
/** In χ²: how much better the votes must fit "the gold is a fair sample" than "the gold was picked by class". */
const LEAST_ADVANTAGE = 4;
/** Testing a class takes a pass over the votes. */
const MOST_CLASSES_TESTED = 10;
/** Gold's floors leave this share of the corpus free, so that no class ends with a share of 0. */
const LEAST_LEFT = 1e-9;

/** The class whose declared share is most clearly wrong, if there is one. */
export function findBalanceMismatch(
  balance: number[],
  evidence: GoldEvidence & Pick<Evidence, "copies">,
): BalanceMismatch | undefined {
  const { votes, copies, goldSample } = evidence;
  const [byCount] = mismatchesByCount(balance, votes);
  if (byCount) return byCount;
  const byVotes = mismatchesByVotes(balance, votes, copies);
  const sample = votes.withoutPicked;
  if (goldSample !== "fair" || sample.goldRows === 0) return byVotes[0];

  const sampled = Array.from(sample.goldByClass, (rows) => rows / sample.goldRows);
  const isBackedByVotes = ({ classIndex, found, declared }: BalanceMismatch): boolean =>
    found > declared && byVotes.some((each) => each.classIndex === classIndex);
  const bySample = significantMismatches("sample", balance, sampled, sample.goldRows)
    .slice(0, MOST_CLASSES_TESTED)
    .find((each) => isBackedByVotes(each) || advantageOfSampledShares(sample, each) > LEAST_ADVANTAGE);
  // Where the gold fits the declared share better than the votes' share, it outweighs the votes.
  const isLikelier = ({ classIndex, found, declared }: BalanceMismatch): boolean =>
    sample.goldRows * (divergence(sampled[classIndex], found) - divergence(sampled[classIndex], declared)) < 1;
  return bySample ?? byVotes.find(isLikelier);
}

/** The classes with too many gold rows, or too few rows left, for their share, however gold was sampled. */
function mismatchesByCount(balance: number[], votes: VoteIndex): BalanceMismatch[] {
  const { rows, gold } = countCorpus(votes);
  const unknown = rows - sum(gold);
  const nearest = balance.map((share, index) => clamp(share, gold[index] / rows, (gold[index] + unknown) / rows));
  return significantMismatches("count", balance, nearest, rows);
}

/** The classes whose shares of `rows` differ from the balance widely and significantly, the most significant first. */
function significantMismatches(
  source: BalanceMismatch["source"],
  balance: number[],
  shares: number[],
  rows: number,
): BalanceMismatch[] {
  const logLikelihoodRatio = ({ found, declared }: BalanceMismatch): number => rows * divergence(found, declared);
  return shares
    .map((found, classIndex) => ({ source, classIndex, found, declared: balance[classIndex] }))
    .filter(({ found, declared }) => Math.abs(logit(found) - logit(declared)) > Math.log(LEAST_ODDS_RATIO.gold))
    .filter((each) => logLikelihoodRatio(each) > Math.log((balance.length - 1) / SIGNIFICANCE))
    .sort((a, b) => logLikelihoodRatio(b) - logLikelihoodRatio(a));
}

/**
 * A class may win many rows only because its LFs are imprecise. So the lower bound on its share must exceed the
 * declared share too: either by far, or by a little where the class also wins far more rows than declared.
 */
function mismatchesByVotes(balance: number[], votes: VoteIndex, copies: number[][]): BalanceMismatch[] {
  const [bound, won] = [lowerBoundsOnShares(votes, copies), sharesWon(votes)];
  return balance
    .flatMap((declared, classIndex): BalanceMismatch[] => {
      const exceeds = (share: number, kind: "bound" | "won"): boolean =>
        share > declared + LEAST_EXCESS[kind] && logit(share) - logit(declared) > Math.log(LEAST_ODDS_RATIO[kind]);
      const isClear =
        exceeds(bound[classIndex], "bound") || (bound[classIndex] > declared && exceeds(won[classIndex], "won"));
      const found = Math.max(bound[classIndex], won[classIndex]);
      return isClear ? [{ source: "votes", classIndex, declared, found }] : [];
    })
    .sort((a, b) => b.found - b.declared - (a.found - a.declared));
}

/** For each class, the share of all rows on which it has most votes. */
function sharesWon({ groups, classCount, rows }: VoteIndex): Float64Array {
  const shares = new Float64Array(classCount);
  for (const { classes, count } of groups) {
    if (classes.length === 0) continue;
    const { winner, isTie } = plurality(classes);
    if (!isTie) shares[winner] += count / rows;
  }
  return shares;
}

/** A declared balance describes the corpus, so rows of `dev` are left out. */
function countCorpus({ groups, classCount }: VoteIndex): { rows: number; gold: Float64Array } {
  const corpus = { rows: 0, gold: new Float64Array(classCount) };
  for (const { count, gold, isInCorpus } of groups) {
    if (isInCorpus) corpus.rows += count;
    if (isInCorpus && gold >= 0) corpus.gold[gold] += count;
  }
  return corpus;
}

/**
 * How much better, in χ², the gold's class shares explain the votes on the other rows than the declared shares do. Gold
 * that was picked by class, such as known positives, has the wrong shares even where the balance is true. But it still
 * shows how LFs vote on each class, so the votes on the other rows reveal their mix of classes.
 */
function advantageOfSampledShares({ groups }: VoteIndex, { classIndex, declared, found }: BalanceMismatch): number {
  const [inside, outside, rest] = [new Moments(), new Moments(), new Moments()];
  for (const group of groups) {
    const part = group.gold < 0 ? rest : group.gold === classIndex ? inside : outside;
    part.add(leaningTo(group, classIndex), group.count);
  }
  if ([inside, outside, rest].some(({ count }) => count === 0)) return 0;
  // The variance of the mean is padded, since a few gold rows may all be alike by chance.
  const noise = ({ variance, count }: Moments): number => (variance + 2 / count) / count;
  const chiSquared = (share: number): number =>
    (share * inside.mean + (1 - share) * outside.mean - rest.mean) ** 2 /
    (share ** 2 * noise(inside) + (1 - share) ** 2 * noise(outside) + noise(rest));
  return chiSquared(declared) - chiSquared(found);
}

/** The nearest balance in which no class has fewer of the corpus's rows than gold gives it. */
export function respectGoldCounts(balance: number[], votes: VoteIndex): number[] {
  const corpus = countCorpus(votes);
  const floors = Array.from(corpus.gold, (rows) => (rows / Math.max(1, corpus.rows)) * (1 - LEAST_LEFT));
  const tightest = [...balance.keys()].sort((a, b) => floors[b] / balance[b] - floors[a] / balance[a]);
  // Classes are raised to their floors one by one, and the others give way in proportion.
  let [room, wanted] = [1, 1];
  for (const index of tightest) {
    if (floors[index] * wanted <= balance[index] * room) break;
    room -= floors[index];
    wanted -= balance[index];
  }
  return balance.map((share, index) => Math.max(floors[index], (share * room) / wanted));
}
