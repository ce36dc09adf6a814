import path from "node:path";
import * as vscode from "vscode";
import {
  type Answers,
  CreateProjectRequest,
  DataFilesRequest,
  DocumentFoldersRequest,
  DownloadEncoderRequest,
  type FileResult,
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
import { showResult, tryJob } from "../jobs.ts";
import { type AboutScript, askAboutScript } from "./ask-about-script.ts";
import { askForFolder } from "./ask-for-folder.ts";
import { askHowToRead } from "./ask-how-to-read.ts";
import { askHowToStart, type Start } from "./ask-how-to-start.ts";
import { Wizard } from "./wizard.ts";

export async function newProject(context: vscode.ExtensionContext, server: Server): Promise<void> {
  const wizard = new Wizard("New Project", server);
  const made = await wizard.run(() => makeProject(wizard));
  if (!made) return;
  const { folder, result, hasMeaning, whyLeftOff } = made;
  const leftOff = 'Without the encoder, meaning is off. To try again, add "meaning": true to lflens.json.';
  // There is only one notification. With meaning, it comes later and offers Train.
  if (whyLeftOff !== undefined) showResult(server, { ...result, warnings: [leftOff, whyLeftOff] });
  else if (hasMeaning) server.log.info(result.summary);
  else showResult(server, result);
  await openProject(context, folder, vscode.Uri.parse(result.file));
}

async function makeProject(
  wizard: Wizard,
): Promise<{ folder: vscode.Uri; result: FileResult; hasMeaning?: boolean; whyLeftOff?: string } | undefined> {
  const chosen = await askForPlan(wizard);
  if (!chosen) return undefined;
  wizard.hide();
  const { folder, language, meaning } = chosen;
  const project = String(folder);
  const download = vscode.workspace.isTrusted ? meaning?.download : undefined;
  const fetched =
    download &&
    (await wizard.once(() =>
      tryJob(wizard.server, "Getting the encoder", DownloadEncoderRequest, { project, encoder: download.name }),
    ));
  // The key is consent on the command line, so it must not outlast a download that was cancelled.
  const isLeftOff = fetched && !fetched.result;
  const plan = { ...chosen.plan, ...(isLeftOff ? {} : meaning?.settings), language };
  const result = await wizard.job("Creating the project", CreateProjectRequest, { project, plan });
  const whyLeftOff = isLeftOff ? (fetched.failure?.message ?? "") : undefined;
  return result && { folder, result, hasMeaning: Boolean(plan.meaning), whyLeftOff };
}

/** This and the functions below return nothing if the user leaves the wizard. */
async function askForPlan(wizard: Wizard): Promise<({ folder: vscode.Uri; plan: Plan } & Start) | undefined> {
  const first = await chooseData(wizard, true);
  if (!first) return undefined;
  const folder = await askForFolder(wizard, first);
  if (!folder) return undefined;
  const project = folder.toString();
  const isScript = /\.(?:py|ipynb)$/i.test(first.path);
  // Python starts in the project's folder.
  if (isScript) await vscode.workspace.fs.createDirectory(folder);
  const found: AboutScript | undefined = isScript
    ? await askAboutScript(wizard, project, path.posix.relative(folder.path, first.path))
    : { scripts: [] };
  if (!found) return undefined;
  const { scripts, proposal, python } = found;
  let read = proposal && { proposal, reading: {} };
  if (!read) {
    const file = isScript ? await chooseData(wizard, false) : first;
    read = file && (await readData(wizard, project, file, scripts));
  }
  if (!read) return undefined;
  const answered = await askQuestions(wizard, project, read.proposal);
  if (!answered) return undefined;
  const plan = { ...answered, ...read.reading, python };
  const start = await askHowToStart(wizard, project, plan);
  return start && { folder, plan, ...start };
}

/** Reads the file, and asks for whatever it can't be read without, such as its encoding or its sheet. */
async function readData(
  wizard: Wizard,
  project: string,
  file: vscode.Uri,
  scripts: Script[],
): Promise<{ proposal: Proposal; reading: Reading } | undefined> {
  const { server } = wizard;
  const reading: Reading = {};
  for (let data = file; ; ) {
    const params = { project, data: data.toString(), reading, scripts };
    const { result: proposal, failure } = await wizard.once(() =>
      tryJob(server, "Reading the data", ProposeRequest, params),
    );
    if (!failure) return proposal && { proposal, reading };
    const key = failure.data?.fixedBy;
    if (key) {
      const answer = await askHowToRead(wizard, key, withoutMarkup(failure.message));
      if (!answer) return undefined;
      Object.assign(reading, answer);
      continue;
    }
    const parts =
      data === file
        ? await wizard.once(() => server.client.sendRequest(DataFilesRequest, { project: file.toString() }))
        : [];
    if (parts.length === 0) throw failure;
    const items = parts.map((name) => ({ name, label: withoutIcons(name) }));
    const part = await wizard.pick("which sheet or table holds the rows?", items);
    if (!part) return undefined;
    data = vscode.Uri.joinPath(file, "..", part.name);
  }
}

type DataItem = vscode.QuickPickItem & { uri?: vscode.Uri };

async function chooseData(wizard: Wizard, offersScripts: boolean): Promise<vscode.Uri | undefined> {
  const folders = vscode.workspace.workspaceFolders?.map(({ uri }) => uri) ?? [];
  const found = await wizard.once(() => findData(wizard.server, folders, offersScripts));
  const question = offersScripts ? "which file holds the rows, or your Snorkel LFs?" : "which file holds the rows?";
  const browse: DataItem = { label: "$(folder-opened) Browse…" };
  const chosen = found.length > 0 ? await wizard.pick(question, [...found, browse]) : browse;
  return (
    chosen &&
    (chosen.uri ??
      wizard.once(() => askForDataFile(`New Project: ${question}`, folders[0], offersScripts ? ["py", "ipynb"] : [])))
  );
}

async function findData(server: Server, folders: vscode.Uri[], offersScripts: boolean): Promise<DataItem[]> {
  await server.start();
  const found: DataItem[] = [];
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
  return found;
}

async function askQuestions(wizard: Wizard, project: string, proposal: Proposal): Promise<Plan | undefined> {
  for (const answers: Answers = {}; ; ) {
    const step = await wizard.server.client.sendRequest(PlanRequest, { project, proposal, answers });
    if ("plan" in step) return step.plan;
    const answer = await ask(wizard, step.question);
    if (!answer) return undefined;
    Object.assign(answers, answer);
  }
}

/** The likeliest choice comes first, and Enter accepts it unless it would be a guess. */
async function ask(
  wizard: Wizard,
  { key, wording, hint = "", choices, leastClasses = 2, needsAnswer }: Question,
): Promise<Answers | undefined> {
  const [{ answer: likeliest }] = choices;
  if (key === "classes") {
    const classes = await wizard.names(wording, withoutMarkup(hint), leastClasses, likeliest.classes);
    return classes && { classes };
  }
  if (choices.length === 1 && !needsAnswer && key !== "text" && key !== "label") return likeliest;
  const items = choices.map(({ answer, label, detail = "" }) => ({
    answer,
    label: withoutIcons(label),
    description: withoutIcons(detail),
  }));
  return (await wizard.pick(wording, items, hint, !needsAnswer))?.answer;
}
