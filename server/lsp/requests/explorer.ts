import path from "node:path";
import type { RowSet, Summary, Task, View } from "../../../engine/index.ts";
import {
  classTableOf,
  compareRuns,
  conflictingPairs,
  conflictMap,
  countRowSets,
  describeEdits,
  describeKinds,
  describeMuting,
  describePolarity,
  describeRightSide,
  describeScore,
  describeScores,
  describeSet,
  describeSides,
  hasOnlyPlainVotes,
  InputError,
  type LfOrder,
  listFigures,
  listRows,
  listRuns,
  type Obstacle,
  percent,
  readReport,
  readRun,
  requireNoBrokenLf,
  requirePairs,
  type ShownLf,
  type Snapshot,
  sliceTableOf,
  sortLfs,
  thumbnailsOf,
  wordsOf,
} from "../../../engine/index.ts";
import {
  CheckExportRequest,
  CompareRunsRequest,
  ConflictMapRequest,
  ConflictsRequest,
  type ConflictWords,
  LfsRequest,
  type ListedLf,
  MuteRequest,
  PlaceRequest,
  RowCountsRequest,
  RowsRequest,
  RunRequest,
  RunsRequest,
  ThumbnailsRequest,
} from "../messages.ts";
import { toUri } from "../places.ts";
import type { LiveProject } from "../workspace/live-project.ts";
import type { OnQuery } from "./handlers.ts";
import { summariseRun } from "./run-summary.ts";

const OBSTACLES: Record<Obstacle, string> = {
  "baseline-error": "can't compare: that version has an error",
  "lf-error": "can't compare: an LF has an error",
  running: "running…",
};

const SETS_WITHOUT_VOTES: RowSet["kind"][] = ["search", "slice"];

/** The requests behind the sidebar's lists. */
export function serveExplorer(onQuery: OnQuery): void {
  onQuery(ConflictsRequest, async ({ snapshot }, { limit }, { job }) => {
    const { pairs, total } = await conflictingPairs(snapshot, job, limit);
    return {
      total,
      pairs: pairs.map((pair) => ({ ...pair, rightSide: describeRightSide(pair), byKind: describeKinds(pair) })),
      words: conflictWordsOf(snapshot),
    };
  });
  onQuery(ConflictMapRequest, async ({ snapshot }, _, { job }) => ({
    ...(await conflictMap(snapshot, job)),
    words: conflictWordsOf(snapshot),
  }));

  onQuery(LfsRequest, (view, { order, limit }, { project }) => ({
    total: view.snapshot.allLfs.length,
    lfs: sortLfs(view.snapshot, order)
      .slice(0, limit)
      .map((lf) => toListedLf(lf, view.snapshot.task, order)),
    score: scoreOf(view, project),
    edits: describeEdits(view),
    muting: describeMuting(view),
    noBaseline: project.noBaseline ?? whyNotCompared(view, project),
  }));
  onQuery(MuteRequest, (_, { lfs, isMuted }, { project }) => project.mute(lfs, isMuted));
  onQuery(PlaceRequest, ({ snapshot: { root, allLfs, locate } }, { lf: name }) => {
    const lf = allLfs.find((each) => each.name === name);
    if (!lf) throw new InputError("There is no LF of this name now.");
    const { file, line = 1, cell } = lf.location ?? locate("voteColumns");
    return { file: toUri(path.resolve(root, file)), line, cell };
  });

  onQuery(RowsRequest, async (view, { set, ...page }, { job, project }) =>
    project.incomplete?.lacksVotes && !SETS_WITHOUT_VOTES.includes(set.kind)
      ? null
      : { ...(await listRows(view, set, page, job)), ...describeSet(view, set), classes: view.whole.config.classes },
  );
  onQuery(ThumbnailsRequest, ({ snapshot }, wanted, { job }) => thumbnailsOf(snapshot.dataset, wanted, job));
  onQuery(RowCountsRequest, (view, _, { job }) => countRowSets(view, job));

  onQuery(CheckExportRequest, ({ whole }, { of }, { project }) => {
    // The job itself waits for a running refresh, which may clear an error.
    if (project.failure || project.incomplete?.state === "running") return;
    if (of === "facts") requirePairs(whole);
    requireNoBrokenLf(whole);
  });

  onQuery(RunsRequest, async ({ snapshot: { root } }, { limit }) => {
    const { runs, total } = await listRuns(root, limit);
    return {
      total,
      runs: runs.map((run) => ({
        ...run,
        scores: run.record?.test ? describeScores(run.record.test, run.record.positive) : "no test set",
      })),
    };
  });
  onQuery(RunRequest, async ({ snapshot }, { number }) => {
    const summary = summariseRun(await readRun(snapshot.root, number), snapshot);
    const report = await readReport(snapshot.root, number);
    const { test } = report ?? {};
    return {
      summary,
      report,
      slices: test?.slices && sliceTableOf(test),
      classes: test?.classes && classTableOf(test.classes),
    };
  });
  onQuery(CompareRunsRequest, ({ snapshot: { root } }, { runs }) => compareRuns(root, runs));
}

function whyNotCompared({ obstacle }: View, { failure, incomplete }: LiveProject): string | undefined {
  if (failure) return "can't compare: bad config or data";
  if (incomplete?.state === "running") return OBSTACLES.running;
  return obstacle ? OBSTACLES[obstacle] : incomplete && "can't compare: some votes are old or missing";
}

function scoreOf({ snapshot }: View, { incomplete }: LiveProject): Summary | undefined {
  if (!incomplete?.lacksVotes || snapshot.sample) return describeScore(snapshot);
  return { brief: incomplete.state === "running" ? "running…" : "no votes to score", full: incomplete.message };
}

function conflictWordsOf(snapshot: Snapshot): ConflictWords | undefined {
  return hasOnlyPlainVotes(snapshot) ? undefined : wordsOf(snapshot.task);
}

function toListedLf(lf: ShownLf, task: Task, { by }: LfOrder): ListedLf {
  const figures = listFigures(lf, task);
  const { polarity, overlap } = lf.sampled?.lf ?? lf;
  const sortable = [
    ...figures,
    ...(figures.length > 1 ? [{ kind: "overlap", text: `overlap ${percent(overlap)}` }] : []),
  ];
  return {
    name: lf.name,
    classes: describePolarity({ polarity }, task),
    sides: describeSides({ polarity }, task),
    figures: figures.map(({ text }) => text),
    // Figures from a sample keep their order, since the first carries the "≈".
    sortedBy: lf.sampled ? undefined : sortable.find(({ kind }) => kind === by)?.text,
    overlap: `${lf.sampled ? "≈ " : ""}${percent(overlap)}`,
    isMuted: lf.isMuted ?? false,
    isFailing: lf.errors > 0,
  };
}
