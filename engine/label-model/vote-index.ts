import { clamp, sum } from "../analysis/math/arithmetic.ts";
import type { Pattern } from "../analysis/patterns.ts";

/** Rows with the same votes and the same gold. */
export interface RowGroup extends Pattern {
  /** The gold class, or -1. */
  gold: number;
  /** Whether the rows were labelled because of their votes. Such gold can correct a model, but is biased. */
  isPicked: boolean;
  /** False for rows of `dev`. */
  isInCorpus: boolean;
  /** Whether the rows are in the test set too. Their votes count, but they don't help to judge how gold was sampled. */
  isInTest: boolean;
  /** Whether the rows have gold that is hidden from models, because they are in the test set too. */
  hasHiddenGold: boolean;
}

/** One LF's votes for one class. Models weigh these separately, since an LF can be good for one class only. */
interface LfClass {
  lf: number;
  classIndex: number;
  votes: number;
}

interface LfVotes {
  /** For each class that the LF votes for, an index into `VoteIndex.lfClasses`. */
  lfClasses: Map<number, number>;
  votes: number;
}

/** An iterative fit is held to about this many steps in all, so that it keeps up with typing. */
const WORK = 2e7;
const FEWEST_ROUNDS = 6;
/** Votes are like a crowd's where at least `lfs` multiclass LFs cast at least `share` of them. */
const CROWD_LIKE = { share: 0.75, lfs: 3 };

export function rowsIn(groups: RowGroup[]): number {
  return sum(groups.map(({ count }) => count));
}

/** The vote matrix as groups of equal rows, with the counts that every label model starts from. */
export class VoteIndex {
  readonly lfs: LfVotes[];
  readonly lfClasses: LfClass[] = [];
  /** For each vote of each group, an index into `lfClasses`. */
  readonly lfClassesIn: number[][];
  readonly rows: number;
  readonly goldRows: number;
  /** How many votes each class gets. */
  readonly votesFor: Float64Array;
  /** How many classes get any vote. */
  readonly votedClasses: number;
  /** How many votes one pass over the groups visits. */
  readonly size: number;
  private cachedWithoutPicked?: VoteIndex;

  constructor(
    readonly groups: RowGroup[],
    lfCount: number,
    readonly classCount: number,
  ) {
    this.lfs = Array.from({ length: lfCount }, () => ({ lfClasses: new Map(), votes: 0 }));
    this.votesFor = new Float64Array(classCount);
    this.lfClassesIn = groups.map(({ lfs, classes, count }) => lfs.map((lf, at) => this.tally(lf, classes[at], count)));
    this.rows = rowsIn(groups);
    this.goldRows = rowsIn(groups.filter(({ gold }) => gold >= 0));
    this.votedClasses = this.votesFor.filter(Boolean).length;
    this.size = sum(groups.map(({ lfs }) => lfs.length));
  }

  /** The same votes, with `change` applied to each group that has gold. It returns false to leave a group as it is. */
  withGold(change: (group: RowGroup) => Partial<RowGroup> | false): VoteIndex {
    const groups = this.groups.map((group) => {
      const changed = group.gold >= 0 && change(group);
      return changed ? { ...group, ...changed } : group;
    });
    return groups.every((group, at) => group === this.groups[at])
      ? this
      : new VoteIndex(groups, this.lfs.length, this.classCount);
  }

  /** The votes without picked gold and without the test set's rows. The gold that is left may be a random sample. */
  get withoutPicked(): VoteIndex {
    if (!this.groups.some(({ isPicked, isInTest }) => isPicked || isInTest)) return this;
    this.cachedWithoutPicked ??= new VoteIndex(
      this.groups
        .filter(({ isInTest }) => !isInTest)
        .map((group) => (group.isPicked ? { ...group, gold: -1, isPicked: false } : group)),
      this.lfs.length,
      this.classCount,
    );
    return this.cachedWithoutPicked;
  }

  get goldByClass(): Float64Array {
    const rows = new Float64Array(this.classCount);
    for (const { gold, count } of this.groups) if (gold >= 0) rows[gold] += count;
    return rows;
  }

  lfClassOf(lf: number, classIndex: number): number {
    return this.lfs[lf].lfClasses.get(classIndex) as number;
  }

  /** Whether the LF votes for most classes, as a crowd worker does. An LF with few votes needs to show fewer. */
  isMulticlass(lf: number, classesPicked = this.lfs[lf].lfClasses.size): boolean {
    return classesPicked > (2 / 3) * Math.min(Math.max(2, this.votedClasses), Math.sqrt(this.lfs[lf].votes));
  }

  get isMostlyMulticlass(): boolean {
    return (
      sum(this.lfs.map(({ votes }, lf) => (this.isMulticlass(lf) ? votes : 0))) >= CROWD_LIKE.share * sum(this.votesFor)
    );
  }

  /** True for crowd workers, models and LLMs, and false for keyword rules, which each vote for one class. */
  get isCrowdLike(): boolean {
    return (
      this.isMostlyMulticlass &&
      this.lfs.filter(({ lfClasses }, lf) => lfClasses.size > 1 && this.isMulticlass(lf)).length >= CROWD_LIKE.lfs
    );
  }

  /** How many rounds an iterative fit can afford, where a round costs `stepsPerVote` for each vote. */
  rounds(most: number, stepsPerVote = 1): number {
    return clamp(Math.floor(WORK / (this.size * stepsPerVote)), FEWEST_ROUNDS, most);
  }

  private tally(lf: number, classIndex: number, count: number): number {
    const tally = this.lfs[lf];
    let lfClass = tally.lfClasses.get(classIndex);
    if (lfClass === undefined) {
      lfClass = this.lfClasses.push({ lf, classIndex, votes: 0 }) - 1;
      tally.lfClasses.set(classIndex, lfClass);
    }
    this.lfClasses[lfClass].votes += count;
    tally.votes += count;
    this.votesFor[classIndex] += count;
    return lfClass;
  }
}
