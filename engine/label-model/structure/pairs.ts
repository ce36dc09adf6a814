import type { VoteIndex } from "../vote-index.ts";

/** How two LFs vote together. */
export interface Pair {
  a: number;
  b: number;
  /** Rows on which both vote. */
  both: number;
  /** As many as would be if each picked its rows at random. */
  bothByChance: number;
  /** Rows on which both vote for the same class. */
  agree: number;
  /** The share of `both` that would agree if each picked its classes at random. */
  chance: number;
  /**
   * How far the two go together beyond chance. Where LFs err independently, it is the product of one number for each,
   * its skill. That is exact for two classes; for more, it holds where errors are spread evenly.
   */
  association: number;
  /** Its sampling variance; infinite where the rows can't show it. */
  variance: number;
}

/** Counts pairs of LFs on demand, in time proportional to their votes. It is quickest where `a` repeats. */
export class PairCounter {
  /** For each LF, the groups it votes on, and its class on each. */
  readonly columns: { groups: number[]; classes: number[] }[];
  private readonly counts: Float64Array;
  private readonly classOfSpread: Int16Array;
  /** For each LF, the chance that two of its votes differ. */
  private readonly varieties: number[];
  private spread?: number;

  constructor(readonly votes: VoteIndex) {
    this.columns = votes.lfs.map(() => ({ groups: [], classes: [] }));
    for (const [group, { lfs, classes }] of votes.groups.entries())
      for (let vote = 0; vote < lfs.length; vote++) {
        this.columns[lfs[vote]].groups.push(group);
        this.columns[lfs[vote]].classes.push(classes[vote]);
      }
    this.counts = Float64Array.from(votes.groups, ({ count }) => count);
    this.classOfSpread = new Int16Array(votes.groups.length).fill(-1);
    this.varieties = votes.lfs.map((_, lf) => 1 - (this.isOneClass(lf) ? 1 / votes.classCount : this.chance(lf, lf)));
  }

  count(a: number, b: number): Pair {
    this.spreadOut(a);
    const { groups, classes } = this.columns[b];
    let [both, agree] = [0, 0];
    for (let at = 0; at < groups.length; at++) {
      const other = this.classOfSpread[groups[at]];
      if (other < 0) continue;
      both += this.counts[groups[at]];
      if (other === classes[at]) agree += this.counts[groups[at]];
    }
    const { lfs, rows } = this.votes;
    const bothByChance = (lfs[a].votes * lfs[b].votes) / rows;
    const pair = {
      a,
      b,
      both,
      agree,
      bothByChance,
      chance: this.chance(a, b),
      association: 0,
      variance: Number.POSITIVE_INFINITY,
    };
    if (this.isOneClass(a) && this.isOneClass(b)) this.measureByRows(pair);
    else if (both > 0 && pair.chance > 0) this.measureByClasses(pair);
    return pair;
  }

  isOneClass(lf: number): boolean {
    return this.votes.lfs[lf].stances.size === 1;
  }

  /** The variance of `both` around `bothByChance`, or around itself where that is higher. */
  varianceOfBoth({ a, b, both, bothByChance }: Pair): number {
    const { lfs, rows } = this.votes;
    return 1 + Math.max(both, bothByChance) * (1 - lfs[a].votes / rows) * (1 - lfs[b].votes / rows);
  }

  private spreadOut(lf: number): void {
    if (lf === this.spread) return;
    if (this.spread !== undefined) for (const group of this.columns[this.spread].groups) this.classOfSpread[group] = -1;
    const { groups, classes } = this.columns[lf];
    for (let at = 0; at < groups.length; at++) this.classOfSpread[groups[at]] = classes[at];
    this.spread = lf;
  }

  private chance(a: number, b: number): number {
    const { lfs, stances } = this.votes;
    let products = 0;
    for (const [classIndex, stance] of lfs[a].stances) {
      const same = lfs[b].stances.get(classIndex);
      if (same !== undefined) products += stances[stance].votes * stances[same].votes;
    }
    return products / Math.max(1, lfs[a].votes * lfs[b].votes);
  }

  /** Two one-class LFs always or never agree. What tells is how often they meet. */
  private measureByRows(pair: Pair): void {
    const scale = (pair.chance > 0 ? 1 / (this.votes.classCount - 1) : -1) / pair.bothByChance;
    pair.association = scale * (pair.both - pair.bothByChance);
    pair.variance = scale ** 2 * this.varianceOfBoth(pair);
  }

  private measureByClasses(pair: Pair): void {
    const { a, b, both, agree, chance } = pair;
    const scale = this.varieties[a] * this.varieties[b];
    const rate = (agree + 1) / (both + 2);
    pair.association = (agree / both - chance) / Math.sqrt(scale);
    pair.variance = (rate * (1 - rate)) / both / scale;
  }
}
