import { NO_VOTES, type VoteColumn, VoteColumnBuilder } from "../../analysis/votes.ts";
import { limits } from "../../core/limits.ts";
import type { Location } from "../../core/location.ts";
import { InputError } from "../../core/problem.ts";
import type { Row } from "../../core/row.ts";
import { formatCount, quoted } from "../../core/wording.ts";
import { isEmpty } from "../../data/cells.ts";
import { parsedList } from "../../data/printed-list.ts";
import { type Cell, findColumn, locateRecord, recordError, type Table } from "../../data/table.ts";
import { readingAt } from "../../tasks/label-cells.ts";
import type { Task } from "../../tasks/task.ts";
import { joinColumns } from "../join-columns.ts";

export interface NamedVotes {
  name: string;
  votes: VoteColumn;
}

/** Reads a column of ready-made votes on the tables' `rows`. A column of arrays gives one LF for each place in them. */
export function readVoteColumn(tables: Table[], rows: readonly Row[], column: string, task: Task): NamedVotes[] {
  let builders: VoteColumnBuilder[] | undefined;
  let holdsArrays = false;
  let row = -1;
  for (const table of tables) {
    const at = findColumn(table.columns, column);
    for (const [record, { [at]: written }] of table.records.entries()) {
      row++;
      if (saysNothing(written, task)) continue;
      const cell = listIn(written as Cell, task);
      const isArray = task.holdsSeveralVotes(cell) as boolean;
      const votes = isArray ? (cell as Cell[]) : [cell];
      if (!builders) {
        if (votes.length > limits.lfs)
          throw recordError(
            table,
            record,
            `Column ${quoted(column)} has over ${formatCount(limits.lfs)} votes, which is the limit.`,
          );
        builders = votes.map(() => new VoteColumnBuilder());
        holdsArrays = isArray;
      }
      if (votes.length !== builders.length || isArray !== holdsArrays)
        throw recordError(table, record, describeOtherShape(column, holdsArrays ? builders.length : undefined));
      for (let source = 0; source < votes.length; source++)
        builders[source].add(
          row,
          readingAt(table, record, column, () => task.readVote(votes[source], rows[row])),
        );
    }
  }
  return (builders ?? [new VoteColumnBuilder()]).map((builder, index) => ({
    name: holdsArrays ? `${column}[${index}]` : column,
    votes: builder.build(),
  }));
}

/** A CSV file holds a list of tags or spans as text. */
function listIn(cell: Cell, { lists }: Task): Cell {
  return lists ? parsedList(cell) : cell;
}

function saysNothing(cell: Cell | undefined, task: Task): boolean {
  return isEmpty(cell) || task.holdsSeveralVotes(listIn(cell, task)) === undefined;
}

/** What a vote column holds in one part of the corpus, and where its first filled cell is. */
export interface VotesOfPart {
  lfs: NamedVotes[];
  location: Location;
}

/** Gives nothing for a column that is empty in these tables. */
export function scanVoteColumn(
  tables: Table[],
  rows: readonly Row[],
  column: string,
  task: Task,
): VotesOfPart | undefined {
  for (const table of tables) {
    const at = findColumn(table.columns, column);
    const record = table.records.findIndex((cells) => !saysNothing(cells[at], task));
    if (record >= 0) return { lfs: readVoteColumn(tables, rows, column, task), location: locateRecord(table, record) };
  }
  return undefined;
}

/** Joins the votes of a corpus's parts. Each part has a `gold` entry for each row, and `votes` for each column. */
export function joinVotes(
  parts: { gold: Int32Array; votes: (VotesOfPart | undefined)[] }[],
  columns: string[],
): NamedVotes[] {
  const starts = [0];
  for (const [part, { gold }] of parts.entries()) starts.push(starts[part] + gold.length);
  return columns.flatMap((column, at) => {
    const filled = parts.flatMap(({ votes }, part) => (votes[at] ? { ...votes[at], start: starts[part] } : []));
    if (filled.length === 0) return { name: column, votes: NO_VOTES };
    const [{ lfs: first }] = filled;
    const other = filled.find(({ lfs }) => lfs.length !== first.length || lfs[0]?.name !== first[0]?.name);
    if (other)
      throw new InputError(
        describeOtherShape(column, first[0]?.name === column ? undefined : first.length),
        other.location,
      );
    return first.map(({ name }, lf) => ({
      name,
      votes: joinColumns(filled.map(({ lfs, start }) => ({ column: lfs[lf].votes, start }))),
    }));
  });
}

/** `width` is that of the arrays in the rows before, if they had arrays. */
function describeOtherShape(column: string, width: number | undefined): string {
  const expected = width === undefined ? "one vote" : `an array of ${width} votes`;
  return `Column ${quoted(column)} must hold ${expected}, as in the rows before. Use -1 to abstain.`;
}
