// The rows that an agent reads. Each list passes the guard before it is counted, so that not even a total tells of a
// withheld row.

import type { Job } from "../../core/job.ts";
import { InputError } from "../../core/problem.ts";
import { didYouMean, excerpt, quoted, quotedList } from "../../core/wording.ts";
import { AGENT_LF } from "../../sources/agent-labels/source.ts";
import { mostTelling } from "../explorer/lists/entries.ts";
import { type Search, searchableColumns, searchRows } from "../explorer/row-counts.ts";
import { detailOf } from "../explorer/row-detail.ts";
import { describeRows, type ListedRow, type Page } from "../explorer/row-list.ts";
import { type RowSet, rowsOf } from "../explorer/row-sets.ts";
import { type ClassMix, classMix } from "../explorer/search.ts";
import { nextRows } from "../gold/queue.ts";
import { requireNoBrokenLf, type Snapshot } from "../snapshot.ts";
import type { AgentView } from "./agent-project.ts";

export type AgentRowSet = RowSet | { kind: "all" };

interface RowPage {
  total: number;
  rows: ListedRow[];
}

const MOST_CELLS = 200;
const MOST_ENTRIES = 40;
const CELL_LENGTH = 1000;

export function requireLf({ allLfs }: Snapshot, name: string): void {
  requireNamed("LF", name, allLfs);
}

function requireNamed(kind: string, name: string, known: { name: string }[]): void {
  const names = known.map((each) => each.name);
  if (!names.includes(name))
    throw new InputError(`There is no ${kind} named ${quoted(name)}.${didYouMean(name, names)}`);
}

export async function listVisibleRows(agent: AgentView, set: AgentRowSet, page: Page, job: Job): Promise<RowPage> {
  return pageOf(agent, set, await visibleItems(agent, set, job), page, job);
}

export async function searchVisibleRows(
  agent: AgentView,
  { query, column }: Partial<Search> & { query: string },
  page: Page,
  job: Job,
): Promise<RowPage & ClassMix> {
  const columns = searchableColumns(agent.snapshot);
  if (column !== undefined && !columns.includes(column))
    throw new InputError(`The column ${quoted(column)} can't be searched. These can: ${quotedList(columns, 50)}.`);
  const { clue } = await searchRows(agent.snapshot, { query, column: column ?? columns[0] }, job);
  const items = await visibleItems(agent, { kind: "search", clue }, job);
  return { ...(await pageOf(agent, { kind: "search", clue }, items, page, job)), ...classMix(agent.snapshot, items) };
}

/** The queue without the rows that an agent has labelled. It shows no votes, so that the agent's own don't copy them. */
export function rowsToLabel({ snapshot, guard }: AgentView, count: number, length: number, skipped: string[]) {
  requireNoBrokenLf(snapshot);
  const { rows: labelled = [] } = snapshot.allLfs.find(({ name }) => name === AGENT_LF)?.column ?? {};
  const passed = [...skipped, ...snapshot.dataset.rows.pick(labelled).map(({ id }) => id)];
  return nextRows(snapshot, count, undefined, passed)
    .filter(({ row }) => guard.isVisible(row))
    .map(({ id, text }) => ({ id, content: excerpt(text, length) }));
}

/** All that is known of a row, with its text cut to `length` characters. */
export function explainVisibleRow({ snapshot, guard }: AgentView, id: string, length: number) {
  const row = guard.find(id);
  if (row === undefined) throw new InputError("No row that you may see has this id. Take an id from a list of rows.");
  const { cells, explanation, classes, shownClasses, entries, verdict, caveats } = detailOf(snapshot, { row, id });
  const shown = entries
    ? mostTelling(entries, MOST_ENTRIES)
    : shownClasses.map((index) => ({ index, name: classes[index] }));
  // The same words may be a span in several places.
  const placeOf = (index: number, span = explanation.candidates?.[index]): string =>
    span ? ` ${span.start}–${span.end}` : "";
  const byClass = (values: number[]): Record<string, number> =>
    Object.fromEntries(shown.map(({ index, name }) => [name + placeOf(index), values[index]]));
  const { rowKind, rows: items, ambiguousIds } = snapshot.dataset;
  return {
    ...explanation,
    verdict,
    pair: rowKind.name?.(items.at(row)),
    cells: cells.slice(0, MOST_CELLS).map(({ column }) => ({
      column,
      content: excerpt(rowKind.cellText(items.at(row), column), column === "text" ? length : CELL_LENGTH),
    })),
    probabilities: byClass(explanation.probabilities),
    prior: byClass(explanation.prior),
    other: byClass(explanation.other),
    votes: explanation.votes.map((vote) => ({ ...vote, contribution: byClass(vote.contribution) })),
    caveats: ambiguousIds.has(id) ? [...caveats, "This is the first row with that id."] : caveats,
  };
}

/** Orders rows by a hash of their ids, so that the first few are a fair sample, even of a file sorted by class. */
export function shuffled({ dataset: { idKeys } }: Snapshot, items: number[]): number[] {
  return items.sort((a, b) => idKeys[a] - idKeys[b] || a - b);
}

async function visibleItems({ snapshot, view, guard }: AgentView, set: AgentRowSet, job: Job): Promise<number[]> {
  if (set.kind === "votes") requireLf(snapshot, set.lf);
  if (set.kind === "slice") requireNamed("slice", set.slice, snapshot.slices);
  if (set.kind === "conflict") for (const name of [set.a, set.b]) requireLf(snapshot, name);
  const all = set.kind === "all" ? Array(snapshot.corpusSize).keys() : await rowsOf(view, set, job);
  const items = Array.from(all).filter(guard.isVisible);
  const isRanked = ["uncertain", "doubted"].includes(set.kind) || (set.kind === "search" && set.clue.kind === "like");
  return isRanked ? items : shuffled(snapshot, items);
}

async function pageOf({ view }: AgentView, set: AgentRowSet, items: number[], page: Page, job: Job): Promise<RowPage> {
  const shown = items.slice(page.offset, page.offset + page.limit);
  // Rows are shown alike in every set that is about no LF and no search.
  const like = set.kind === "all" ? ({ kind: "uncovered" } as const) : set;
  const rows = await describeRows(view, like, shown, page.contentLength, job);
  return { total: items.length, rows };
}
