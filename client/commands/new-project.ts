import * as vscode from "vscode";
import {
  CreateProjectRequest,
  DataFilesRequest,
  type Plan,
  type Proposal,
  ProposeRequest,
} from "../../server/lsp/messages.ts";
import { askForDataFile } from "../dialogs.ts";
import { runJob, showResult } from "../jobs.ts";
import { openProject } from "../open-project.ts";
import { withoutIcons } from "../plain-text.ts";
import type { Server } from "../server.ts";

const STEPS = 4;
const title = (step: number, question: string): string => `New Project (${step}/${STEPS}): ${question}`;

export async function newProject(context: vscode.ExtensionContext, server: Server): Promise<void> {
  const data = await chooseData(server);
  if (!data) return;
  const folder = vscode.workspace.getWorkspaceFolder(data)?.uri ?? vscode.Uri.joinPath(data, "..");
  const project = folder.toString();
  const proposal = await runJob(server, "Reading the data", ProposeRequest, { project, data: data.toString() });
  const plan = proposal && (await confirm(proposal));
  const result = plan && (await runJob(server, "Creating the project", CreateProjectRequest, { project, plan }));
  if (!result) return;
  showResult(server, result, {});
  await openProject(context, folder, vscode.Uri.parse(result.file));
}

async function chooseData(server: Server): Promise<vscode.Uri | undefined> {
  await server.start();
  const folders = vscode.workspace.workspaceFolders?.map(({ uri }) => uri) ?? [];
  const found: (vscode.QuickPickItem & { uri?: vscode.Uri })[] = [];
  for (const folder of folders)
    for (const name of await server.client.sendRequest(DataFilesRequest, { project: folder.toString() })) {
      const uri = vscode.Uri.joinPath(folder, name);
      found.push({ uri, label: withoutIcons(vscode.workspace.asRelativePath(uri)) });
    }
  const question = title(1, "which file holds the rows?");
  if (found.length === 0) return askForDataFile(question, folders[0]);
  const chosen = await vscode.window.showQuickPick<(typeof found)[number]>(
    [...found, { label: "$(folder-opened) Browse…" }],
    { title: question },
  );
  return chosen && (chosen.uri ?? askForDataFile(question, folders[0]));
}

async function confirm({ corpus, columns, id, ...proposed }: Proposal): Promise<Plan | undefined> {
  const text = await chooseColumn(
    title(2, "which column is the text?"),
    columns,
    proposed.text,
    "No text: LFs look at the other columns",
  );
  if (!text) return undefined;
  const possible = columns.filter(({ name, classes }) => classes && name !== text.column?.name && name !== id);
  const label = await chooseColumn(
    title(3, "which column has true labels, if any?"),
    possible,
    proposed.label,
    "None: the rows are unlabelled",
  );
  if (!label) return undefined;

  const found = label.column?.classes?.join(", ");
  const split = (typed: string): string[] =>
    typed
      .split(",")
      .map((name) => name.trim())
      .filter(Boolean);
  const typed = await vscode.window.showInputBox({
    title: title(4, "what are the classes?"),
    prompt: found?.startsWith("0, 1")
      ? "Names, with commas between them. You can rename 0, 1, … if you keep their order."
      : "Names, with commas between them.",
    placeHolder: "HAM, SPAM",
    value: found,
    ignoreFocusOut: true,
    validateInput: (value) => (split(value).length < 2 ? "Name at least two classes." : undefined),
  });
  if (typed === undefined) return undefined;
  // Left as proposed, a class whose name has a comma stays whole.
  const classes = (typed === found && label.column?.classes) || split(typed);
  return {
    corpus,
    classes,
    id: id === text.column?.name ? undefined : id,
    text: text.column?.name,
    label: label.column?.name,
  };
}

type Column = Proposal["columns"][number];

/** The proposal comes first, so that Enter accepts it. */
async function chooseColumn(
  question: string,
  columns: Column[],
  proposed: string | undefined,
  none: string,
): Promise<{ column?: Column } | undefined> {
  const items = [
    ...columns.map((column) => ({
      column,
      label: withoutIcons(column.name),
      description: withoutIcons(column.classes?.slice(0, 10).join(", ").slice(0, 100) ?? column.example),
    })),
    { column: undefined, label: none },
  ];
  items.sort((a, b) => Number(b.column?.name === proposed) - Number(a.column?.name === proposed));
  return vscode.window.showQuickPick(items, { title: question, ignoreFocusOut: true });
}
