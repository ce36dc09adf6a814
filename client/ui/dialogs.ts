import os from "node:os";
import path from "node:path";
import { glob } from "tinyglobby";
import * as vscode from "vscode";
import { formatCount } from "../../engine/core/wording.ts";
import { withoutIcons } from "./plain-text.ts";

const TABLES = "csv tsv json jsonl ndjson parquet xlsx xlsm sqlite sqlite3 db pubtator conll iob bio xml txt gz".split(
  " ",
);
const DOCUMENTS = "pdf html htm xhtml docx eml mbox".split(" ");
const PICTURES = "jpg jpeg png webp".split(" ");

/** `others` are further extensions to show. The answer may be a glob. */
export async function askForDataFile(
  title: string,
  near: vscode.Uri | undefined,
  others: string[] = [],
): Promise<vscode.Uri | undefined> {
  const filters = {
    Data: [...TABLES, ...DOCUMENTS, ...PICTURES, ...others],
    Documents: DOCUMENTS,
    Pictures: PICTURES,
    "All files": ["*"],
  };
  const [file] = (await vscode.window.showOpenDialog({ title, filters, defaultUri: near })) ?? [];
  return file && askAboutSiblings(file);
}

/** A document or a picture is only one row, and the system's dialogs can't offer files and folders at once. */
async function askAboutSiblings(file: vscode.Uri): Promise<vscode.Uri | undefined> {
  const extension = path.posix.extname(file.path).slice(1).toLowerCase();
  const isPicture = PICTURES.includes(extension);
  if (!isPicture && (extension === "mbox" || !DOCUMENTS.includes(extension))) return file;
  const [name, kind] = isPicture ? [`*.{${PICTURES}}`, "pictures"] : [`*.${extension}`, `.${extension} files`];
  const [folder, parent] = ["..", "../.."].map((up) => vscode.Uri.joinPath(file, up));
  const find = (pattern: string, { fsPath }: vscode.Uri): Promise<string[]> =>
    glob(pattern, { cwd: fsPath, caseSensitiveMatch: false });
  const [beside, below] = await Promise.all([find(name, folder), find(`*/${name}`, parent)]);
  const choices = [
    beside.length > 1 && {
      label: `All ${formatCount(beside.length)} ${kind} in its folder`,
      uri: vscode.Uri.joinPath(folder, name),
    },
    below.length > beside.length && {
      label: `All ${formatCount(below.length)} ${kind} in the folders of ${withoutIcons(path.posix.basename(parent.path))}`,
      description: "as when each class has a folder",
      uri: vscode.Uri.joinPath(parent, "*", name),
    },
    { label: `Only ${withoutIcons(path.posix.basename(file.path))}`, uri: file },
  ].filter((choice) => choice !== false);
  if (choices.length === 1) return file;
  const title = isPicture ? "Which pictures?" : "Which documents?";
  return (await vscode.window.showQuickPick(choices, { title, ignoreFocusOut: true }))?.uri;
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
