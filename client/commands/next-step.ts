// Starts the step that the top of the sidebar names.
import * as vscode from "vscode";
import { AddTestSetRequest, type NextStep } from "../../server/lsp/messages.ts";
import type { Server } from "../connection/server.ts";
import type { Panels } from "../panels/panels.ts";
import type { Sidebar } from "../sidebar/sidebar.ts";
import { showCode } from "../ui/code-editor.ts";
import { askForDataFile } from "../ui/dialogs.ts";
import { MANAGE_TRUST } from "../ui/notifications.ts";
import { askOnDemand } from "./ask-on-demand.ts";
import { downloadEncoder } from "./download-encoder.ts";
import { exportModel, predictFile } from "./export.ts";
import { goToLf } from "./lfs.ts";
import { train } from "./train.ts";

export async function startStep(
  { server, sidebar, panels }: { server: Server; sidebar: Sidebar; panels: Panels },
  project: string,
  { step, key }: NextStep,
): Promise<unknown> {
  const { executeCommand } = vscode.commands;
  const skip = (): Promise<void> => sidebar.nextStep.skip(project, key);
  switch (step.kind) {
    case "fix": {
      const { file, cell, line = 1, column = 0 } = step.place;
      return showCode(vscode.Uri.parse(file), cell, new vscode.Range(line - 1, column, line - 1, column));
    }
    case "trust":
      return executeCommand(MANAGE_TRUST);
    case "download":
      return downloadEncoder(server, project);
    case "ask":
      return askOnDemand(server, project, [step.lf]);
    case "check":
      await goToLf(server, project, step.lf);
      return panels.showRows(project, { kind: "votes", lf: step.lf });
    case "write":
    case "balance":
    case "cover":
      await executeCommand("lflens.suggestions.focus");
      return panels.showRows(project, { kind: "uncovered" });
    case "settle":
      return panels.row.show(project, { kind: "settle", lf: step.lf });
    case "train":
      return train(server, project).then(() => sidebar.refreshRuns());
    case "test":
      return addTestSet(server, project, step.hasPictures, skip);
    case "export":
      return (await exportModel(server, { project, run: step.run })) && skip();
    case "predict":
      return predictFile(server, { project, run: step.run });
  }
}

async function addTestSet(
  server: Server,
  project: string,
  hasPictures: boolean,
  skip: () => unknown,
): Promise<unknown> {
  const [title, root] = ["Add a Test Set", vscode.Uri.parse(project)];
  const askForFolder = async (): Promise<vscode.Uri | undefined> =>
    (
      await vscode.window.showOpenDialog({ title, defaultUri: root, canSelectFolders: true, canSelectFiles: false })
    )?.[0];
  const choices: (vscode.QuickPickItem & { ask?: typeof askForFolder })[] = [
    {
      label: "Choose a file…",
      detail: "Rows like the corpus's, with their true labels. Training never sees them.",
      ask: () => askForDataFile(title, root),
    },
    ...(hasPictures
      ? [{ label: "Choose a folder…", detail: "Pictures, in a subfolder for each class", ask: askForFolder }]
      : []),
    { label: "Go on without a test set", detail: "Runs will have no score." },
  ];
  const choice = await vscode.window.showQuickPick(choices, { title });
  if (choice && !choice.ask) return skip();
  const data = (await choice?.ask?.())?.toString();
  if (!data) return;
  const config = await vscode.workspace.openTextDocument(vscode.Uri.joinPath(root, "lflens.json"));
  const edits = await server.ask(AddTestSetRequest, { project, data, configText: config.getText() });
  if (!edits) return;
  const edit = new vscode.WorkspaceEdit();
  edit.set(config.uri, await server.client.protocol2CodeConverter.asTextEdits(edits));
  await vscode.workspace.applyEdit(edit);
  // If the file can't serve as a test set, the reason is marked there.
  await showCode(config.uri, undefined, new vscode.Range(edits[0].range.end.line, 0, edits[0].range.end.line, 0));
  return config.save();
}
