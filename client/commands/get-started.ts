// The first steps: the walkthrough, the examples, and opening a project that has just been made.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import { notify } from "../ui/notifications.ts";

const EXAMPLES = [
  {
    label: "Support messages",
    detail: "Get a model from eight class names, with no LF. It asks to download a sentence encoder.",
    source: "examples/support",
    copy: "lflens-example-support",
    firstFile: "lflens.json",
  },
  {
    label: "Ham or spam",
    detail: "Sort 6,046 real mails with eleven LFs. It downloads nothing.",
    source: "examples/mail",
    copy: "lflens-example",
    firstFile: "lfs/mail.ts",
  },
];

export async function getStarted(context: vscode.ExtensionContext): Promise<void> {
  const open = (): Thenable<unknown> =>
    vscode.commands.executeCommand("workbench.action.openWalkthrough", `${context.extension.id}#start`);
  // The first request only makes VS Code read extensions' walkthroughs, and shows its own welcome page.
  await open();
  await setTimeout(500);
  await open();
}

/** Copies the example, so that the user's edits outlive an update of the extension. */
export async function openExample(context: vscode.ExtensionContext): Promise<void> {
  const example = await vscode.window.showQuickPick(EXAMPLES, { title: "Open Example: which one?" });
  if (!example) return;
  const [parent] =
    (await vscode.window.showOpenDialog({
      title: `Where should the folder ${example.copy} go?`,
      openLabel: "Copy Example Here",
      canSelectFiles: false,
      canSelectFolders: true,
      defaultUri: vscode.workspace.workspaceFolders?.[0].uri ?? vscode.Uri.file(os.homedir()),
    })) ?? [];
  if (!parent) return;
  const folder = path.basename(parent.fsPath) === example.copy ? parent : vscode.Uri.joinPath(parent, example.copy);
  // An earlier copy is opened as it is, and no file is ever written over.
  if (!fs.existsSync(path.join(folder.fsPath, "lflens.json")))
    await fs.promises.cp(context.asAbsolutePath(example.source), folder.fsPath, { recursive: true, force: false });
  await openProject(context, folder, vscode.Uri.joinPath(folder, example.firstFile));
}

const PENDING_FILE = "fileToOpen";

/** Shows a project's first file, opening its folder first where that is not in the workspace. */
export async function openProject(
  context: vscode.ExtensionContext,
  folder: vscode.Uri,
  file: vscode.Uri,
): Promise<void> {
  if (vscode.workspace.getWorkspaceFolder(folder)) return showFirstFile(file);
  // Opening a folder starts the extension afresh, so the file is left as a note for that start.
  await context.globalState.update(PENDING_FILE, file.toString());
  await vscode.commands.executeCommand("vscode.openFolder", folder, {
    forceNewWindow: vscode.workspace.workspaceFolders !== undefined,
  });
}

export async function openPendingFile(context: vscode.ExtensionContext): Promise<void> {
  const pending = context.globalState.get<string>(PENDING_FILE);
  if (pending === undefined || !vscode.workspace.getWorkspaceFolder(vscode.Uri.parse(pending))) return;
  await context.globalState.update(PENDING_FILE, undefined);
  await vscode.commands.executeCommand("lflens.getStarted");
  await showFirstFile(vscode.Uri.parse(pending));
}

/** A project that starts from its class names opens on its config, and can be trained at once. */
async function showFirstFile(file: vscode.Uri): Promise<void> {
  // The sidebar's first line leads on from here.
  await vscode.commands.executeCommand("workbench.view.extension.lflens");
  const { document } = await vscode.window.showTextDocument(file, { preview: false });
  if (!/^\s*"meaning": true/m.test(document.getText())) return;
  const message =
    'The figures above "meaning" are for its votes. Train a first model now, or label a few rows for a better one.';
  void notify("info", message, { Train: "lflens.train", "Label Rows": "lflens.labelRows" });
}
