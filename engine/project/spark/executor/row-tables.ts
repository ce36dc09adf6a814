import type { Pairing } from "../../../data/row-kinds/index.ts";
import type { Table } from "../../../data/table.ts";
import type { Config } from "../../config/schema.ts";
import { loadRowMaker, pairingOf, type RowMaker } from "../../dataset/row-maker.ts";
import type { Partition, Plan } from "../protocol.ts";
import { readPartition } from "./read-partition.ts";

/** Turns files into tables with a record for each row, such as for each pair of entities in a document. */
export class RowTables {
  private readonly makers = new Map<Pairing | undefined, Promise<RowMaker>>();

  /** `root` is the executor's copy of the project, which has its dictionaries. */
  constructor(
    private readonly root: string,
    private readonly config: Config,
  ) {}

  /** Leaves out tables without rows. Unless `known` says how rows are paired, each table shows that itself. */
  async *of(
    partition: Partition,
    plan: Plan,
    known?: { pairing?: Pairing },
  ): AsyncGenerator<{ table: Table; pairing?: Pairing }> {
    for await (const read of readPartition(partition, plan)) {
      if (read.records.length === 0) continue;
      const pairing = known ? known.pairing : pairingOf(this.config, read);
      const table = await this.make(read, pairing);
      if (table.records.length > 0) yield { table, pairing };
    }
  }

  async make(table: Table, pairing: Pairing | undefined): Promise<Table> {
    if (!this.makers.has(pairing))
      this.makers.set(pairing, loadRowMaker({ root: this.root, trusted: true }, this.config, pairing));
    const [made] = await (await (this.makers.get(pairing) as Promise<RowMaker>)).make([table], {});
    return made;
  }
}
