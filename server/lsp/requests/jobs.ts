import path from "node:path";
import {
  describeDrift,
  describeExport,
  describeFacts,
  describeLoaded,
  describeWritten,
  exportFacts,
  exportLabels,
  exportModel,
  findDrift,
  type Job,
  keyOfStep,
  predictFile,
  READABLE_CARD,
  type Snapshot,
  summariseDrift,
  train,
  type Written,
  warnOfUnscoredRows,
  writeReport,
} from "../../../engine/index.ts";
import {
  DriftRequest,
  ExportFactsRequest,
  ExportLabelsRequest,
  ExportModelRequest,
  type FileResult,
  type JobRequest,
  type JobResult,
  LoadRowsRequest,
  PredictRequest,
  ReportRequest,
  TrainRequest,
} from "../messages.ts";
import { toPath, toUri } from "../places.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { serveAsking } from "./asking.ts";
import type { OnJob } from "./handlers.ts";
import { summariseRun } from "./run-summary.ts";
import { serveTestSet } from "./test-set.ts";

const MUTED = "The muted LFs voted too: muting changes only what the editor shows.";

/** The requests behind the palette's commands. */
export function serveJobs(onJob: OnJob, workspace: Workspace): void {
  /** Serves a job that needs the exact figures of the text in the editor. */
  function onJobWithFigures<Params, Result extends JobResult>(
    type: JobRequest<Params, Result>,
    work: (snapshot: Snapshot, params: Params, job: Job) => Promise<Result>,
  ): void {
    onJob(type, async (root, params, job) => {
      const project = workspace.projectAt(root);
      await project.loadRows(job, false);
      const result = await work(await project.settled(job, true), params, job);
      return project.view?.muting ? { ...result, warnings: [MUTED, ...result.warnings] } : result;
    });
  }

  onJobWithFigures(TrainRequest, async (snapshot, { mayDownload }, job) => {
    const run = await train(snapshot, { mayDownload, unsaved: new Map(workspace.documents.texts) }, job);
    // The report has this among its caveats, which a notification doesn't show.
    const warnings = [...warnOfUnscoredRows(snapshot), ...run.warnings];
    return { summary: summariseRun(run, snapshot), warnings, run: run.number };
  });
  onJobWithFigures(ExportLabelsRequest, async (snapshot, { out, withColumns, fill, run }, job) =>
    toResult(await exportLabels(snapshot, toPath(out), { withColumns, fill, run }, job), describeLabels),
  );
  onJobWithFigures(ExportFactsRequest, async (snapshot, { out, from, run }, job) =>
    toResult(await exportFacts(snapshot, toPath(out), { from, run }, job), describeFacts),
  );
  onJobWithFigures(ReportRequest, async (snapshot, { out }, job) =>
    toResult(await writeReport(snapshot, toPath(out), job), ({ file }) => `Wrote the report to ${file}.`),
  );
  onJobWithFigures(DriftRequest, async (snapshot, { input }, job) => {
    const drift = await findDrift(snapshot, { input: toPath(input) }, job);
    return { summary: summariseDrift(drift), warnings: drift.warnings, text: describeDrift(drift) };
  });
  onJob(PredictRequest, async (root, { input, out, run }, job) =>
    toResult(
      await predictFile({ root, run }, { input: toPath(input), out: toPath(out), withColumns: true }, job),
      describeLabels,
    ),
  );
  onJob(ExportModelRequest, async (root, { out, run }, job) => {
    const exported = await exportModel(root, { out: toPath(out), run }, job);
    const summary = describeExport({ ...exported, folder: path.basename(exported.folder) });
    const file = toUri(path.join(exported.folder, READABLE_CARD));
    return { summary, warnings: exported.warnings, file, step: keyOfStep({ kind: "export", run: exported.card.run }) };
  });
  onJob(LoadRowsRequest, async (root, _, job) => ({
    summary: describeLoaded(await workspace.projectAt(root).loadRows(job, true)),
    warnings: [],
  }));
  serveAsking(onJob, workspace);
  serveTestSet(onJob, workspace);
}

const describeLabels = (written: Written): string => describeWritten(written, "a label");

/** A notification is narrow, so the summary names the file without its folder. */
function toResult<Output extends { file: string; warnings: string[] }>(
  output: Output,
  describe: (output: Output) => string,
): FileResult {
  const { file, warnings } = output;
  return { summary: describe({ ...output, file: path.basename(file) }), warnings, file: toUri(file) };
}
