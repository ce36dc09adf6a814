import * as vscode from "vscode";

const PENDING_FILE = "fileToOpen";

/** Shows a project's LF file, opening its folder first where that is not in the workspace. */
export async function openProject(
  context: vscode.ExtensionContext,
  folder: vscode.Uri,
  lfFile: vscode.Uri,
): Promise<void> {
  if (vscode.workspace.getWorkspaceFolder(folder)) {
    await vscode.window.showTextDocument(lfFile, { preview: false });
    return;
  }
  // Opening a folder starts the extension afresh, so the file is left as a note for that start.
  await context.globalState.update(PENDING_FILE, lfFile.toString());
  await vscode.commands.executeCommand("vscode.openFolder", folder, {
    forceNewWindow: vscode.workspace.workspaceFolders !== undefined,
  });
}

export async function openPendingFile(context: vscode.ExtensionContext): Promise<void> {
  const pending = context.globalState.get<string>(PENDING_FILE);
  if (pending === undefined || !vscode.workspace.getWorkspaceFolder(vscode.Uri.parse(pending))) return;
  await context.globalState.update(PENDING_FILE, undefined);
  await vscode.commands.executeCommand("lflens.getStarted");
  await vscode.window.showTextDocument(vscode.Uri.parse(pending), { preview: false });
}
