import fs from "node:fs";
import path from "node:path";
import * as vscode from "vscode";
import { withoutMarkup } from "../../ui/plain-text.ts";
import type { Wizard } from "./wizard.ts";

const isProject = (folder: string): boolean => fs.existsSync(path.join(folder, "lflens.json"));

/** A folder's first project goes at its top. The user says where a further one goes. */
export async function askForFolder(wizard: Wizard, data: vscode.Uri): Promise<vscode.Uri | undefined> {
  // A glob such as `photos/*/*.jpg` lies in `photos`.
  const near = data.with({ path: path.posix.dirname(data.path).replace(/\/\*$/, "") });
  const top = vscode.workspace.getWorkspaceFolder(data)?.uri ?? near;
  const hasProject = await wizard.once(
    async () =>
      isProject(top.fsPath) ||
      (await vscode.workspace.findFiles(new vscode.RelativePattern(top, "**/lflens.json"), "**/node_modules/**", 1))
        .length > 0,
  );
  if (!hasProject) return top;

  const folderOf = (typed: string): string => path.resolve(top.fsPath, typed.trim());
  const faultOf = (typed: string): string | undefined => {
    if (typed.trim() === "") return "Name a folder.";
    if (isProject(folderOf(typed))) return "That folder has a project already. Name another, which may be new.";
    return fs.existsSync(folderOf(typed)) && !fs.statSync(folderOf(typed)).isDirectory()
      ? "That is a file. Name a folder, which may be new."
      : undefined;
  };
  const own = path.relative(top.fsPath, near.fsPath);
  // A project must not go into a folder of documents, whose every file is a row.
  const fresh = `${path.parse(data.fsPath).name.replaceAll("*", "") || "new"}-project`;
  const isFree = !faultOf(own) && !data.path.includes("*");
  const typed = await wizard.text(
    "which folder should hold the new project?",
    withoutMarkup(`${path.basename(top.fsPath)} has a project already, and each needs a folder of its own.`),
    isFree ? own : fresh,
    faultOf,
  );
  return typed === undefined ? undefined : vscode.Uri.file(folderOf(typed));
}
