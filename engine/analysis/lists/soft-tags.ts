import { clamp, logit, sum } from "../math/arithmetic.ts";
import { type VoteColumn, VoteColumnBuilder } from "../votes.ts";
import type { Lists } from "./lists.ts";

/** Log-odds are kept as bytes, in steps of this size, so that a million rows of a hundred tags fit in memory. */
const STEP = 0.08;
const [UNKNOWN, LARGEST] = [-128, 127];
/** The source votes for a tag above this probability. It is under one half, as the thresholds that are best for F1 are. */
const VOTES_ABOVE = logit(0.35);

/** One source's log-odds of each tag on each row. Those that were never set are NaN: the source doesn't know. */
export class SoftTags {
  private readonly steps: Int8Array;

  constructor(
    readonly length: number,
    readonly tagCount: number,
    private readonly lists: Lists,
  ) {
    this.steps = new Int8Array(length * tagCount).fill(UNKNOWN);
  }

  /** Puts the rows of several, which have the same tags, one after another. */
  static join(parts: SoftTags[]): SoftTags {
    const all = new SoftTags(sum(parts.map(({ length }) => length)), parts[0].tagCount, parts[0].lists);
    let start = 0;
    for (const { steps } of parts) {
      all.steps.set(steps, start);
      start += steps.length;
    }
    return all;
  }

  /** The votes on these rows, which are numbered by their place in the list. */
  pick(rows: number[]): SoftTags {
    const { steps, tagCount } = this;
    const picked = new SoftTags(rows.length, tagCount, this.lists);
    for (const [at, row] of rows.entries())
      picked.steps.set(steps.subarray(row * tagCount, (row + 1) * tagCount), at * tagCount);
    return picked;
  }

  set(row: number, tag: number, logOdds: number): void {
    this.steps[row * this.tagCount + tag] = clamp(Math.round(logOdds / STEP), -LARGEST, LARGEST);
  }

  logOdds(row: number, tag: number): number {
    const steps = this.steps[row * this.tagCount + tag];
    return steps === UNKNOWN ? Number.NaN : steps * STEP;
  }

  /** The tags that the source votes for, ascending. */
  tagsOn(row: number): number[] {
    const tags: number[] = [];
    for (let tag = 0; tag < this.tagCount; tag++) if (this.logOdds(row, tag) > VOTES_ABOVE) tags.push(tag);
    return tags;
  }

  toColumn(): VoteColumn {
    const votes = new VoteColumnBuilder();
    for (let row = 0; row < this.length; row++) {
      const tags = this.tagsOn(row);
      if (tags.length > 0) votes.add(row, this.lists.numberOf(tags));
    }
    return votes.build();
  }
}
