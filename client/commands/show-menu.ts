import * as vscode from "vscode";

/** What a click on the status bar opens. */
export async function showMenu(): Promise<void> {
  await vscode.commands.executeCommand("workbench.action.quickOpen", ">LF Lens: ");
}
