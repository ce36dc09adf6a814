// How the two kinds of custom request are served: queries about the figures that are shown, and jobs.

import path from "node:path";
import { type CancellationToken, type Connection, LSPErrorCodes, ResponseError } from "vscode-languageserver";
import {
  BrokenLfsError,
  describeProblem,
  InputError,
  type Job,
  messageOf,
  OutdatedRunError,
  type Progress,
  splitPart,
  type View,
} from "../../../engine/index.ts";
import {
  CompareRunsRequest,
  ConflictMapRequest,
  ConflictsRequest,
  GroupsRequest,
  type JobFailure,
  type JobParams,
  JobProgress,
  type JobRequest,
  LfsRequest,
  MuteRequest,
  PlaceRequest,
  type Query,
  RowCountsRequest,
  RunRequest,
  RunsRequest,
  SuggestionsRequest,
} from "../messages.ts";
import { toPath, toUri } from "../places.ts";
import type { LiveProject } from "../workspace/live-project.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** Runs a request's work, and turns its cancellation or failure into the response. */
async function respond<Result>(
  root: string,
  token: CancellationToken,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result | ResponseError<JobFailure>> {
  const cancellation = new AbortController();
  token.onCancellationRequested(() => cancellation.abort());
  if (token.isCancellationRequested) cancellation.abort();
  try {
    return await work(cancellation.signal);
  } catch (error) {
    return cancellation.signal.aborted
      ? new ResponseError(LSPErrorCodes.RequestCancelled, "Cancelled.")
      : toResponse(error, root);
  }
}

/** While only a preview of the corpus is shown, its rows would mislead, so only these queries are answered. */
const WITHOUT_ROWS = [LfsRequest, MuteRequest, PlaceRequest, RunsRequest, RunRequest, CompareRunsRequest].map(
  ({ method }) => method,
);

/** While no LF has votes, because all are running or broken, these would report that no row is covered. */
const ABOUT_VOTES = [ConflictsRequest, ConflictMapRequest, RowCountsRequest, GroupsRequest, SuggestionsRequest].map(
  ({ method }) => method,
);

function canAnswer({ isPreviewing, incomplete }: LiveProject, method: string): boolean {
  if (isPreviewing) return WITHOUT_ROWS.includes(method);
  return !(incomplete?.lacksVotes && ABOUT_VOTES.includes(method));
}

export type OnQuery = <Params, Result>(
  type: Query<Params, Result>,
  work: (
    view: View,
    params: Params,
    context: { job: Job; project: LiveProject },
  ) => Result | null | Promise<Result | null>,
) => void;

/** If newer figures arrive while a query is being answered, its work starts again on those. */
export function queryHandler(connection: Connection, workspace: Workspace): OnQuery {
  return (type, work) =>
    connection.onRequest(type.method, (params, token) => {
      const root = toPath(params.project);
      return respond(root, token, async (cancelled) => {
        const project = workspace.find(root);
        while (project?.view && canAnswer(project, type.method)) {
          const { view, outdated } = project;
          try {
            const job = { signal: AbortSignal.any([cancelled, outdated]), report: reporter(connection, params) };
            return await work(view, params, { job, project });
          } catch (error) {
            if (error !== outdated.reason) throw error;
          }
        }
        return null;
      });
    });
}

const PROGRESS_EVERY_MS = 100;

function reporter(connection: Connection, { progressToken }: JobParams): (progress: Progress) => void {
  let nextReportAt = 0;
  return (progress) => {
    if (progressToken === undefined || Date.now() < nextReportAt) return;
    nextReportAt = Date.now() + PROGRESS_EVERY_MS;
    void connection.sendProgress(JobProgress, progressToken, progress);
  };
}

export type OnJob = <Params, Result>(
  type: JobRequest<Params, Result>,
  work: (root: string, params: Params, job: Job) => Promise<Result>,
) => void;

export function jobHandler(connection: Connection): OnJob {
  return (type, work) =>
    connection.onRequest(type.method, (params, token) => {
      const root = toPath(params.project);
      return respond(root, token, (signal) => work(root, params, { signal, report: reporter(connection, params) }));
    });
}

function toResponse(error: unknown, root: string): ResponseError<JobFailure> {
  const broken = error instanceof BrokenLfsError ? error.problems[0] : undefined;
  const location = error instanceof InputError ? error.location : broken?.location;
  const message = broken ? `${messageOf(error)} ${describeProblem(broken)}` : messageOf(error);
  return new ResponseError(LSPErrorCodes.RequestFailed, message, {
    file: location && toUri(splitPart(path.resolve(root, location.file)).file),
    line: location?.line,
    fixedBy: error instanceof InputError ? error.fixedBy : undefined,
    outdatedRun: error instanceof OutdatedRunError ? error.run : undefined,
  });
}
