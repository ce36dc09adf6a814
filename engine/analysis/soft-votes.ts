import { SoftTags } from "./lists/soft-tags.ts";
import { sum } from "./math/arithmetic.ts";
import { NONE, type VoteColumn, VoteColumnBuilder } from "./votes.ts";

/** How many classes a soft vote names. */
const NAMED_CLASSES = 8;

/**
 * One source's probabilities for each row. A row names its likeliest classes, and the others share evenly what those
 * leave, so that many classes cost no more than a few. A row that was never set abstains.
 */
export class SoftVotes {
  /** How many classes each row names. */
  readonly width: number;
  /** Row r's classes start at r × `width`, the likeliest first. */
  readonly classes: Int16Array;
  readonly shares: Float32Array;

  constructor(
    readonly length: number,
    readonly classCount: number,
  ) {
    this.width = Math.min(NAMED_CLASSES, classCount);
    this.classes = new Int16Array(length * this.width).fill(NONE);
    this.shares = new Float32Array(length * this.width);
  }

  /** Puts the rows of several, which have the same classes, one after another. */
  static join(parts: SoftVotes[]): SoftVotes {
    const all = new SoftVotes(sum(parts.map(({ length }) => length)), parts[0].classCount);
    let start = 0;
    for (const { classes, shares } of parts) {
      all.classes.set(classes, start);
      all.shares.set(shares, start);
      start += classes.length;
    }
    return all;
  }

  /** The votes on these rows, which are numbered by their place in the list. */
  pick(rows: number[]): SoftVotes {
    const { classes, shares, width } = this;
    const picked = new SoftVotes(rows.length, this.classCount);
    for (const [at, row] of rows.entries()) {
      picked.classes.set(classes.subarray(row * width, (row + 1) * width), at * width);
      picked.shares.set(shares.subarray(row * width, (row + 1) * width), at * width);
    }
    return picked;
  }

  set(row: number, probabilities: Float64Array): void {
    const { classes, shares, width } = this;
    const [first, last] = [row * width, (row + 1) * width - 1];
    shares.fill(-1, first, last + 1);
    for (let classIndex = 0; classIndex < probabilities.length; classIndex++) {
      const share = Math.fround(probabilities[classIndex]);
      if (share <= shares[last]) continue;
      let at = last;
      for (; at > first && shares[at - 1] < share; at--) {
        shares[at] = shares[at - 1];
        classes[at] = classes[at - 1];
      }
      shares[at] = share;
      classes[at] = classIndex;
    }
  }

  /** The row's likeliest class, or `NONE`. */
  voteOn(row: number): number {
    return this.classes[row * this.width] ?? NONE;
  }

  shareOf(row: number, classIndex: number): number {
    const { classes, shares, width } = this;
    for (let at = row * width; at < (row + 1) * width; at++) if (classes[at] === classIndex) return shares[at];
    return this.shareOfUnnamed(row);
  }

  /** The probability of each class that the row doesn't name. Where it abstains, that is every class. */
  shareOfUnnamed(row: number): number {
    const { shares, width, classCount } = this;
    if (this.voteOn(row) === NONE) return 1 / classCount;
    if (width === classCount) return 0;
    let left = 1;
    for (let at = row * width; at < (row + 1) * width; at++) left -= shares[at];
    return Math.max(0, left) / (classCount - width);
  }

  toColumn(): VoteColumn {
    const votes = new VoteColumnBuilder();
    for (let row = 0; row < this.length; row++) votes.add(row, this.voteOn(row));
    return votes.build();
  }
}

/** A source's soft votes, on classes or on tags. */
export type SoftColumn = SoftVotes | SoftTags;

/** Puts the rows of several columns of one source one after another. */
export function joinSoftColumns(parts: SoftColumn[]): SoftColumn {
  return parts[0] instanceof SoftTags ? SoftTags.join(parts as SoftTags[]) : SoftVotes.join(parts as SoftVotes[]);
}
