import { voteOf } from "../../analysis/patterns.ts";
import { type AnyClue, cellOf, type LikeClue, patternOf } from "../../analysis/suggestions/clue.ts";
import type { Job } from "../../core/job.ts";
import { excerpt } from "../../core/wording.ts";
import { cellText } from "../../data/cells.ts";
import type { Cell } from "../../data/table.ts";
import type { TextRange } from "../../sources/lf-files/runner.ts";
import type { Dataset } from "../dataset/dataset.ts";
import { labelsFromVotes, nameOfLabel } from "../labels.ts";
import type { Snapshot } from "../snapshot.ts";
import { similaritiesTo } from "./like.ts";
import { type RowSet, rowsOf } from "./row-sets.ts";
import type { View } from "./view.ts";

/** Names a row. The index tells apart rows that share an id, and the id finds one again when the data has changed. */
export interface RowName {
  row: number;
  id: string;
}

export interface ListedRow extends RowName {
  content: string;
  /** In a search by meaning, the cosine between the row and the phrase. */
  similarity?: number;
  /** The label from the votes alone. */
  label: string | null;
  probability: number;
  /** In a list of changes, the label before them. */
  labelBefore?: string | null;
  gold: string | null;
  /** The first few votes, starting with the LFs that the list is about. */
  votes: { lf: string; vote: string }[];
  moreVotes: number;
}

export interface Page {
  offset: number;
  limit: number;
  contentLength: number;
}

const MOST_VOTES = 20;

export function contentOf({ rows, rowKind }: Dataset, row: number, length: number): string {
  return rowKind.summary(rows.at(row), length);
}

/** Shows why a clue holds on a row: by the cell's value, or by the text from `lead` characters before the match. */
export function contentAround(clue: AnyClue, dataset: Dataset, row: number, length: number, lead: number): string {
  const cell = cellText(cellOf(clue, dataset.rows.at(row)) as Cell);
  if (clue.kind === "threshold" || clue.kind === "value")
    return excerpt(`${excerpt(clue.column, 40)}: ${excerpt(cell, 40)} · ${contentOf(dataset, row, length)}`, length);
  if (dataset.rowKind.name) return contentOf(dataset, row, length);
  if (clue.kind === "like") return excerpt(cell, length);
  const start = cell.search(patternOf(clue)) - lead;
  // The cut may fall inside a character.
  return start <= 0 ? excerpt(cell, length) : `…${excerpt(cell.slice(start).replace(/^\p{Cs}/u, ""), length)}`;
}

/** An LF's first votes, for a hover or a message. */
export function examplesOf(
  { allLfs, dataset, gold, task }: Snapshot,
  name: string,
  { limit, contentLength }: Omit<Page, "offset">,
): { row: number; content: string; vote: string; gold: string | null }[] {
  const lf = allLfs.find((each) => each.name === name);
  if (!lf) return [];
  return Array.from(lf.column.rows.subarray(0, Math.min(lf.votes, limit)), (row, at) => ({
    row,
    content: contentOf(dataset, row, contentLength),
    vote: task.describe(lf.column.classes[at], dataset.rows.at(row)),
    gold: nameOfLabel(task, gold.classes[row], dataset.rows.at(row)),
  }));
}

/** An excerpt of the first cell that has a match, with each match «marked». */
export function withMatches(
  { rows, rowKind }: Dataset,
  row: number,
  ranges: TextRange[],
  length: number,
): string | undefined {
  const { column } = ranges.find((range) => range.column === "text") ?? ranges[0] ?? {};
  if (column === undefined) return undefined;
  const text = cellText(rows.at(row)[column] as Cell);
  const own = ranges.filter((range) => range.column === column).sort((a, b) => a.start - b.start);
  const from = Math.max(0, own[0].start - Math.floor(length / 4));
  let [marked, at] = [from > 0 ? "…" : "", from];
  for (const { start, end } of own)
    if (start >= at) [marked, at] = [`${marked}${text.slice(at, start)}«${text.slice(start, end)}»`, end];
  const shown = excerpt((marked + text.slice(at, at + 4 * length)).replace(/^…[\udc00-\udfff]/, "…"), length);
  const names = [rowKind.name?.(rows.at(row)), column !== "text" && excerpt(column, 30)];
  return [...names.filter(Boolean), shown].join(": ");
}

export async function listRows(
  view: View,
  set: RowSet,
  { offset, limit, contentLength }: Page,
  job: Job,
): Promise<{ total: number; rows: ListedRow[]; hasText: boolean }> {
  const all = await rowsOf(view, set, job);
  const shown = Array.from({ length: Math.max(0, Math.min(limit, all.length - offset)) }, (_, at) => all[offset + at]);
  const rows = await describeRows(view, set, shown, contentLength, job);
  return { total: all.length, rows, hasText: view.snapshot.dataset.schema.text !== undefined };
}

/** Shows some rows as their set's list does. */
export async function describeRows(
  view: View,
  set: RowSet,
  rows: number[],
  contentLength: number,
  job: Job,
): Promise<ListedRow[]> {
  const { dataset, table, canonicalLfs, gold, task } = view.snapshot;
  const answer = labelsFromVotes(view.snapshot);
  const comparison = set.kind === "edited" ? view.edits : set.kind === "muted" ? view.muting : undefined;
  const subjects = lfsOf(set).map((name) => canonicalLfs.findIndex((lf) => lf.name === name));
  const isByMeaning = set.kind === "search" && set.clue.kind === "like";
  const similarities = isByMeaning ? await similaritiesTo(view.snapshot, set.clue as LikeClue, job) : undefined;

  return rows.map((row): ListedRow => {
    const pattern = table.patterns[table.ofRow[row]];
    const [own, byVotes] = [dataset.rows.at(row), answer(row)];
    const nameOf = (label: number | null): string | null => nameOfLabel(task, label, own);
    const shown = new Set([...subjects.filter((lf) => pattern.lfs.includes(lf)), ...pattern.lfs.slice(0, MOST_VOTES)]);
    const votes = [...shown].slice(0, MOST_VOTES);
    return {
      row,
      id: own.id,
      content:
        set.kind === "search"
          ? contentAround(set.clue, dataset, row, contentLength, Math.floor(contentLength / 8))
          : contentOf(dataset, row, contentLength),
      similarity: similarities?.[row],
      label: nameOf(byVotes.label),
      probability: task.confidenceOf(byVotes),
      labelBefore: comparison && nameOf(comparison.labelBefore(row)),
      gold: nameOf(gold.classes[row]),
      votes: votes.map((lf) => ({ lf: canonicalLfs[lf].name, vote: task.describe(voteOf(pattern, lf), own) })),
      moreVotes: pattern.lfs.length - votes.length,
    };
  });
}

function lfsOf(set: RowSet): string[] {
  if (set.kind === "votes") return [set.lf];
  if (set.kind === "conflict") return [set.a, set.b];
  return set.kind === "edited" ? (set.lfs ?? []) : [];
}
