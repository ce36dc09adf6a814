import os from "node:os";
import path from "node:path";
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

const extensionOf = (file: string): string => path.posix.extname(file).slice(1).toLowerCase();

/** As a glob does, it passes over hidden entries, and a folder that can't be read. */
async function namesIn(folder: vscode.Uri, type: vscode.FileType): Promise<string[]> {
  const entries = await vscode.workspace.fs.readDirectory(folder).then(undefined, () => []);
  return entries.flatMap(([name, kind]) => (kind & type && !name.startsWith(".") ? name : []));
}

/** A document or a picture is only one row, and the system's dialogs can't offer files and folders at once. */
async function askAboutSiblings(file: vscode.Uri): Promise<vscode.Uri | undefined> {
  const extension = extensionOf(file.path);
  const isPicture = PICTURES.includes(extension);
  if (!isPicture && (extension === "mbox" || !DOCUMENTS.includes(extension))) return file;
  const [name, kind] = isPicture ? [`*.{${PICTURES}}`, "pictures"] : [`*.${extension}`, `.${extension} files`];
  const [folder, parent] = ["..", "../.."].map((up) => vscode.Uri.joinPath(file, up));
  const isAlike = (entry: string): boolean => (isPicture ? PICTURES : [extension]).includes(extensionOf(entry));
  const countIn = async (inside: vscode.Uri): Promise<number> =>
    (await namesIn(inside, vscode.FileType.File)).filter(isAlike).length;
  const siblings = (await namesIn(parent, vscode.FileType.Directory)).map((each) => vscode.Uri.joinPath(parent, each));
  const [beside, ...counts] = await Promise.all([folder, ...siblings].map(countIn));
  const below = counts.reduce((sum, count) => sum + count, 0);
  const choices = [
    beside > 1 && {
      label: `All ${formatCount(beside)} ${kind} in its folder`,
      uri: vscode.Uri.joinPath(folder, name),
    },
    below > beside && {
      label: `All ${formatCount(below)} ${kind} in the folders of ${withoutIcons(path.posix.basename(parent.path))}`,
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
  return typed?.trim() ? vscode.Uri.file(resolveTyped(root, typed)).toString() : undefined;
}

/** A path that the user has typed, which may be relative to `root` or start at `~`. */
export function resolveTyped(root: string, typed: string): string {
  return path.resolve(root, typed.trim().replace(/^~(?=[/\\])/, os.homedir()));
}

/** Has the user pick one of their own names, such as a class or a column. */
export async function pickName(title: string, names: string[]): Promise<string | undefined> {
  const items = names.map((name) => ({ name, label: withoutIcons(name) }));
  return (await vscode.window.showQuickPick(items, { title }))?.name;
}
