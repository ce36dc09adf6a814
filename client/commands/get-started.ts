import * as vscode from "vscode";

export async function getStarted(context: vscode.ExtensionContext): Promise<void> {
  const open = (): Thenable<unknown> =>
    vscode.commands.executeCommand("workbench.action.openWalkthrough", `${context.extension.id}#start`);
  // VS Code reads extensions' walkthroughs when one is first asked for, and shows its own meanwhile.
  await open();
  await new Promise((resolve) => setTimeout(resolve, 500));
  await open();
}
