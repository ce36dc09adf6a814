import { withGold } from "../../gold/with-gold.ts";
import type { Cell, ReadOptions, Table } from "../../table.ts";

/**
 * Turns the documents of PubTator or BioC into the rows of a span project. Their relations are dropped, since those name
 * the entities. A file without any mention has not been annotated, and so has no gold.
 */
export function withMentionsAsGold(table: Table, options: ReadOptions): Table {
  const { columns, records } = table;
  const mentions = records.map((record) => record[columns.indexOf("mentions")] as Cell[]);
  const kept = [...columns.keys()].filter((at) => !["mentions", "relations"].includes(columns[at]));
  const rows = {
    ...table,
    columns: kept.map((at) => columns[at]),
    records: records.map((record) => kept.map((at) => record[at])),
  };
  return mentions.some(({ length }) => length > 0) ? withGold(rows, mentions, options) : rows;
}
