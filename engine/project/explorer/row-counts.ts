// How many rows the explorer's lists and searches hold, without listing them.
import { isValidThreshold } from "../../analysis/meaning/likeness.ts";
import { type AnyClue, describeClue, type LikeClue } from "../../analysis/suggestions/clue.ts";
import type { Job } from "../../core/job.ts";
import { InputError } from "../../core/problem.ts";
import { sliceFigures } from "../slices/figures.ts";
import { describeSlice } from "../slices/words.ts";
import type { Snapshot } from "../snapshot.ts";
import { isLikeQuery, likeQuery, phraseOfRow, readLikeQuery } from "./like.ts";
import { resolveRow } from "./row-detail.ts";
import type { RowName } from "./row-list.ts";
import { type RowSet, rowsOf } from "./row-sets.ts";
import { type ClassMix, classMix, findMatches, readQuery } from "./search.ts";
import type { View } from "./view.ts";
import { describeSet } from "./words/describe-view.ts";

export type RowCounts = Record<"gold" | "uncovered" | "wrong" | "doubted", number> & {
  uncoveredTitle: string;
  /** It is missing where the pictures have no say in the labels. */
  overruled?: number;
  /** Each slice with its figures in words. It is missing where the project has none. */
  slices?: { name: string; figures: string }[];
};

export async function countRowSets(view: View, job: Job): Promise<RowCounts> {
  const count = async (kind: "uncovered" | "wrong" | "doubted" | "overruled"): Promise<number> =>
    (await rowsOf(view, { kind }, job)).length;
  const gold = view.snapshot.gold.classes.reduce((rows, label) => rows + Number(label >= 0), 0);
  const uncoveredTitle = describeSet(view, { kind: "uncovered" }).title;
  const slices = sliceFigures(view.snapshot).map((slice) => ({ name: slice.name, figures: describeSlice(slice) }));
  return {
    ...(slices.length > 0 && { slices }),
    gold,
    uncoveredTitle,
    uncovered: await count("uncovered"),
    wrong: await count("wrong"),
    doubted: await count("doubted"),
    ...(view.snapshot.softModel?.overruled && { overruled: await count("overruled") }),
  };
}

/** What a user has typed, and where to look for it. */
export interface Search {
  query: string;
  column: string;
  /** The list to search in, in place of the whole corpus. */
  within?: RowSet;
}

export interface SearchResult {
  clue: AnyClue;
  title: string;
  rows: number;
  /** For a search within a list, how many rows of the whole corpus match. An LF made from it votes on all of those. */
  rowsInAll?: number;
  mix: ClassMix;
  classes: string[];
  /** For a search by meaning, the same search with a higher and a lower threshold, where there is one. */
  nearby?: { threshold: number; search: Search }[];
}

const THRESHOLD_STEP = 0.05;

export function searchableColumns({ dataset }: Snapshot): string[] {
  return dataset.rowKind.searchSubjects.map(({ column }) => column);
}

export async function searchRows(snapshot: Snapshot, { query, column }: Search, job: Job): Promise<SearchResult> {
  const { dataset, config } = snapshot;
  const subject = dataset.rowKind.searchSubjects.find((each) => each.column === column) ?? { column };
  const clue = isLikeQuery(query) ? await readLikeQuery(snapshot, query, subject, job) : readQuery(query, subject);
  const rows = await findMatches(snapshot, clue, job);
  return {
    clue,
    title: describeClue(clue),
    rows: rows.length,
    mix: classMix(snapshot, rows),
    classes: config.classes,
    nearby: clue.kind === "like" ? nearbySearches(clue) : undefined,
  };
}

/** Like `searchRows`, but it keeps to the search's list, if that has one. */
export async function searchView(view: View, search: Search, job: Job): Promise<SearchResult> {
  const inAll = await searchRows(view.snapshot, search, job);
  const { within } = search;
  if (!within) return inAll;
  const set = { kind: "search", clue: inAll.clue, within } as const;
  const rows = Array.from(await rowsOf(view, set, job));
  return {
    ...inAll,
    title: describeSet(view, set).title,
    rows: rows.length,
    rowsInAll: inAll.rows,
    mix: classMix(view.snapshot, rows),
    nearby: inAll.nearby?.map((each) => ({ ...each, search: { ...each.search, within } })),
  };
}

function nearbySearches({ column, phrase, threshold: own }: LikeClue): SearchResult["nearby"] {
  return [own + THRESHOLD_STEP, own - THRESHOLD_STEP]
    .map((threshold) => Number(threshold.toFixed(2)))
    .filter(isValidThreshold)
    .map((threshold) => ({ threshold, search: { query: likeQuery(phrase, threshold), column } }));
}

/** The search for the rows whose picture is like this one's or, without a picture, whose text is. */
export function searchLikeRow(snapshot: Snapshot, name: RowName): Search {
  const { pictures } = snapshot;
  for (const column of [pictures?.column ?? [], "text"].flat()) {
    const phrase = phraseOfRow(snapshot, column, resolveRow(snapshot, name));
    if (phrase !== "") return { query: likeQuery(phrase), column };
  }
  throw new InputError(`This row has no ${pictures ? "picture or " : ""}text to compare others with.`);
}
