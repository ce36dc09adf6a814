import { clamp, sum } from "../analysis/arithmetic.ts";
import type { RowGroup } from "./model.ts";

/** One LF's votes for one class. An LF can be good for one class and poor for another. */
export interface Stance {
  lf: number;
  classIndex: number;
  votes: number;
}

export interface LfTally {
  /** By class, the index of each of its stances. */
  stances: Map<number, number>;
  votes: number;
}

/** Passes over the votes are held to about this many steps in all, so that a fit keeps up with typing. */
const WORK = 2e7;
const FEWEST_ROUNDS = 6;
/** A project is a panel where LFs that pick among all classes cast this share of its votes. */
const PANEL = { share: 0.75, lfs: 3 };

/** Groups of rows, with the counts that every model starts from. */
export class VoteIndex {
  readonly lfs: LfTally[];
  readonly stances: Stance[] = [];
  /** For each group, the stance of each of its votes. */
  readonly stancesIn: number[][];
  readonly rows: number;
  readonly goldRows: number;
  readonly votesFor: Float64Array;
  readonly votedClasses: number;
  /** The votes that one pass over the groups visits. */
  readonly size: number;
  private sampled?: VoteIndex;

  constructor(
    readonly groups: RowGroup[],
    lfCount: number,
    readonly classCount: number,
  ) {
    this.lfs = Array.from({ length: lfCount }, () => ({ stances: new Map(), votes: 0 }));
    this.votesFor = new Float64Array(classCount);
    this.stancesIn = groups.map(({ lfs, classes, count }) => lfs.map((lf, at) => this.tally(lf, classes[at], count)));
    this.rows = sum(groups.map(({ count }) => count));
    this.goldRows = sum(groups.map(({ count, gold }) => (gold >= 0 ? count : 0)));
    this.votedClasses = this.votesFor.filter(Boolean).length;
    this.size = sum(groups.map(({ lfs }) => lfs.length));
  }

  /** The same votes, with the groups that have gold changed. */
  withGold(change: (group: RowGroup) => Partial<RowGroup> | false): VoteIndex {
    const groups = this.groups.map((group) => {
      const changed = group.gold >= 0 && change(group);
      return changed ? { ...group, ...changed } : group;
    });
    return groups.every((group, at) => group === this.groups[at])
      ? this
      : new VoteIndex(groups, this.lfs.length, this.classCount);
  }

  /** With only the gold that may be a sample, among the rows that it may be a sample of. */
  get sample(): VoteIndex {
    if (!this.groups.some(({ isPicked, isInTest }) => isPicked || isInTest)) return this;
    this.sampled ??= new VoteIndex(
      this.groups
        .filter(({ isInTest }) => !isInTest)
        .map((group) => (group.isPicked ? { ...group, gold: -1, isPicked: false } : group)),
      this.lfs.length,
      this.classCount,
    );
    return this.sampled;
  }

  get goldByClass(): Float64Array {
    const rows = new Float64Array(this.classCount);
    for (const { gold, count } of this.groups) if (gold >= 0) rows[gold] += count;
    return rows;
  }

  stanceOf(lf: number, classIndex: number): number {
    return this.lfs[lf].stances.get(classIndex) as number;
  }

  /** Whether the LF picks among all classes, as a crowd worker does, as far as its number of votes can show. */
  picksAmongAll(lf: number, classesPicked = this.lfs[lf].stances.size): boolean {
    return classesPicked > (2 / 3) * Math.min(Math.max(2, this.votedClasses), Math.sqrt(this.lfs[lf].votes));
  }

  /** Whether most votes come from LFs that pick among all classes. */
  get isMostlyPicked(): boolean {
    return (
      sum(this.lfs.map(({ votes }, lf) => (this.picksAmongAll(lf) ? votes : 0))) >= PANEL.share * sum(this.votesFor)
    );
  }

  /** Crowd workers, models and LLMs make a panel; keyword rules don't. */
  get isPanel(): boolean {
    return (
      this.isMostlyPicked &&
      this.lfs.filter(({ stances }, lf) => stances.size > 1 && this.picksAmongAll(lf)).length >= PANEL.lfs
    );
  }

  /** How many rounds an iterative fit may take, where each costs `stepsPerVote`. */
  rounds(most: number, stepsPerVote = 1): number {
    return clamp(Math.floor(WORK / (this.size * stepsPerVote)), FEWEST_ROUNDS, most);
  }

  private tally(lf: number, classIndex: number, count: number): number {
    const tally = this.lfs[lf];
    let stance = tally.stances.get(classIndex);
    if (stance === undefined) {
      stance = this.stances.push({ lf, classIndex, votes: 0 }) - 1;
      tally.stances.set(classIndex, stance);
    }
    this.stances[stance].votes += count;
    tally.votes += count;
    this.votesFor[classIndex] += count;
    return stance;
  }
}
