import * as vscode from "vscode";
import {
  CreateProjectRequest,
  DataFilesRequest,
  type Plan,
  type Proposal,
  ProposeRequest,
  type Reading,
} from "../../server/lsp/messages.ts";
import { askForDataFile } from "../dialogs.ts";
import { type Failure, runJob, showFailure, showResult } from "../jobs.ts";
import { openProject } from "../open-project.ts";
import { withoutIcons, withoutLinks } from "../plain-text.ts";
import type { Server } from "../server.ts";
import { Wizard } from "../wizard.ts";
import { askHowToRead } from "./ask-how-to-read.ts";

export async function newProject(context: vscode.ExtensionContext, server: Server): Promise<void> {
  const wizard = new Wizard("New Project");
  const chosen = await askForPlan(wizard, server).finally(() => wizard.dispose());
  if (!chosen) return;
  const { folder, plan } = chosen;
  const result = await runJob(server, "Creating the project", CreateProjectRequest, {
    project: folder.toString(),
    plan,
  });
  if (!result) return;
  showResult(server, result, {});
  await openProject(context, folder, vscode.Uri.parse(result.file));
}

async function askForPlan(wizard: Wizard, server: Server): Promise<{ folder: vscode.Uri; plan: Plan } | undefined> {
  const file = await chooseData(wizard, server);
  if (!file) return undefined;
  const folder = vscode.workspace.getWorkspaceFolder(file)?.uri ?? vscode.Uri.joinPath(file, "..");
  let data = file;
  const reading: Reading = {};
  for (;;) {
    const failures: Failure[] = [];
    const params = { project: folder.toString(), data: data.toString(), reading };
    const proposal = await runJob(server, "Reading the data", ProposeRequest, params, (failure) =>
      failures.push(failure),
    );
    if (proposal) {
      const plan = await confirm(wizard, proposal);
      return plan && { folder, plan: { ...plan, ...reading } };
    }
    const [failure] = failures;
    const key = failure?.data?.fixedBy;
    const parts =
      failure && !key && data === file
        ? await server.client.sendRequest(DataFilesRequest, { project: file.toString() })
        : [];
    if (parts.length > 0) {
      const part = await wizard.pick(
        "which sheet or table holds the rows?",
        parts.map((name) => ({ name, label: withoutIcons(name) })),
      );
      if (!part) return undefined;
      data = vscode.Uri.joinPath(file, "..", part.name);
      continue;
    }
    if (failure && !key) void showFailure(server, failure);
    const answer = key && (await askHowToRead(wizard, key, withoutIcons(withoutLinks(failure.message))));
    if (!answer) return undefined;
    Object.assign(reading, answer);
  }
}

async function chooseData(wizard: Wizard, server: Server): Promise<vscode.Uri | undefined> {
  await server.start();
  const folders = vscode.workspace.workspaceFolders?.map(({ uri }) => uri) ?? [];
  const found: (vscode.QuickPickItem & { uri?: vscode.Uri })[] = [];
  for (const folder of folders)
    for (const name of await server.client.sendRequest(DataFilesRequest, { project: folder.toString() })) {
      const uri = vscode.Uri.joinPath(folder, name);
      found.push({ uri, label: withoutIcons(vscode.workspace.asRelativePath(uri)) });
    }
  const question = "which file holds the rows?";
  const browse: (typeof found)[number] = { label: "$(folder-opened) Browse…" };
  const chosen = found.length > 0 ? await wizard.pick(question, [...found, browse]) : browse;
  return chosen && (chosen.uri ?? askForDataFile(`New Project: ${question}`, folders[0]));
}

async function confirm(wizard: Wizard, { corpus, columns, id, ...proposed }: Proposal): Promise<Plan | undefined> {
  const { candidates } = proposed;
  if (candidates) {
    const prompt = `Each row is a pair of ${candidates.pair.join(" and ")} within a ${candidates.within}. With more than two classes, keep the names of the file's relations.`;
    const given = proposed.classes ?? proposed.placeholders;
    const classes = await wizard.names("what are the classes?", withoutIcons(withoutLinks(prompt)), 2, given);
    return classes && { corpus, classes, id, text: proposed.text, candidates };
  }
  const text = await wizard.pick(
    "which column is the text?",
    columnItems(columns, proposed.text, "No text: LFs look at the other columns"),
  );
  if (!text) return undefined;
  const possible = columns.filter(({ name, classes }) => classes && name !== text.column?.name && name !== id);
  const label = await wizard.pick(
    "which column has true labels, if any?",
    columnItems(possible, proposed.label, "None: the rows are unlabelled"),
  );
  if (!label) return undefined;

  const found = label.column?.classes;
  const prompt = found?.every((name, index) => name === String(index))
    ? "You can rename these, as in HAM, SPAM, if you keep their order."
    : "Names with commas between them, such as HAM, SPAM.";
  const classes = await wizard.names("what are the classes?", prompt, 2, found);
  return (
    classes && {
      corpus,
      classes,
      id: id === text.column?.name ? undefined : id,
      text: text.column?.name,
      label: label.column?.name,
    }
  );
}

type Column = Proposal["columns"][number];

/** The proposal comes first, so that Enter accepts it. */
function columnItems(
  columns: Column[],
  proposed: string | undefined,
  none: string,
): (vscode.QuickPickItem & { column?: Column })[] {
  const items = columns.map((column) => ({
    column,
    label: withoutIcons(column.name),
    description: withoutIcons(column.classes?.slice(0, 10).join(", ").slice(0, 100) ?? column.example),
  }));
  return [...items, { column: undefined, label: none }].sort(
    (a, b) => Number(b.column?.name === proposed) - Number(a.column?.name === proposed),
  );
}
