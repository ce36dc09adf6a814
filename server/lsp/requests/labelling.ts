import {
  detailOf,
  handLabelOf,
  hasSpans,
  labelByHand,
  offerRow,
  positionIn,
  resolveRow,
  type Standing,
  startOfLabelling,
  undoLabel,
} from "../../../engine/index.ts";
import { LabelRequest, MatchedRequest, NextRowRequest, PositionRequest, RowRequest, UndoRequest } from "../messages.ts";
import type { LiveProject } from "../workspace/live-project.ts";
import type { OnQuery } from "./handlers.ts";

/** The next row should be picked by a model that knows the last label, but a slow LF must not hold up the user. */
const REFIT_WAIT_MS = 1000;

/** The requests behind the row panel. */
export function serveLabelling(onQuery: OnQuery): void {
  const starts = new WeakMap<LiveProject, Standing>();
  onQuery(RowRequest, ({ snapshot }, { name }, { project }) =>
    detailOf(snapshot, name, project.caveat, starts.get(project)),
  );
  onQuery(MatchedRequest, ({ snapshot }, { name }, { project, job }) =>
    // The panel shows spans as they are, so the LFs need not run again.
    hasSpans(snapshot.task) ? [] : project.engine.matches(snapshot, resolveRow(snapshot, name), job),
  );
  onQuery(PositionRequest, (view, { set, name }, { job }) => positionIn(view, set, name, job));
  onQuery(NextRowRequest, async (view, { source, ...history }, { job }) => ({
    row: await offerRow(view, source, history, job),
  }));
  onQuery(LabelRequest, async ({ snapshot }, { name, label }, { project }) => {
    starts.set(project, startOfLabelling(snapshot, starts.get(project)));
    const row = resolveRow(snapshot, name);
    const undo = await labelByHand(snapshot, row, handLabelOf(snapshot, row, label));
    await refit(project);
    return undo;
  });
  onQuery(UndoRequest, async ({ snapshot }, { id, undo }, { project }) => {
    const isUndone = await undoLabel(snapshot, id, undo);
    await refit(project);
    return { isUndone };
  });
}

/** Whether the wait times out or the refresh fails, the label is saved, and diagnostics show any failure. */
function refit(project: LiveProject): Promise<unknown> {
  return project.settled({ signal: AbortSignal.timeout(REFIT_WAIT_MS) }).catch(() => {});
}
