// The commands that write files: Export Labels, Export Facts, Write Report, Predict File and Export Model.

import * as vscode from "vscode";
import {
  CheckExportRequest,
  ExportFactsRequest,
  ExportLabelsRequest,
  ExportModelRequest,
  type FileResult,
  type JobParams,
  type JobRequest,
  type LabelOptions,
  PredictRequest,
  ReportRequest,
  type RunChoice,
  RunsRequest,
} from "../../server/lsp/messages.ts";
import type { Server } from "../connection/server.ts";
import type { NextStepLine } from "../sidebar/next-step.ts";
import type { Subject } from "../sidebar/tree.ts";
import { askForDataFile, askForFolder, askForOutput } from "../ui/dialogs.ts";
import { notify } from "../ui/notifications.ts";
import { chooseProject, chooseTrustedProject } from "./choose-project.ts";
import { offerRuns } from "./compare-runs.ts";
import { openFile, runJob, showFailure, showResult, tryJob } from "./jobs.ts";
import { trainModel } from "./train.ts";

const LABEL_CHOICES: (vscode.QuickPickItem & { options: LabelOptions })[] = [
  { label: "Labels", detail: "Each row's id, label and class probabilities", options: {} },
  { label: "Labels and the rows' own columns", detail: "Ready to train on elsewhere", options: { withColumns: true } },
  {
    label: "Labels and columns, with gaps filled",
    detail: "The trained end model labels the rows on which no LF votes",
    options: { withColumns: true, fill: true },
  },
];

const LABEL_FILES = {
  "CSV or JSON Lines": ["csv", "jsonl"],
  "Spans as CoNLL or PubTator": ["conll", "bilou", "pubtator"],
};

export async function exportLabels(server: Server): Promise<void> {
  const project = await chooseTrustedProject(server);
  if (!project || !(await canExport(server, project, "labels"))) return;
  const choice = await vscode.window.showQuickPick(LABEL_CHOICES, { title: "Export Labels" });
  if (!choice || (choice.options.fill && !(await ensureModel(server, project, "fill the gaps with")))) return;
  const out = await askForOutput("Export Labels", project, "labels.csv", LABEL_FILES);
  if (!out) return;
  const withoutModel = { label: "Export without filling the gaps", params: { fill: false } };
  await exportWithModel(
    server,
    "Exporting labels",
    ExportLabelsRequest,
    { project, out, ...choice.options },
    withoutModel,
  );
}

export async function exportFacts(server: Server): Promise<void> {
  const project = await chooseTrustedProject(server);
  if (!project || !(await canExport(server, project, "facts"))) return;
  const out = await askForOutput("Export Facts", project, "facts.csv");
  if (!out) return;
  const withoutModel = { label: "Export by the LFs' votes", params: { from: "votes" as const } };
  await exportWithModel(server, "Exporting facts", ExportFactsRequest, { project, out }, withoutModel);
}

export async function writeReport(server: Server): Promise<void> {
  const project = await chooseTrustedProject(server);
  if (!project || !(await canExport(server, project, "labels"))) return;
  const out = await askForOutput("Write Report", project, "report.html", { "Web page": ["html"] });
  const result = out && (await runJob(server, "Writing the report", ReportRequest, { project, out }));
  if (!result) return;
  // A browser can't open a file on a remote machine.
  showResult(
    server,
    result,
    vscode.env.remoteName ? {} : { Open: () => vscode.env.openExternal(vscode.Uri.parse(out)) },
  );
}

/** `subject` is a run that was clicked in the sidebar. Without one, the latest run is used. */
export async function predictFile(server: Server, subject?: Subject): Promise<void> {
  const project = subject?.project ?? (await chooseProject(server));
  if (!project || !(await ensureModel(server, project, "classify rows with"))) return;
  const input = (await askForDataFile("Rows to Classify", vscode.Uri.parse(project)))?.toString();
  const out = input && (await askForOutput("Save Predictions", project, "predictions.csv", LABEL_FILES));
  const result =
    out && (await runJob(server, "Predicting", PredictRequest, { project, input, out, run: subject?.run }));
  if (result) showResult(server, result, { Open: () => openFile(result.file) });
}

export async function exportModel(server: Server, nextStep: NextStepLine, subject?: Subject): Promise<void> {
  const project = subject?.project ?? (await chooseTrustedProject(server));
  if (!project || !(await ensureModel(server, project, "export"))) return;
  const { runs } = subject ? { runs: [] } : await offerRuns(server, project);
  const chosen =
    runs.length > 1
      ? await vscode.window.showQuickPick(runs, { title: "Export the model of which run?" })
      : { number: subject?.run };
  const out = chosen && (await askForFolder("Export Model", project, "model"));
  const result =
    out && (await runJob(server, "Exporting the model", ExportModelRequest, { project, out, run: chosen.number }));
  if (!result) return;
  const card = vscode.Uri.parse(result.file);
  showResult(server, result, { "Open Model Card": () => vscode.commands.executeCommand("markdown.showPreview", card) });
  await nextStep.skip(project, result.step);
}

/** Says what would stop an export before the user is asked for a file. */
function canExport(server: Server, project: string, of: "labels" | "facts"): Promise<boolean> {
  return server.ask(CheckExportRequest, { project, of }).then(
    () => true,
    (failure) => {
      void showFailure(server, failure);
      return false;
    },
  );
}

/** Says that there is no model before the user is asked for files. A project that has no figures yet leaves it to the job. */
async function ensureModel(server: Server, project: string, purpose: string): Promise<boolean> {
  if ((await server.ask(RunsRequest, { project, limit: 0 }))?.total !== 0) return true;
  void notify("info", `There is no trained model to ${purpose}.`, { Train: "lflens.train" });
  return false;
}

interface Choice<Params> extends vscode.QuickPickItem {
  params?: Partial<Params>;
  trains?: boolean;
}

/**
 * Runs an export that may use the end model. Where that model no longer fits the project, the user chooses between
 * training again, going on `withoutModel`, and using it all the same.
 */
async function exportWithModel<Params extends RunChoice>(
  server: Server,
  title: string,
  type: JobRequest<Params, FileResult>,
  params: NoInfer<JobParams & Params>,
  withoutModel: Choice<NoInfer<Params>>,
): Promise<void> {
  const { result, failure } = await tryJob(server, title, type, params);
  if (result) showResult(server, result, { Open: () => openFile(result.file) });
  if (!failure) return;
  const run = failure.data?.outdatedRun;
  if (run === undefined) return void showFailure(server, failure);

  const choices: Choice<Params>[] = [
    { label: "Train again, then export", detail: failure.message, trains: true },
    withoutModel,
    { label: `Use run ${run} all the same`, params: { run } as Partial<Params> },
  ];
  const options = { title: "The end model is out of date", ignoreFocusOut: true };
  const chosen = await vscode.window.showQuickPick(choices, options);
  if (!chosen || (chosen.trains && !(await trainModel(server, params.project)))) return;
  await exportWithModel(server, title, type, { ...params, ...chosen.params }, withoutModel);
}
