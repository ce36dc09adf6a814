/**
 * A small number for each row, such as whether the row is like a phrase. Tests that need more than the row itself are
 * worked out beforehand, and a scan only looks up their marks.
 */
export class RowMarks {
  constructor(
    /** The same for the same marks. */
    readonly key: string,
    /** Missing until they have been worked out. */
    public marks?: Uint8Array,
  ) {}

  /** A condition's fingerprint hashes it as JSON, where this key stands for all the marks. */
  toJSON(): string {
    return this.key;
  }
}
