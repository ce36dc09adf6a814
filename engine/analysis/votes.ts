/** One LF's votes: the rows it votes on, ascending, and the class of each. Abstentions take no room. */
export interface VoteColumn {
  rows: Uint32Array;
  classes: Int16Array;
}

/** In place of a class index: an abstention, or no gold. */
export const NONE = -1;

export const NO_VOTES: VoteColumn = { rows: new Uint32Array(), classes: new Int16Array() };

export class VoteColumnBuilder {
  private readonly rows: number[] = [];
  private readonly classes: number[] = [];

  /** Rows must come in ascending order. A negative class abstains. */
  add(row: number, classIndex: number): void {
    if (classIndex < 0) return;
    this.rows.push(row);
    this.classes.push(classIndex);
  }

  build(): VoteColumn {
    return { rows: Uint32Array.from(this.rows), classes: Int16Array.from(this.classes) };
  }
}
