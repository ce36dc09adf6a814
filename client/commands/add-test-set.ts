// Asks where the test rows are, and names them in lflens.json.
import * as vscode from "vscode";
import { AddTestSetRequest, type NextStep } from "../../server/lsp/messages.ts";
import type { Server } from "../connection/server.ts";
import { showCode } from "../ui/code-editor.ts";
import { askForDataFile } from "../ui/dialogs.ts";

type GoldPlace = Extract<NextStep["step"], { kind: "test" }>["goldIn"];

interface Choice extends vscode.QuickPickItem {
  ask?(root: vscode.Uri): Promise<{ data?: vscode.Uri; facts?: vscode.Uri } | undefined>;
}

const TITLE = "Add a Test Set";

const FILE: Choice = {
  label: "Choose a file…",
  detail: "Rows like the corpus's, with their true labels. Training never sees them.",
  ask: async (root) => ({ data: await askForDataFile(TITLE, root) }),
};

const FOLDER: Choice = {
  label: "Choose a folder…",
  detail: "It has a subfolder for each class. Training never sees its files.",
  async ask(defaultUri) {
    const options = { title: TITLE, defaultUri, canSelectFolders: true, canSelectFiles: false };
    return { data: (await vscode.window.showOpenDialog(options))?.[0] };
  },
};

const FACTS: Choice = {
  label: "Choose documents, and a table of their true facts…",
  detail: "The table is a CSV file with a line for each fact. Training never sees the documents that it names.",
  async ask(defaultUri) {
    const data = await askForDataFile(`${TITLE}: choose one of its documents`, defaultUri);
    const title = `${TITLE}: which file lists their true facts?`;
    const facts = data && (await vscode.window.showOpenDialog({ title, defaultUri, filters: { CSV: ["csv", "tsv"] } }));
    return facts && { data, facts: facts[0] };
  },
};

const CHOICES: Record<GoldPlace, Choice[]> = { table: [FILE], folders: [FOLDER, FILE], facts: [FACTS] };

export async function addTestSet(
  server: Server,
  project: string,
  goldIn: GoldPlace,
  skip: () => unknown,
): Promise<unknown> {
  const root = vscode.Uri.parse(project);
  const without: Choice = { label: "Go on without a test set", detail: "Runs will have no score." };
  const choice = await vscode.window.showQuickPick([...CHOICES[goldIn], without], { title: TITLE });
  if (choice === without) return skip();
  const { data, facts } = (await choice?.ask?.(root)) ?? {};
  if (!data) return;
  const config = await vscode.workspace.openTextDocument(vscode.Uri.joinPath(root, "lflens.json"));
  const params = { project, data: data.toString(), facts: facts?.toString(), configText: config.getText() };
  const edits = await server.ask(AddTestSetRequest, params);
  if (!edits) return;
  const edit = new vscode.WorkspaceEdit();
  edit.set(config.uri, await server.client.protocol2CodeConverter.asTextEdits(edits));
  await vscode.workspace.applyEdit(edit);
  // If the file can't serve as a test set, the reason is marked there.
  const key = config.positionAt(config.getText().search(/"test"\s*:/));
  await showCode(config.uri, undefined, new vscode.Range(key, key));
  return config.save();
}
