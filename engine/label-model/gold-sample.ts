import { sum, toShares } from "../analysis/arithmetic.ts";
import { classCounter, hasConflict, plurality } from "../analysis/patterns.ts";
import type { RowGroup } from "./model.ts";
import type { VoteIndex } from "./vote-index.ts";

/**
 * How the gold rows stand to the others:
 * - `fair`: they could have been drawn at random;
 * - `by-votes`: they were picked for their votes, such as one LF's rows, or conflicts;
 * - `skewed`: they have other votes for no such reason, as when equal numbers of each class were picked;
 * - `one-sided`: they are known cases of one class;
 * - `corrections`: they are rows that the votes got wrong.
 */
export type GoldSample = "fair" | "by-votes" | "skewed" | "one-sided" | "corrections";

/** Whether they would teach that all rows are like them. */
export function misleads(sample: GoldSample): boolean {
  return sample === "one-sided" || sample === "corrections";
}

const FEWEST = { gold: 5, others: 20 };
/** In standard errors. Gold of one class alone is suspect already, and tells little if it is fair. */
const BAR = { skewed: 3.7, oneSided: 1, corrections: 2.5, overturned: 1.5, forOneLf: 2.2, eachClass: 1.5 };
/** In standard deviations of a row: a difference that much gold can show, but that does no harm. */
const HARMLESS = 0.2;
/** Nobody corrects more of a corpus than this by hand. */
const MOST_CORRECTED = 0.3;
const MOST_UPHELD = 0.1;
const NEARLY_ALL = 0.95;
const FLUKE = 0.001;
const CLASSES_COMPARED = 10;

/** "picked" where they look like the rows that the queue asks for. */
export function judgeGold(votes: VoteIndex): GoldSample | "picked" {
  const { groups, goldRows, rows, votesFor } = votes;
  if (goldRows < FEWEST.gold || rows - goldRows < FEWEST.others) return "fair";
  const gold = groups.filter((group) => group.gold >= 0);
  if (areCorrections(votes, gold)) return "corrections";

  const lfsOnGold = new Set(gold.slice(0, 3).flatMap(({ lfs }) => lfs));
  const narrow = [...lfsOnGold].filter((lf) => 2 * votes.lfs[lf].votes < rows);
  if (narrow.some((lf) => explainsGold(votes, gold, ({ lfs }) => lfs.includes(lf), votes.lfs[lf].votes)))
    return "by-votes";

  const [{ gold: first }] = gold;
  if (gold.every((group) => group.gold === first)) {
    if (excessOnGold(votes, (group) => leaningTo(group, first)) > BAR.oneSided) return "one-sided";
  }
  const marks = [({ classes }: RowGroup) => classes.length > 0, hasConflict];
  const rowsWith = (mark: (group: RowGroup) => boolean): number => sum(groups.filter(mark).map(({ count }) => count));
  const favoured = favouredLfs(votes, gold);
  const isFavoured = ({ lfs }: RowGroup): boolean => lfs.some((lf) => favoured.has(lf));
  if ([...marks, isFavoured].some((mark) => explainsGold(votes, gold, mark, rowsWith(mark)))) return "by-votes";
  const common = [...votesFor.keys()].sort((a, b) => votesFor[b] - votesFor[a]).slice(0, CLASSES_COMPARED);
  const traits = [
    ...common.map((classIndex) => (group: RowGroup) => shareFor(group, classIndex)),
    ...marks.map((mark) => (group: RowGroup) => Number(mark(group))),
  ];
  const odd = traits.filter((trait) => Math.abs(excessOnGold(votes, trait)) > BAR.skewed);
  if (odd.length === 0) return "fair";
  return odd.some((trait) => noMixExplains(votes, gold, trait)) ? "picked" : "skewed";
}

/** Whether the gold rows of every class are on one side of the corpus. Picking by class can't do that. */
function noMixExplains({ groups, rows }: VoteIndex, gold: RowGroup[], trait: (group: RowGroup) => number): boolean {
  const mean = sum(groups.map((group) => group.count * trait(group))) / rows;
  const variance = sum(groups.map((group) => group.count * (trait(group) - mean) ** 2)) / rows;
  const byClass = new Map<number, { rows: number; excess: number }>();
  for (const group of gold) {
    const { rows: seen, excess } = byClass.get(group.gold) ?? { rows: 0, excess: 0 };
    byClass.set(group.gold, { rows: seen + group.count, excess: excess + group.count * (trait(group) - mean) });
  }
  const scores = [...byClass.values()]
    .filter((each) => each.rows >= FEWEST.gold)
    .map((each) => each.excess / Math.sqrt(variance * each.rows));
  return scores.length > 1 && [1, -1].some((side) => scores.every((score) => side * score > BAR.eachClass));
}

/** The LFs whose rows have more than their share of the gold. */
function favouredLfs({ lfs: tallies, rows, goldRows }: VoteIndex, gold: RowGroup[]): Set<number> {
  const onGold = new Float64Array(tallies.length);
  for (const { lfs, count } of gold) for (const lf of lfs) onGold[lf] += count;
  return new Set(
    [...tallies.keys()].filter((lf) => onGold[lf] >= Math.max(FEWEST.gold, (tallies[lf].votes * goldRows) / rows)),
  );
}

/** Whether nearly all gold rows have a mark that so many random rows would not. */
function explainsGold(
  { rows, goldRows }: VoteIndex,
  gold: RowGroup[],
  mark: (group: RowGroup) => boolean,
  rowsWithMark: number,
): boolean {
  const marked = sum(gold.filter(mark).map(({ count }) => count));
  return marked >= NEARLY_ALL * goldRows && (rowsWithMark / rows / (marked / goldRows)) ** marked < FLUKE;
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

/** How much higher a trait's mean is on gold rows than on the others, in standard errors; 0 where that is harmless. */
function excessOnGold({ groups, rows, goldRows }: VoteIndex, trait: (group: RowGroup) => number): number {
  let [total, squares, onGold] = [0, 0, 0];
  for (const group of groups) {
    const value = trait(group);
    total += group.count * value;
    squares += group.count * value ** 2;
    if (group.gold >= 0) onGold += group.count * value;
  }
  const variance = squares / rows - (total / rows) ** 2;
  const gap = onGold / goldRows - (total - onGold) / (rows - goldRows);
  // The last term keeps one gold row with a rare trait from counting as much.
  const error = Math.sqrt(variance / goldRows + variance / (rows - goldRows) + goldRows ** -2);
  return gap ** 2 > HARMLESS ** 2 * variance ? gap / error : 0;
}

/** Whether these gold rows seem to have been labelled because the votes got them wrong. */
export function areCorrections(votes: VoteIndex, gold: RowGroup[]): boolean {
  const rows = sum(gold.map(({ count }) => count));
  return rows >= FEWEST.gold && rows < MOST_CORRECTED * votes.rows && (foilMostLfs(gold) || overturnVotes(votes, gold));
}

/**
 * Whether nearly all go against the class with most votes, which random votes would not, and no one LF is to blame.
 * This also finds corrections that all go one way, on which no LF can do worse than chance.
 */
function overturnVotes({ votesFor }: VoteIndex, gold: RowGroup[]): boolean {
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
    else
      for (const [vote, lf] of lfs.entries())
        if (classes[vote] === winner) blamed.set(lf, (blamed.get(lf) ?? 0) + count);
  }
  return (
    rows >= FEWEST.gold &&
    upheld <= MOST_UPHELD * rows &&
    byChance - upheld > BAR.overturned * Math.sqrt(byChance * (1 - byChance / rows)) &&
    [...blamed.values()].every((wrong) => wrong < NEARLY_ALL * (rows - upheld))
  );
}

/** Whether the votes do clearly worse on them than chance would, and no one LF is to blame. */
function foilMostLfs(gold: RowGroup[]): boolean {
  const covered = gold.filter(({ lfs }) => lfs.length > 0);
  const rows = sum(covered.map(({ count }) => count));
  const rowsOf = new Map<number, number>();
  for (const group of covered) rowsOf.set(group.gold, (rowsOf.get(group.gold) ?? 0) + group.count);
  const leads = new Map<number, number>();
  let [right, chance] = [0, 0];
  for (const { lfs, classes, count, gold: truth } of covered)
    for (const [vote, lf] of lfs.entries()) {
      const [isRight, byChance] = [Number(classes[vote] === truth), (rowsOf.get(classes[vote]) ?? 0) / rows];
      right += (count * isRight) / lfs.length;
      chance += (count * byChance) / lfs.length;
      leads.set(lf, (leads.get(lf) ?? 0) + count * (isRight - byChance));
    }
  const behind = [...leads.values()].filter((lead) => lead < 0).length;
  return (
    behind >= Math.max(2, 0.75 * leads.size) &&
    chance - right > BAR.corrections * Math.sqrt(chance * (1 - chance / rows))
  );
}

/**
 * For each LF, whether its gold rows are a fair sample of its own rows, going by how far the other LFs back it there.
 * That can be so where gold was picked by votes, although as a whole it is not.
 */
export function fairForEach({ groups, lfs: tallies, classCount }: VoteIndex, sample: GoldSample): boolean[] {
  if (sample !== "by-votes") return tallies.map(() => sample === "fair");
  const sums = tallies.map(() => ({ total: 0, squares: 0, onGold: 0, goldVotes: 0 }));
  const countVotes = classCounter(classCount);
  for (const { lfs, classes, count, gold } of groups) {
    const votesFor = countVotes(classes);
    for (const [vote, lf] of lfs.entries()) {
      const backing = (2 * votesFor[classes[vote]] - 1 - lfs.length) / Math.max(1, lfs.length - 1);
      sums[lf].total += count * backing;
      sums[lf].squares += count * backing ** 2;
      if (gold < 0) continue;
      sums[lf].onGold += count * backing;
      sums[lf].goldVotes += count;
    }
  }
  return sums.map(({ total, squares, onGold, goldVotes }, lf) => {
    const mean = total / tallies[lf].votes;
    return (
      goldVotes === 0 ||
      (onGold - goldVotes * mean) ** 2 <=
        BAR.forOneLf ** 2 * goldVotes * (squares / tallies[lf].votes - mean ** 2) + 1e-9
    );
  });
}
