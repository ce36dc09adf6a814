import { NONE } from "../../../analysis/votes.ts";
import type { Row, Value } from "../../../core/row.ts";
import { cellText } from "../../../data/cells.ts";
import { ClassCells, goldNumbersOf } from "../../../data/class-cells.ts";
import { type Reading, readCell, tallyColumn } from "../../../data/columns/column-types.ts";
import { specimensOf } from "../../../data/store/specimens.ts";
import { findColumn, headOf, NO_COLUMN, type Table } from "../../../data/table.ts";
import { scanVoteColumn } from "../../../sources/vote-columns/read.ts";
import { createTask } from "../../../tasks/index.ts";
import { readLabels } from "../../../tasks/label-cells.ts";
import type { Config } from "../../config/schema.ts";
import type { ColumnSurvey, Partition, Plan, Send } from "../protocol.ts";
import type { RowTables } from "./row-tables.ts";

/** Text values are cut to this length, since only their kind matters. */
const SPECIMEN_LENGTH = 20;

/** Checks a partition's cells, and sends the driver what it needs to know of each of its tables. */
export async function survey(
  partition: Partition,
  plan: Plan,
  config: Config,
  tables: RowTables,
  send: Send,
): Promise<void> {
  const { fields, voteColumns, classes } = config;
  const task = createTask(config);
  const cells = new ClassCells(classes, config.classValues);
  for await (const { table, pairing } of tables.of(partition, plan)) {
    const { columns, records } = table;
    const label = fields.label === false ? NO_COLUMN : (fields.label ?? "label");
    const goldAt = findColumn(columns, label);
    // The columns' types aren't known yet, but offsets in cells are checked against the text alone.
    const textAt = findColumn(columns, fields.text ?? "text");
    const rows = records.map((record) => ({ id: "", text: cellText(record[textAt]) }));
    const gold = readLabels(task, [table], rows, () => columns[goldAt] ?? label);
    const votes = voteColumns.map((column) => scanVoteColumn([table], rows, column, task));

    const roles = [goldAt, findColumn(columns, fields.id ?? "id"), textAt];
    await send("survey", {
      partition,
      head: headOf(table),
      pairing,
      rows: records.length,
      columns: [...columns.keys()].filter((at) => !roles.includes(at)).map((at) => surveyColumn(table, at)),
      hasGold: gold.some((each) => each !== NONE),
      goldNumbers: task.lists ? {} : goldNumbersOf(table, label, cells),
      votes: votes.map((each) => (each ? { names: each.lfs.map(({ name }) => name), location: each.location } : null)),
    });
  }
}

/** How the column will be read is not known yet, so its values are given for each way that it could be. */
function surveyColumn(table: Table, at: number): ColumnSurvey {
  const name = table.columns[at];
  const readings: Reading[] = table.separator ? ["as-is", "numbers", "decimal-commas"] : ["as-is"];
  const cells = [...new Set(table.records.map((record) => record[at]))];
  const valuesBy = (reading: Reading): Value[] =>
    specimensOf(cells.map((cell) => ({ value: readCell(cell, reading, table) }) as unknown as Row)).map(({ value }) =>
      typeof value === "string" ? value.slice(0, SPECIMEN_LENGTH) : value,
    );
  return {
    name,
    tally: tallyColumn(table, name),
    values: Object.fromEntries(readings.map((reading) => [reading, valuesBy(reading)])),
  };
}
