// What commands give as JSON. docs/command-line.md promises these shapes.
import type { Job } from "../../core/job.ts";
import { quoted } from "../../core/wording.ts";
import { groupWithCode, suggestWithCode } from "../editing/suggest-with-code.ts";
import { conflictingPairs } from "../explorer/conflicts.ts";
import { explainRow, findRow } from "../explorer/explain.ts";
import { listAsData } from "../explorer/lists/as-data.ts";
import { placeOfPicture } from "../explorer/pictures.ts";
import { likeliestClassesOf } from "../gold/likeliest.ts";
import { nextRows, type QueueOrder } from "../gold/queue.ts";
import { labelsFromVotes } from "../labels.ts";
import { problemAsJson } from "../report/as-json.ts";
import type { RunSummary } from "../runs/runs.ts";
import { blocksLabels, dataWarnings, requireEveryLf, requireNoBrokenLf, type Snapshot } from "../snapshot.ts";

export const MOST_NEXT_ROWS = 10_000;
export const MOST_SUGGESTIONS = 100;
const LIKELIEST_CLASSES = 5;

/** A broken LF is in no pair, so its problems come with the result. */
export async function conflictsAsJson(snapshot: Snapshot, job: Job) {
  const { pairs } = await conflictingPairs(snapshot, job);
  const errors = snapshot.problems.filter(blocksLabels);
  return { pairs, problems: errors.length > 0 ? errors.map(problemAsJson) : undefined };
}

export function explainId(snapshot: Snapshot, id: string) {
  requireEveryLf(snapshot);
  const row = findRow(snapshot, id);
  const ambiguity = `Different rows have the id ${quoted(id)}. This is the first.`;
  const warnings = [...dataWarnings(snapshot), ...(snapshot.dataset.ambiguousIds.has(id) ? [ambiguity] : [])];
  return { row, explanation: explainRow(snapshot, row), warnings };
}

export function nextRowsAsJson(snapshot: Snapshot, count: number, by?: QueueOrder) {
  requireNoBrokenLf(snapshot);
  const queued = nextRows(snapshot, count, by);
  const rows = queued.map(({ row }) => row);
  const likeliest = likeliestClassesOf(snapshot, rows, LIKELIEST_CLASSES);
  const [{ task, dataset }, byVotes] = [snapshot, labelsFromVotes(snapshot)];
  return {
    rows: queued.map(({ row, id, text, reason, picked }, at) => ({
      id,
      text,
      ...(dataset.schema.image && { picture: placeOfPicture(snapshot, dataset.rows.at(row)) ?? null }),
      ...listAsData(task, byVotes(row).label, dataset.rows.at(row)),
      likeliest: likeliest[at],
      reason,
      picked,
    })),
  };
}

export async function suggestionsAsJson(snapshot: Snapshot, count: number, job: Job) {
  requireNoBrokenLf(snapshot);
  const suggestions = await suggestWithCode(snapshot, count, job);
  return { suggestions: suggestions.map((each) => ({ label: each.className, ...each })) };
}

export async function groupsAsJson(snapshot: Snapshot, count: number, job: Job) {
  requireNoBrokenLf(snapshot);
  const found = await groupWithCode(snapshot, job);
  return { ...found, groups: found.groups.slice(0, count) };
}

export function trainingAsJson({ model, trainedOn, test, alsoInTest, run, report }: RunSummary) {
  return { model, trainedOn, test, alsoInTest, run, report };
}
