// Measures how two LFs vote together.
import type { VoteIndex } from "../vote-index.ts";

export interface LfPair {
  a: number;
  b: number;
  /** How many rows both vote on. */
  both: number;
  /** How many they would share if each picked its rows at random. */
  bothByChance: number;
  /** How many rows both vote on for the same class. */
  agree: number;
  /** The share of `both` that would agree if each picked its classes at random. */
  chance: number;
  /**
   * How far the two go together beyond chance, like a correlation. Where LFs err independently, it is the product of
   * their reliabilities. That is exact for two classes, and holds for more where errors are spread evenly.
   */
  association: number;
  /** The sampling variance of the association. It is infinite where the rows can't show an association. */
  variance: number;
}

const PROBES = 24;

/** Counts pairs of LFs on demand, in time proportional to their votes. It is quickest while `a` stays the same. */
export class PairCounter {
  /** For each LF, the groups it votes on, and its class on each. */
  readonly columns: { groups: number[]; classes: number[] }[];
  private readonly counts: Float64Array;
  /** The votes of the LF `denseLf` on every group, or -1. */
  private readonly denseVotes: Int16Array;
  /** Each LF's Gini impurity: the chance that two of its votes differ. */
  private readonly impurities: number[];
  private denseLf?: number;

  constructor(readonly votes: VoteIndex) {
    this.columns = votes.lfs.map(() => ({ groups: [], classes: [] }));
    for (const [group, { lfs, classes }] of votes.groups.entries())
      for (let vote = 0; vote < lfs.length; vote++) {
        this.columns[lfs[vote]].groups.push(group);
        this.columns[lfs[vote]].classes.push(classes[vote]);
      }
    this.counts = Float64Array.from(votes.groups, ({ count }) => count);
    this.denseVotes = new Int16Array(votes.groups.length).fill(-1);
    this.impurities = votes.lfs.map((_, lf) => 1 - (this.isOneClass(lf) ? 1 / votes.classCount : this.chance(lf, lf)));
  }

  count(a: number, b: number): LfPair {
    this.makeDense(a);
    const { groups, classes } = this.columns[b];
    let [both, agree] = [0, 0];
    for (let at = 0; at < groups.length; at++) {
      const other = this.denseVotes[groups[at]];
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

  /** A small sample of the LF's votes, evenly spaced over its rows, as indexes into its column. */
  probe(lf: number): number[] {
    const { groups } = this.columns[lf];
    const total = this.votes.lfs[lf].votes;
    const places: number[] = [];
    let passed = 0;
    for (let at = 0; at < groups.length; at++) {
      passed += this.counts[groups[at]];
      while (((places.length + 0.5) * total) / PROBES < passed) places.push(at);
    }
    return places;
  }

  isOneClass(lf: number): boolean {
    return this.votes.lfs[lf].lfClasses.size === 1;
  }

  /** The variance of `both` around `bothByChance`, or around itself where that is higher. */
  varianceOfBoth({ a, b, both, bothByChance }: LfPair): number {
    const { lfs, rows } = this.votes;
    return 1 + Math.max(both, bothByChance) * (1 - lfs[a].votes / rows) * (1 - lfs[b].votes / rows);
  }

  private makeDense(lf: number): void {
    if (lf === this.denseLf) return;
    if (this.denseLf !== undefined) for (const group of this.columns[this.denseLf].groups) this.denseVotes[group] = -1;
    const { groups, classes } = this.columns[lf];
    for (let at = 0; at < groups.length; at++) this.denseVotes[groups[at]] = classes[at];
    this.denseLf = lf;
  }

  private chance(a: number, b: number): number {
    const { lfs, lfClasses } = this.votes;
    let products = 0;
    for (const [classIndex, lfClass] of lfs[a].lfClasses) {
      const same = lfs[b].lfClasses.get(classIndex);
      if (same !== undefined) products += lfClasses[lfClass].votes * lfClasses[same].votes;
    }
    return products / Math.max(1, lfs[a].votes * lfs[b].votes);
  }

  /** Two one-class LFs agree always or never, so their association comes from how often they meet. */
  private measureByRows(pair: LfPair): void {
    const scale = (pair.chance > 0 ? 1 / (this.votes.classCount - 1) : -1) / pair.bothByChance;
    pair.association = scale * (pair.both - pair.bothByChance);
    pair.variance = scale ** 2 * this.varianceOfBoth(pair);
  }

  private measureByClasses(pair: LfPair): void {
    const { a, b, both, agree, chance } = pair;
    const scale = this.impurities[a] * this.impurities[b];
    const rate = (agree + 1) / (both + 2);
    pair.association = (agree / both - chance) / Math.sqrt(scale);
    pair.variance = (rate * (1 - rate)) / both / scale;
  }
}
