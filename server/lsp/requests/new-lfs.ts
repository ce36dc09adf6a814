import { once } from "node:events";
import {
  adviseOnSuggestions,
  blocksLabels,
  describeClue,
  describeGroup,
  describeGroups,
  describeTest,
  draftLf,
  groupUncovered,
  type Job,
  listEvidence,
  percent,
  type Snapshot,
  searchableColumns,
  searchLikeRow,
  searchView,
  suggestLfs,
} from "../../../engine/index.ts";
import {
  ColumnsRequest,
  GroupsRequest,
  LikeRowRequest,
  NewLfRequest,
  SearchRequest,
  SuggestionsRequest,
} from "../messages.ts";
import { toPath, toTextEdits, toUri } from "../places.ts";
import type { LiveProject } from "../workspace/live-project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { OnQuery } from "./handlers.ts";

/** The requests that lead to a new LF: searches, groups and suggestions. */
export function serveNewLfs(onQuery: OnQuery, workspace: Workspace): void {
  onQuery(ColumnsRequest, ({ snapshot }) => searchableColumns(snapshot));
  onQuery(SearchRequest, (view, { query, column, within }, { job }) =>
    searchView(view, { query, column, within }, job),
  );
  onQuery(LikeRowRequest, ({ snapshot }, { name }) => searchLikeRow(snapshot, name));
  onQuery(GroupsRequest, async ({ snapshot, whole }, { limit }, context) => {
    const { classes } = whole.config;
    if (!hasEveryVote(whole))
      return { groups: [], total: 0, classes, message: "Groups come once every LF has run without an error." };
    const found = await betweenEdits(context, (job) => groupUncovered(snapshot, job));
    const groups = found.groups
      .slice(0, limit)
      .map((group) => ({ ...group, ...describeGroup(group, found), test: describeTest(group.clue) }));
    const { needsEncoder } = found;
    return { groups, total: found.groups.length, classes, needsEncoder, message: describeGroups(found) };
  });
  onQuery(SuggestionsRequest, async ({ whole }, { limit }, context) => {
    if (!hasEveryVote(whole))
      return { suggestions: [], message: "Suggestions come once every LF has run without an error." };
    const suggestions = (await betweenEdits(context, (job) => suggestLfs(whole, limit, job))).map((suggestion) => ({
      ...suggestion,
      title: describeClue(suggestion.clue),
      figures: [...listEvidence(suggestion), `coverage ${percent(suggestion.coverage)}`],
    }));
    return { suggestions, message: suggestions.length === 0 ? adviseOnSuggestions(whole) : undefined };
  });
  onQuery(NewLfRequest, ({ whole }, { draft, openFiles }) => {
    const made = draftLf(whole, draft, openFiles.map(toPath), (file) => workspace.textOf(file));
    const changes = made.changes.map(({ cell, text, edits }) => ({ cell, edits: toTextEdits(text, edits) }));
    return { name: made.name, file: toUri(made.file), changes };
  });
}

/** Without every LF's votes, rows that are covered already would seem to need an LF. */
function hasEveryVote({ problems, lfs }: Snapshot): boolean {
  return !problems.some(blocksLabels) && lfs.every(({ state }) => state === "fresh");
}

/** Drops long work at an edit, so that it takes no time from the edit's figures. Those then start the query again. */
async function betweenEdits<Result>(
  { job, project: { changed } }: { job: Job; project: LiveProject },
  work: (job: Job) => Promise<Result>,
): Promise<Result> {
  const signal = job.signal as AbortSignal;
  try {
    changed.throwIfAborted();
    return await work({ ...job, signal: AbortSignal.any([signal, changed]) });
  } catch (error) {
    if (error !== changed.reason) throw error;
    if (!signal.aborted) await once(signal, "abort");
    throw signal.reason;
  }
}
