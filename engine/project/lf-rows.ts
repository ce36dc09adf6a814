import { excerpt } from "../wording.ts";
import type { Snapshot } from "./snapshot.ts";

/** A corpus row that an LF votes on. */
export interface VotedRow {
  id: string;
  content: string;
  vote: string;
  gold: string | null;
  /** The other LFs that vote for another class. */
  against: { lf: string; vote: string }[];
}

export interface Page {
  offset: number;
  limit: number;
  contentLength: number;
}

/** The start of a row's text or, without text, of its columns. */
export function contentOf({ rows, schema }: Snapshot["dataset"], row: number, length: number): string {
  const { id: _, text, ...columns } = rows[row];
  return excerpt(schema.text === undefined ? JSON.stringify(columns) : text, length);
}

export function rowsVotedOn(
  { lfs, voters, table, dataset, gold, config }: Snapshot,
  name: string,
  page: Page,
): VotedRow[] {
  const lf = lfs.find((each) => each.name === name);
  if (!lf) return [];
  const rows = lf.column.rows.subarray(page.offset, Math.min(lf.votes, page.offset + page.limit));
  return Array.from(rows, (row, index): VotedRow => {
    const vote = lf.column.classes[page.offset + index];

    const { lfs: others, classes } = table.patterns[table.ofRow[row]];
    return {
      id: dataset.rows[row].id,
      content: contentOf(dataset, row, page.contentLength),
      vote: config.classes[vote],
      gold: config.classes[gold.classes[row]] ?? null,
      against: others.flatMap((other, at) =>
        classes[at] === vote ? [] : [{ lf: voters[other].name, vote: config.classes[classes[at]] }],
      ),
    };
  });
}
