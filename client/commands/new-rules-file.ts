import fs from "node:fs";
import path from "node:path";
import * as vscode from "vscode";
import { ADD_LF_FILE, NewRulesFileRequest } from "../../server/lsp/messages.ts";
import type { Server } from "../connection/server.ts";
import { showCode } from "../ui/code-editor.ts";
import { runJob } from "./jobs.ts";

/** Makes a file with an example to uncomment, and adds it to `lfs` if no glob there matches it. */
export async function newRulesFile(server: Server, project: string): Promise<void> {
  const root = vscode.Uri.parse(project).fsPath;
  const nameOf = (typed: string): string => `${typed.trim().replace(/\.lfr$/i, "")}.lfr`.replaceAll("\\", "/");
  const isTaken = (typed: string): boolean => fs.existsSync(path.resolve(root, nameOf(typed)));
  let value = "lfs/rules.lfr";
  for (let number = 2; isTaken(value); number++) value = `lfs/rules-${number}.lfr`;
  const typed = await vscode.window.showInputBox({
    title: "New Rules File",
    prompt: "The file's name, relative to the project",
    value,
    valueSelection: ["lfs/".length, value.length - ".lfr".length],
    ignoreFocusOut: true,
    validateInput: (text) => {
      if (/(?:^|\/)\.lfr$/.test(nameOf(text))) return "Name the file.";
      return isTaken(text) ? "That file exists already." : undefined;
    },
  });
  if (typed === undefined) return;
  const file = nameOf(typed);
  const made = await runJob(server, "Making the file", NewRulesFileRequest, { project, file });
  if (!made) return;
  if (!made.isListed) await vscode.commands.executeCommand(ADD_LF_FILE, { project, file });
  await showCode(vscode.Uri.parse(made.file), undefined, new vscode.Range(0, 0, 0, 0));
}
