import type { Span } from "../../analysis/lists/spans.ts";
import { voteOf } from "../../analysis/patterns.ts";
import { type AnyClue, cellOf, type LikeClue, patternOf } from "../../analysis/suggestions/clue.ts";
import type { Job } from "../../core/job.ts";
import { excerpt } from "../../core/wording.ts";
import { cellText } from "../../data/cells.ts";
import { pictureDigestOf } from "../../data/rows.ts";
import type { Cell } from "../../data/table.ts";
import type { TextRange } from "../../sources/lf-files/runner.ts";
import type { Dataset } from "../dataset/dataset.ts";
import type { Comparison } from "../edits/comparison.ts";
import { labelsFromVotes, nameOfLabel } from "../labels.ts";
import type { Snapshot } from "../snapshot.ts";
import { similaritiesTo } from "./like.ts";
import { contestedSpans, differingSpans, type Judgement, judgeLabel, judgeVote } from "./lists/differences.ts";
import { hasSpans, inUnits, numberOfSpans, spansOf } from "./lists/offsets.ts";
import { type Mark, marksOf } from "./match-marks.ts";
import { type RowSet, rowsOf } from "./row-sets.ts";
import type { View } from "./view.ts";
import { hasOnlyPlainVotes } from "./words/task-words.ts";

/** Names a row. The index tells apart rows that share an id, and the id finds one again when the data has changed. */
export interface RowName {
  row: number;
  id: string;
}

export interface ListedRow extends RowName {
  content: string;
  /** In a search by words or a pattern, where the matches are in `content`. */
  marks?: Mark[];
  /** Where rows have pictures: the digest of this row's, or null if it can't be read. */
  picture?: string | null;
  /** In a search by meaning, the cosine between the row and the phrase. */
  similarity?: number;
  /** The label from the votes alone. */
  label: string | null;
  /** For a list, that of its least certain decision. */
  probability: number;
  /** In a list of changes, the label before them. */
  labelBefore?: string | null;
  gold: string | null;
  /** How a list compares with the gold, where the row has both. */
  byGold?: Judgement;
  /** The first few votes, starting with the LFs that the list is about. */
  votes: ListedVote[];
  moreVotes: number;
}

export interface ListedVote {
  lf: string;
  /** In a list of two LFs' conflicts, their votes name only the spans that conflict. */
  vote: string;
  /**
   * In a list of one LF's rows, its own vote has the first, and the others have the second. They are left out where
   * every vote is one class, since the names then tell.
   */
  byGold?: Judgement;
  isOpposed?: boolean;
}

export interface Page {
  offset: number;
  limit: number;
  contentLength: number;
}

const MOST_VOTES = 20;
/** How much text comes before a span. A sidebar shows little more than twice this. */
const SPAN_LEAD = 20;
/** How much text comes before the first match of a search. */
const leadOf = (contentLength: number): number => Math.floor(contentLength / 16);

export function contentOf({ rows, rowKind }: Dataset, row: number, length: number): string {
  return rowKind.summary(rows.at(row), length);
}

/** Shows why a clue holds on a row: by the cell's value, or by the text from `lead` characters before the match. */
export function contentAround(clue: AnyClue, dataset: Dataset, row: number, length: number, lead: number): string {
  const cell = cellText(cellOf(clue, dataset.rows.at(row)) as Cell);
  if (clue.kind === "threshold" || clue.kind === "value")
    return excerpt(`${excerpt(clue.column, 40)}: ${excerpt(cell, 40)} · ${contentOf(dataset, row, length)}`, length);
  if (dataset.rowKind.name) return contentOf(dataset, row, length);
  if (clue.kind === "like") return dataset.schema.image ? contentOf(dataset, row, length) : excerpt(cell, length);
  const start = cell.search(patternOf(clue)) - lead;
  // The cut may fall inside a character.
  return start <= 0 ? excerpt(cell, length) : `…${excerpt(cell.slice(start).replace(/^\p{Cs}/u, ""), length)}`;
}

/** An LF's first votes, for a hover or a message. */
export function examplesOf(
  snapshot: Snapshot,
  name: string,
  { limit, contentLength }: Omit<Page, "offset">,
): { row: number; content: string; vote: string; gold: string | null; byGold?: Judgement }[] {
  const { allLfs, dataset, gold, task } = snapshot;
  const lf = allLfs.find((each) => each.name === name);
  if (!lf) return [];
  return Array.from(lf.column.rows.subarray(0, Math.min(lf.votes, limit)), (row, at) => ({
    row,
    content: withSpans(snapshot, row, hasSpans(task) ? spansOf(task, lf.column.classes[at]) : [], contentLength),
    vote: task.describe(lf.column.classes[at], dataset.rows.at(row)),
    gold: nameOfLabel(task, gold.classes[row], dataset.rows.at(row)),
    byGold: judgeVote(task, lf.column.classes[at], gold.classes[row]),
  }));
}

/** The row's content from a little before the first of these spans, with each «marked». */
function withSpans({ task, dataset }: Snapshot, row: number, spans: Span[], length: number): string {
  if (spans.length === 0) return contentOf(dataset, row, length);
  const ranges = spans.map(inUnits(task, dataset.rows.at(row))).map((span) => ({ ...span, column: "text" }));
  return withMatches(dataset, row, ranges, length, SPAN_LEAD) as string;
}

/** An excerpt of the first cell that has a match, with each match «marked». */
export function withMatches(
  { rows, rowKind }: Dataset,
  row: number,
  ranges: TextRange[],
  length: number,
  lead = Math.floor(length / 4),
): string | undefined {
  const { column } = ranges.find((range) => range.column === "text") ?? ranges[0] ?? {};
  if (column === undefined) return undefined;
  const text = cellText(rows.at(row)[column] as Cell);
  const own = ranges.filter((range) => range.column === column).sort((a, b) => a.start - b.start);
  const from = Math.max(0, own[0].start - lead);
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
): Promise<{ total: number; rows: ListedRow[]; hasText: boolean; hasLists?: boolean }> {
  const all = await rowsOf(view, set, job);
  const shown = Array.from({ length: Math.max(0, Math.min(limit, all.length - offset)) }, (_, at) => all[offset + at]);
  const rows = await describeRows(view, set, shown, contentLength, job);
  const { dataset, task } = view.snapshot;
  if (set.kind === "search")
    for (const row of rows) row.marks = marksOf(set.clue, dataset, row.row, row.content, leadOf(contentLength));
  if (dataset.schema.image)
    for (const row of rows) row.picture = pictureDigestOf(dataset.rows.at(row.row), dataset.schema) ?? null;
  return { total: all.length, rows, hasText: dataset.schema.text !== undefined, hasLists: task.lists && true };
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
  const comparison = comparisonOf(view, set);
  const subjects = lfsOf(set).map((name) => canonicalLfs.findIndex((lf) => lf.name === name));
  const isPlain = hasOnlyPlainVotes(view.snapshot);
  const isByMeaning = set.kind === "search" && set.clue.kind === "like";
  const similarities = isByMeaning ? await similaritiesTo(view.snapshot, set.clue as LikeClue, job) : undefined;

  return rows.map((row): ListedRow => {
    const pattern = table.patterns[table.ofRow[row]];
    const [own, byVotes] = [dataset.rows.at(row), answer(row)];
    const nameOf = (label: number | null): string | null => nameOfLabel(task, label, own);
    const shown = new Set([...subjects.filter((lf) => pattern.lfs.includes(lf)), ...pattern.lfs.slice(0, MOST_VOTES)]);
    const votes = [...shown].slice(0, MOST_VOTES);
    const [first, second] = subjects.map((lf) => voteOf(pattern, lf));
    const listed = (lf: number): ListedVote => {
      const [{ name }, vote] = [canonicalLfs[lf], voteOf(pattern, lf)];
      if (set.kind === "conflict" && hasSpans(task) && subjects.includes(lf)) {
        const contested = contestedSpans(task, vote, lf === subjects[0] ? second : first, set.only);
        return { lf: name, vote: task.describe(numberOfSpans(task, contested), own) };
      }
      const described = { lf: name, vote: task.describe(vote, own) };
      if (set.kind !== "votes" || first < 0 || isPlain) return described;
      return lf === subjects[0]
        ? { ...described, byGold: judgeVote(task, vote, gold.classes[row]) }
        : { ...described, isOpposed: task.logic.conflict(first, vote) !== 0 };
    };
    // In a long document, the spans that put the row on the list would be out of sight.
    const telling = (): Span[] => {
      if (set.kind === "votes") return spansOf(task, first);
      if (set.kind === "conflict") return contestedSpans(task, first, second, set.only);
      if (comparison) return differingSpans(task, byVotes.label, comparison.labelBefore(row));
      const isByGold = set.kind === "wrong" || set.kind === "doubted";
      return isByGold ? differingSpans(task, byVotes.label, gold.classes[row]) : [];
    };
    return {
      row,
      id: own.id,
      content:
        set.kind === "search"
          ? contentAround(set.clue, dataset, row, contentLength, leadOf(contentLength))
          : withSpans(view.snapshot, row, hasSpans(task) ? telling() : [], contentLength),
      similarity: similarities?.[row],
      label: nameOf(byVotes.label),
      probability: task.confidenceOf(byVotes),
      labelBefore: comparison && nameOf(comparison.labelBefore(row)),
      gold: nameOf(gold.classes[row]),
      byGold: judgeLabel(task, byVotes.label, gold.classes[row]),
      votes: votes.map(listed),
      moreVotes: pattern.lfs.length - votes.length,
    };
  });
}

function comparisonOf(view: View, set: RowSet): Comparison | undefined {
  if (set.kind === "edited") return set.lfs ? view.edits?.only(set.lfs) : view.edits;
  return set.kind === "muted" ? view.muting : undefined;
}

function lfsOf(set: RowSet): string[] {
  if (set.kind === "votes") return [set.lf];
  if (set.kind === "conflict") return [set.a, set.b];
  return set.kind === "edited" ? (set.lfs ?? []) : [];
}
