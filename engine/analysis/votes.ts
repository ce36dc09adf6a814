/** One LF's votes: the rows it votes on, ascending, and the class of each. Abstentions take no room. */
export interface VoteColumn {
  rows: Uint32Array;
  /** A vote that is no single class has a number from its task, which may need the wider array. */
  classes: Int16Array | Int32Array;
}

/** Stands in place of a class index for an abstention, or for a row without gold. */
export const NONE = -1;

export const NO_VOTES: VoteColumn = { rows: new Uint32Array(), classes: new Int16Array() };

export class VoteColumnBuilder {
  private rows = new Uint32Array(16);
  private classes = new Int32Array(16);
  private highest = 0;
  private length = 0;

  /** Rows must come in ascending order. A negative class abstains. */
  add(row: number, classIndex: number): void {
    if (classIndex < 0) return;
    if (this.length === this.rows.length) this.grow();
    this.rows[this.length] = row;
    this.classes[this.length++] = classIndex;
    if (classIndex > this.highest) this.highest = classIndex;
  }

  build(): VoteColumn {
    const Kind = this.highest < 2 ** 15 ? Int16Array : Int32Array;
    return { rows: this.rows.slice(0, this.length), classes: new Kind(this.classes.subarray(0, this.length)) };
  }

  private grow(): void {
    const { rows, classes, length } = this;
    [this.rows, this.classes] = [new Uint32Array(2 * length), new Int32Array(2 * length)];
    this.rows.set(rows);
    this.classes.set(classes);
  }
}

/** The column with each vote replaced. `NONE` leaves a vote out. */
export function mapVotes({ rows, classes }: VoteColumn, replace: (vote: number) => number): VoteColumn {
  const votes = new VoteColumnBuilder();
  for (let at = 0; at < rows.length; at++) votes.add(rows[at], replace(classes[at]));
  return votes.build();
}
