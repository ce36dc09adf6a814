import os from "node:os";
import path from "node:path";
import * as vscode from "vscode";
import { withoutIcons } from "./plain-text.ts";

const TABLES = "csv tsv json jsonl ndjson parquet xlsx xlsm sqlite sqlite3 db pubtator conll iob bio xml txt gz".split(
  " ",
);
const DOCUMENTS = "pdf html htm xhtml docx eml mbox".split(" ");

export async function askForDataFile(title: string, near: vscode.Uri | undefined): Promise<vscode.Uri | undefined> {
  const filters = {
    Data: [...TABLES, ...DOCUMENTS],
    Documents: DOCUMENTS,
    "All files": ["*"],
  };
  const [file] = (await vscode.window.showOpenDialog({ title, filters, defaultUri: near })) ?? [];
  return file && askAboutSiblings(file);
}

/** A document is only one row, and the system's dialogs can't offer files and folders at once. This may give a glob. */
async function askAboutSiblings(file: vscode.Uri): Promise<vscode.Uri | undefined> {
  const extension = path.posix.extname(file.path).toLowerCase();
  if (extension === ".mbox" || !DOCUMENTS.includes(extension.slice(1))) return file;
  const folder = vscode.Uri.joinPath(file, "..");
  const alike = (await vscode.workspace.fs.readDirectory(folder)).filter(([name]) =>
    name.toLowerCase().endsWith(extension),
  );
  if (alike.length < 2) return file;
  const choices = [
    {
      label: `All ${alike.length} ${extension} files in its folder`,
      uri: vscode.Uri.joinPath(folder, `*${extension}`),
    },
    { label: `Only ${withoutIcons(path.posix.basename(file.path))}`, uri: file },
  ];
  return (await vscode.window.showQuickPick(choices, { title: "Which documents?", ignoreFocusOut: true }))?.uri;
}

export async function askForOutput(
  title: string,
  project: string,
  name: string,
  filters: Record<string, string[]> = { "CSV or JSON Lines": ["csv", "jsonl"] },
): Promise<string | undefined> {
  const defaultUri = vscode.Uri.joinPath(vscode.Uri.parse(project), name);
  return (await vscode.window.showSaveDialog({ title, filters, defaultUri }))?.toString();
}

/** The system's dialogs name either a new file or an existing folder, and this folder may be new or not. */
export async function askForFolder(title: string, project: string, name: string): Promise<string | undefined> {
  const root = vscode.Uri.parse(project).fsPath;
  const typed = await vscode.window.showInputBox({
    title,
    prompt: "The folder to write, as a full path or relative to the project",
    value: name,
    ignoreFocusOut: true,
  });
  return typed?.trim()
    ? vscode.Uri.file(path.resolve(root, typed.trim().replace(/^~(?=[/\\])/, os.homedir()))).toString()
    : undefined;
}

/** Has the user pick one of their own names, such as a class or a column. */
export async function pickName(title: string, names: string[]): Promise<string | undefined> {
  const items = names.map((name) => ({ name, label: withoutIcons(name) }));
  return (await vscode.window.showQuickPick(items, { title }))?.name;
}
