// Groups rows by their votes, by partition refinement.
import { type VoteColumn, VoteColumnBuilder } from "./votes.ts";

/** Sets of rows with the same votes, numbered in the order of their first rows. */
interface Partition {
  ofRow: Uint32Array;
  firstRows: number[];
  sizes: number[];
}

/**
 * Splits sets of rows further by their votes, in time proportional to the rows plus the votes. `ofRow` gives each row's
 * starting set, a number below `setCount`, and is overwritten.
 */
export function splitByVotes(columns: VoteColumn[], ofRow: Uint32Array, setCount: number): Partition {
  const splitter = new Splitter(ofRow, setCount);
  for (const column of columns) splitter.split(column);
  const numberOf = new Int32Array(splitter.setCount).fill(-1);
  const [firstRows, sizes]: number[][] = [[], []];
  for (let row = 0; row < ofRow.length; row++) {
    let set = numberOf[ofRow[row]];
    if (set < 0) {
      set = numberOf[ofRow[row]] = firstRows.push(row) - 1;
      sizes.push(0);
    }
    sizes[set]++;
    ofRow[row] = set;
  }
  return { ofRow, firstRows, sizes };
}

/** Rewrites one of the columns that made the partition, so that it lists sets in place of rows. */
export function votesOnSets({ rows, classes }: VoteColumn, { ofRow, firstRows }: Partition): VoteColumn {
  const builder = new VoteColumnBuilder();
  const last = firstRows[firstRows.length - 1];
  for (let vote = 0; vote < rows.length && rows[vote] <= last; vote++) {
    const set = ofRow[rows[vote]];
    if (firstRows[set] === rows[vote]) builder.add(set, classes[vote]);
  }
  return builder.build();
}

/** Each LF moves the rows that it votes on from their set to a new one for that vote. */
class Splitter {
  /** For each set, the first set that the current LF split off it. A value below `firstNew` is from an earlier LF. */
  private childOf = new Uint32Array();
  /** For each set, the vote of the rows that moved to its child. */
  private classOf = new Int32Array();

  constructor(
    private readonly ofRow: Uint32Array,
    public setCount: number,
  ) {}

  split({ rows, classes }: VoteColumn): void {
    const firstNew = this.setCount;
    const { ofRow } = this;
    // Further children are needed only where the LF votes for several classes within one set.
    const otherChildren = new Map<number, number>();
    this.makeRoom();
    for (let vote = 0; vote < rows.length; vote++) {
      const parent = ofRow[rows[vote]];
      let child = this.childOf[parent];
      if (child < firstNew) {
        child = this.childOf[parent] = this.setCount++;
        this.classOf[parent] = classes[vote];
      } else if (this.classOf[parent] !== classes[vote]) {
        const key = classes[vote] * firstNew + parent;
        child = otherChildren.get(key) ?? this.setCount;
        if (child === this.setCount) otherChildren.set(key, this.setCount++);
      }
      ofRow[rows[vote]] = child;
    }
  }

  /** Grows the arrays without copying them, since what earlier LFs wrote there is never read again. */
  private makeRoom(): void {
    if (this.childOf.length >= this.setCount) return;
    this.childOf = new Uint32Array(2 * this.setCount);
    this.classOf = new Int32Array(2 * this.setCount);
  }
}
