// A test file may lack some of the corpus's columns, and its rows then have null there. A slice that reads such a column
// would run without an error, and choose the wrong rows.
import type { Job } from "../../core/job.ts";
import type { Row } from "../../core/row.ts";
import { wholeRow } from "../../data/columns/sparse.ts";
import type { Column } from "../../data/schema.ts";
import { SampledRows } from "../../data/store/row-store.ts";
import { findColumn } from "../../data/table.ts";
import type { Dataset } from "../dataset/dataset.ts";
import type { Snapshot } from "../snapshot.ts";

/** How many rows are tried from each slice, and from the whole dataset. */
const TRIED_ROWS = 100;

export function columnsMissingFromTest({ schema, test, labelledHeads }: Dataset): Column[] {
  const names = labelledHeads.at(-1)?.columns ?? [];
  return schema.columns.filter(
    ({ name, key }) => findColumn(names, name) < 0 && test?.rows.every((row) => (row[key] ?? "") === ""),
  );
}

/**
 * Names the slices that depend on any of these columns. It runs them on some rows with and without the columns, which
 * works for every language, however the code gets at a cell.
 */
export async function slicesReading(snapshot: Snapshot, columns: Column[], job: Job): Promise<Set<string>> {
  const { dataset, slices, sliceOn } = snapshot;
  if (columns.length === 0 || !sliceOn) return new Set();
  const ofSlices = slices.flatMap(({ items }) => spreadOver(items.length).map((at) => items[at]));
  const places = [...new Set([...ofSlices, ...spreadOver(dataset.rows.length)])].sort((a, b) => a - b);
  // A copy by its entries leaves out a row's original cells, from which Python would get the columns back.
  const rows = dataset.rows.pick(places).map((row) => Object.fromEntries(Object.entries(wholeRow(row))) as Row);
  const blanks = Object.fromEntries(columns.map(({ key }) => [key, null]));
  const outcomesOn = async (tried: Row[]): Promise<Map<string, string>> => {
    const store = new SampledRows(tried, dataset.rows.specimens);
    const ran = await sliceOn({ rows: store, schema: dataset.schema, pairing: dataset.pairing, columnVotes: [] }, job);
    return new Map(ran.map(({ name, errors, items }) => [name, `${errors}:${items}`]));
  };
  const [whole, without] = [await outcomesOn(rows), await outcomesOn(rows.map((row) => ({ ...row, ...blanks })))];
  return new Set([...whole.keys()].filter((name) => whole.get(name) !== without.get(name)));
}

/** Some evenly spaced places in a list of this length. */
function spreadOver(length: number): number[] {
  const count = Math.min(length, TRIED_ROWS);
  return Array.from({ length: count }, (_, at) => Math.floor((at * length) / count));
}
