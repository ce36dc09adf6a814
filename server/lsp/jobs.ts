import path from "node:path";
import { type Connection, LSPErrorCodes, type RequestType, ResponseError } from "vscode-languageserver";
import { BrokenLfsError, describeProblem, InputError, messageOf } from "../../engine/problem.ts";
import { describeRun, describeWritten } from "../../engine/project/describe.ts";
import { exportLabels, type Written } from "../../engine/project/export.ts";
import { createProject, requireNoProject } from "../../engine/project/init/create.ts";
import { findDataFiles, propose } from "../../engine/project/init/propose.ts";
import { predictFile } from "../../engine/project/predict.ts";
import { train } from "../../engine/project/train.ts";
import type { Progress, Task } from "../../engine/task.ts";
import {
  CreateProjectRequest,
  DataFilesRequest,
  ExportLabelsRequest,
  type JobFailure,
  type JobParams,
  JobProgress,
  type JobResult,
  PredictRequest,
  ProposeRequest,
  TrainRequest,
} from "./messages.ts";
import { toPath, toUri } from "./places.ts";
import type { Workspace } from "./workspace.ts";

const PROGRESS_EVERY_MS = 100;

/** The requests behind the palette's commands. */
export function serveJobs(connection: Connection, workspace: Workspace): void {
  function serve<Params extends JobParams, Result>(
    type: RequestType<Params, Result, JobFailure>,
    work: (root: string, params: Params, task: Task) => Promise<Result>,
  ): void {
    connection.onRequest(type.method, async (params: Params, token) => {
      const root = toPath(params.project);
      const cancellation = new AbortController();
      token.onCancellationRequested(() => cancellation.abort());
      if (token.isCancellationRequested) cancellation.abort();
      let nextReportAt = 0;
      const report = (progress: Progress): void => {
        if (params.progressToken === undefined || Date.now() < nextReportAt) return;
        nextReportAt = Date.now() + PROGRESS_EVERY_MS;
        void connection.sendProgress(JobProgress, params.progressToken, progress);
      };
      try {
        return await work(root, params, { signal: cancellation.signal, report });
      } catch (error) {
        return cancellation.signal.aborted
          ? new ResponseError(LSPErrorCodes.RequestCancelled, "Cancelled.")
          : toResponse(error, root);
      }
    });
  }

  serve(TrainRequest, async (root, _params, task) => {
    const run = await train(await workspace.projectAt(root).settled(task), {}, task);
    return {
      summary: describeRun(run).join(" "),
      warnings: run.warnings,
      file: toUri(path.join(root, run.run, "run.json")),
    };
  });
  serve(ExportLabelsRequest, async (root, { out, withColumns, fill }, task) =>
    toResult(
      await exportLabels(await workspace.projectAt(root).settled(task), toPath(out), { withColumns, fill }, task),
    ),
  );
  serve(PredictRequest, async (root, { input, out }, task) =>
    toResult(await predictFile(root, { input: toPath(input), out: toPath(out), withColumns: true }, task)),
  );
  serve(DataFilesRequest, async (root) => findDataFiles(root));
  serve(ProposeRequest, async (root, { data, reading }) => {
    requireNoProject(root);
    return propose(root, toPath(data), reading);
  });
  serve(CreateProjectRequest, async (root, { plan }, task) => {
    const { files, lfFile } = await createProject(root, plan, task);
    workspace.discoverFrom(path.join(root, lfFile));
    return { summary: `Wrote ${files.join(", ")}.`, warnings: [], file: toUri(path.join(root, lfFile)) };
  });
}

function toResult(written: Written): JobResult {
  const summary = describeWritten({ ...written, file: path.basename(written.file) }, "a label");
  return { summary, warnings: written.warnings, file: toUri(written.file) };
}

function toResponse(error: unknown, root: string): ResponseError<JobFailure> {
  const broken = error instanceof BrokenLfsError ? error.problems[0] : undefined;
  const location = error instanceof InputError ? error.location : broken?.location;
  const message = broken ? `${messageOf(error)} ${describeProblem(broken)}` : messageOf(error);
  return new ResponseError(LSPErrorCodes.RequestFailed, message, {
    file: location && toUri(path.resolve(root, location.file)),
    line: location?.line,
    fixedBy: error instanceof InputError ? error.fixedBy : undefined,
  });
}
