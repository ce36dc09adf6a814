import { headOf, type Table } from "../../../data/table.ts";
import { hasEntries } from "../../export/write-labels.ts";
import type { Model } from "../../prediction/model.ts";
import { NewRowReader, type NewRows } from "../../prediction/new-rows.ts";
import type { ModelFiles } from "../../prediction/sources.ts";
import { answerOf } from "../answers.ts";
import { lackingColumns } from "../lacking-columns.ts";
import { kindsIn, ownCellsOf, ownNamesAmong } from "../own-columns.ts";
import type { NumberedPartition, PartReport, PredictPlan, Send } from "../protocol.ts";
import { ROWS_PER_MESSAGE } from "../protocol.ts";
import { readPartition } from "./read-partition.ts";

/** Reads partitions as the model needs them. Without a `model`, it only reports their columns. */
export class Predicting {
  private readonly reader: Promise<NewRowReader>;

  constructor(
    private readonly plan: PredictPlan,
    private readonly files: ModelFiles,
    private readonly model: Model | undefined,
    private readonly send: Send,
  ) {
    this.reader = NewRowReader.open(files);
  }

  async predict(partition: NumberedPartition): Promise<void> {
    const reader = await this.reader;
    let count = 0;
    for await (const table of readPartition(partition, this.plan)) {
      const place: PartReport["place"] = [partition.index, count++];
      const head = headOf(table);
      const report: Omit<PartReport, "warnings"> = {
        place,
        head,
        rows: 0,
        labelled: 0,
        withEntries: 0,
        columns: [],
      };
      const warnings = new Set<string>();
      if (table.records.length > 0)
        for await (const part of reader.readParts([this.withLearnedColumns(table)], table.file, warnings, {})) {
          const { rows, schema } = part;
          report.rows += rows.length;
          if (schema.hasPairs) report.head = { ...headOf(part.table), problems: head.problems };
          if (this.model) await this.sendRows(part, this.model, report);
          else
            for (const name of ownNamesAmong(part.table.columns, schema))
              report.columns.push({ name, kinds: kindsIn(rows, name, schema) });
        }
      await this.send("part", { ...report, warnings: [...warnings] });
    }
  }

  /**
   * JSON leaves out the keys of empty cells, so only the driver can tell whether the whole input lacks a column.
   * It also joins the problems of a file's parts.
   */
  private withLearnedColumns(table: Table): Table {
    const lacking = table.separator ? [] : lackingColumns(table.columns, this.files);
    return { ...table, problems: [], columns: [...table.columns, ...lacking] };
  }

  /** Adds the rows that got a label to `counts`. */
  private async sendRows(
    part: NewRows,
    model: Model,
    counts: Pick<PartReport, "labelled" | "withEntries">,
  ): Promise<void> {
    const { table, schema, rows, columns } = part;
    const ownCells = ownCellsOf(table, schema, this.plan.ownColumns);
    for (let start = 0; start < rows.length; start += ROWS_PER_MESSAGE) {
      const some = rows.slice(start, start + ROWS_PER_MESSAGE);
      const task = model.taskForBatch();
      const labels = await model.labelRows(some, columns, task, {});
      const records = labels.map((label, at) => ({
        i: some[at].id,
        a: answerOf(task, label, some[at]),
        ...ownCells(start + at),
      }));
      counts.labelled += labels.filter(({ label }) => label !== null).length;
      counts.withEntries += labels.filter(hasEntries).length;
      await this.send("rows", records);
    }
  }
}
