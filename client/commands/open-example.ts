import { existsSync } from "node:fs";
import os from "node:os";
import * as vscode from "vscode";
import { openProject } from "../open-project.ts";

/** Copies the example, so that the user's edits outlive an update of the extension. */
export async function openExample(context: vscode.ExtensionContext): Promise<void> {
  const [parent] =
    (await vscode.window.showOpenDialog({
      title: "Where should the folder lflens-example go?",
      openLabel: "Copy Example Here",
      canSelectFiles: false,
      canSelectFolders: true,
      defaultUri: vscode.workspace.workspaceFolders?.[0].uri ?? vscode.Uri.file(os.homedir()),
    })) ?? [];
  if (!parent) return;
  const folder = vscode.Uri.joinPath(parent, "lflens-example");
  if (!existsSync(folder.fsPath))
    await vscode.workspace.fs.copy(vscode.Uri.joinPath(context.extensionUri, "examples/mail"), folder);
  await openProject(context, folder, vscode.Uri.joinPath(folder, "lfs/mail.ts"));
}
