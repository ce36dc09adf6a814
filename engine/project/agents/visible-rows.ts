import type { Row } from "../../core/row.ts";
import { type PackedRows, pack } from "../../data/store/packed.ts";
import { type Part, RowStore } from "../../data/store/row-store.ts";

/** A store's rows without the withheld ones. It copies none, since the corpus may be on disk. */
export class VisibleRows extends RowStore {
  readonly parts: Part[] = [];
  readonly digest = undefined;
  /** Each row's index in the whole store. */
  private readonly kept: number[] = [];
  /** Each part's index in the whole store. */
  private readonly origins: number[] = [];

  constructor(
    private readonly whole: RowStore,
    private readonly withheld: ReadonlySet<number>,
  ) {
    super();
    for (const [origin, { start, length, bytes }] of whole.parts.entries()) {
      const before = this.kept.length;
      for (let row = start; row < start + length; row++) if (!withheld.has(row)) this.kept.push(row);
      if (this.kept.length === before) continue;
      this.parts.push({ start: before, length: this.kept.length - before, bytes });
      this.origins.push(origin);
    }
  }

  get specimens(): Row[] {
    return this.whole.specimens;
  }

  at(row: number): Row {
    return this.whole.at(this.kept[row]);
  }

  rowsOf(part: number): readonly Row[] {
    const { start } = this.whole.parts[this.origins[part]];
    return this.whole.rowsOf(this.origins[part]).filter((_, at) => !this.withheld.has(start + at));
  }

  packed(part: number): PackedRows {
    const isWhole = this.parts[part].length === this.whole.parts[this.origins[part]].length;
    return isWhole ? this.whole.packed(this.origins[part]) : pack(this.rowsOf(part));
  }
}
