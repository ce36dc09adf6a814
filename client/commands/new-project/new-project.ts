import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import {
  type Answers,
  CreateProjectRequest,
  DataFilesRequest,
  DocumentFoldersRequest,
  DownloadEncoderRequest,
  PictureFoldersRequest,
  type Plan,
  PlanRequest,
  type Proposal,
  ProposeRequest,
  type Question,
  type Reading,
  type Script,
  ScriptFilesRequest,
} from "../../../server/lsp/messages.ts";
import type { Server } from "../../connection/server.ts";
import { askForDataFile } from "../../ui/dialogs.ts";
import { withoutIcons, withoutMarkup } from "../../ui/plain-text.ts";
import { openProject } from "../get-started.ts";
import { runJob, showFailure, showResult, tryJob } from "../jobs.ts";
import { askAboutScript } from "./ask-about-script.ts";
import { askHowToRead } from "./ask-how-to-read.ts";
import { askHowToStart, type Start } from "./ask-how-to-start.ts";
import { Wizard } from "./wizard.ts";

const NOTIFICATION_GAP_MS = 1000;

export async function newProject(context: vscode.ExtensionContext, server: Server): Promise<void> {
  const wizard = new Wizard("New Project");
  const chosen = await askForPlan(wizard, server).finally(() => wizard.dispose());
  if (!chosen) return;
  const { folder, language, meaning } = chosen;
  const project = String(folder);
  const download = vscode.workspace.isTrusted ? meaning?.download : undefined;
  const fetched =
    download &&
    (await tryJob(server, "Getting the encoder", DownloadEncoderRequest, { project, encoder: download.name }));
  // The key is consent on the command line, so it must not outlast a download that was cancelled.
  const isLeftOff = fetched && !fetched.result;
  const plan = { ...chosen.plan, ...(isLeftOff ? {} : meaning?.settings), language };
  const result = await runJob(server, "Creating the project", CreateProjectRequest, { project, plan });
  if (!result) return;
  const leftOff = 'Without the encoder, meaning is off. To try again, add "meaning": true to lflens.json.';
  // VS Code hides the fourth notification within 800 ms, and a quick download adds its progress to the wizard's.
  if (isLeftOff || plan.meaning) await setTimeout(NOTIFICATION_GAP_MS);
  // There is only one notification. With meaning, it comes later and offers Train.
  if (isLeftOff) showResult(server, { ...result, warnings: [leftOff, fetched.failure?.message ?? ""] });
  else if (plan.meaning) server.log.info(result.summary);
  else showResult(server, result);
  await openProject(context, folder, vscode.Uri.parse(result.file));
}

/** This and the functions below return nothing if the user leaves the wizard. */
async function askForPlan(
  wizard: Wizard,
  server: Server,
): Promise<({ folder: vscode.Uri; plan: Plan } & Start) | undefined> {
  const first = await chooseData(wizard, server, true);
  if (!first) return undefined;
  const folder = vscode.workspace.getWorkspaceFolder(first)?.uri ?? vscode.Uri.joinPath(first, "..");
  const project = folder.toString();
  const isScript = /\.(?:py|ipynb)$/i.test(first.path);
  const found = isScript
    ? await askAboutScript(wizard, server, project, first.path.slice(folder.path.length + 1))
    : { scripts: [] };
  if (!found) return undefined;
  const { scripts, proposal } = found;
  let read = proposal && { proposal, reading: {} };
  if (!read) {
    const file = isScript ? await chooseData(wizard, server, false) : first;
    read = file && (await readData(wizard, server, project, file, scripts));
  }
  if (!read) return undefined;
  const answered = await askQuestions(wizard, server, project, read.proposal);
  if (!answered) return undefined;
  const plan = { ...answered, ...read.reading };
  const start = await askHowToStart(wizard, server, project, plan);
  return start && { folder, plan, ...start };
}

/** Reads the file, and asks for whatever it can't be read without, such as its encoding or its sheet. */
async function readData(
  wizard: Wizard,
  server: Server,
  project: string,
  file: vscode.Uri,
  scripts: Script[],
): Promise<{ proposal: Proposal; reading: Reading } | undefined> {
  const reading: Reading = {};
  for (let data = file; ; ) {
    const params = { project, data: data.toString(), reading, scripts };
    const { result: proposal, failure } = await tryJob(server, "Reading the data", ProposeRequest, params);
    if (!failure) return proposal && { proposal, reading };
    const key = failure.data?.fixedBy;
    if (key) {
      const answer = await askHowToRead(wizard, key, withoutMarkup(failure.message));
      if (!answer) return undefined;
      Object.assign(reading, answer);
      continue;
    }
    const parts = data === file ? await server.client.sendRequest(DataFilesRequest, { project: file.toString() }) : [];
    if (parts.length === 0) return void showFailure(server, failure);
    const items = parts.map((name) => ({ name, label: withoutIcons(name) }));
    const part = await wizard.pick("which sheet or table holds the rows?", items);
    if (!part) return undefined;
    data = vscode.Uri.joinPath(file, "..", part.name);
  }
}

async function chooseData(wizard: Wizard, server: Server, offersScripts: boolean): Promise<vscode.Uri | undefined> {
  await server.start();
  const folders = vscode.workspace.workspaceFolders?.map(({ uri }) => uri) ?? [];
  const found: (vscode.QuickPickItem & { uri?: vscode.Uri })[] = [];
  const kinds = [
    ...(offersScripts ? [{ type: ScriptFilesRequest, description: "Snorkel LFs" }] : []),
    { type: DataFilesRequest },
    { type: DocumentFoldersRequest, description: "Documents" },
    ...(offersScripts ? [{ type: PictureFoldersRequest, description: "Pictures" }] : []),
  ];
  for (const folder of folders)
    for (const { type, ...description } of kinds)
      for (const name of await server.client.sendRequest(type, { project: folder.toString() })) {
        const uri = vscode.Uri.joinPath(folder, name);
        found.push({ uri, label: withoutIcons(vscode.workspace.asRelativePath(uri)), ...description });
      }
  const question = "which file holds the rows?";
  const browse: (typeof found)[number] = { label: "$(folder-opened) Browse…" };
  const chosen = found.length > 0 ? await wizard.pick(question, [...found, browse]) : browse;
  return chosen && (chosen.uri ?? askForDataFile(`New Project: ${question}`, folders[0]));
}

async function askQuestions(
  wizard: Wizard,
  server: Server,
  project: string,
  proposal: Proposal,
): Promise<Plan | undefined> {
  for (const answers: Answers = {}; ; ) {
    const step = await server.client.sendRequest(PlanRequest, { project, proposal, answers });
    if ("plan" in step) return step.plan;
    const answer = await ask(wizard, step.question, answers);
    if (!answer) return undefined;
    Object.assign(answers, answer);
  }
}

/** The likeliest choice comes first, and Enter accepts it unless it would be a guess. */
async function ask(
  wizard: Wizard,
  { key, wording, hint = "", choices, needsAnswer }: Question,
  { task = "single-label" }: Answers,
): Promise<Answers | undefined> {
  const [{ answer: likeliest }] = choices;
  if (key === "classes") {
    const classes = await wizard.names(
      wording,
      withoutMarkup(hint),
      task === "single-label" ? 2 : 1,
      likeliest.classes,
    );
    return classes && { classes };
  }
  if (choices.length === 1 && !needsAnswer && key !== "text" && key !== "label") return likeliest;
  const items = choices.map(({ answer, label, detail = "" }) => ({
    answer,
    label: withoutIcons(label),
    description: withoutIcons(detail),
  }));
  return (await wizard[needsAnswer ? "pickWithoutDefault" : "pick"](wording, items, hint))?.answer;
}
