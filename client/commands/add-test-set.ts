// Asks where the test rows come from, and names them in lflens.json once the server has found that they can serve.
import * as vscode from "vscode";
import type { TextEdit } from "vscode-languageclient";
import {
  AddTestSetRequest,
  GoldColumnsRequest,
  type GoldPlace,
  GoldPlaceRequest,
  SetAsideOfferRequest,
  SetAsideRequest,
} from "../../server/lsp/messages.ts";
import type { Server } from "../connection/server.ts";
import type { Panels } from "../panels/panels.ts";
import { showCode } from "../ui/code-editor.ts";
import { askForDataFile } from "../ui/dialogs.ts";
import { notify } from "../ui/notifications.ts";
import { withoutIcons } from "../ui/plain-text.ts";
import { showResult } from "./jobs.ts";
import { Wizard } from "./new-project/wizard.ts";

interface Choice extends vscode.QuickPickItem {
  ask?(root: vscode.Uri): Promise<{ data?: vscode.Uri; facts?: vscode.Uri } | undefined>;
}

const TITLE = "Add a Test Set";

const FILE: Choice = {
  label: "Choose a file…",
  detail: "Rows like the corpus's, with their true labels. Training never sees them.",
  ask: async (root) => ({ data: await askForDataFile(`${TITLE}: which file has its rows?`, root) }),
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
  detail: "A CSV file with columns such as document,TOTAL. Training never sees a chosen document that it names.",
  async ask(defaultUri) {
    const data = await askForDataFile(`${TITLE}: choose one of its documents`, defaultUri);
    const title = `${TITLE}: which file lists their true facts?`;
    const facts = data && (await vscode.window.showOpenDialog({ title, defaultUri, filters: { CSV: ["csv", "tsv"] } }));
    return facts && { data, facts: facts[0] };
  },
};

const CHOICES: Record<GoldPlace, Choice[]> = { table: [FILE], folders: [FOLDER, FILE], facts: [FACTS] };

const WITHOUT: Choice = { label: "Go on without a test set", detail: "Runs will have no score." };

export async function addTestSet(
  { server, panels }: { server: Server; panels: Panels },
  project: string,
  skip: () => unknown,
): Promise<unknown> {
  const wizard = new Wizard(TITLE, server);
  const config = await vscode.workspace.openTextDocument(vscode.Uri.joinPath(vscode.Uri.parse(project), "lflens.json"));
  // The series gives what is to be done once its box has closed.
  const finish = await wizard.run<() => unknown>(async () => {
    const offer = await wizard.job("Looking for labelled rows", SetAsideOfferRequest, { project });
    if (offer === undefined) return undefined;
    const goldIn = await wizard.once(() => server.client.sendRequest(GoldPlaceRequest, { project }));
    const own: Choice[] = offer && offer.kind !== "unfair" ? [{ label: offer.title, detail: offer.detail }] : [];
    const note = offer?.kind === "unfair" ? offer.why : undefined;
    const choice = await wizard.pick("where do its rows come from?", [...CHOICES[goldIn], ...own, WITHOUT], note);
    if (!choice) return undefined;
    if (choice === WITHOUT) return skip;
    if (choice.ask) {
      const edits = await askForFiles(wizard, project, choice, config);
      return edits && (() => save(server, config, edits));
    }
    if (offer?.kind === "label")
      return async () => {
        await panels.row.show(project, { kind: "queue", by: "random" });
        const again = (): unknown => addTestSet({ server, panels }, project, skip);
        void notify("info", offer.reminder, { "Set Them Aside": again });
      };
    const result = await wizard.job("Setting rows aside", SetAsideRequest, { project, configText: config.getText() });
    return (
      result &&
      (() => save(server, config, result.edits).then(() => showResult(server, result, { Train: "lflens.train" })))
    );
  });
  return finish?.();
}

async function askForFiles(
  wizard: Wizard,
  project: string,
  choice: Choice,
  config: vscode.TextDocument,
): Promise<TextEdit[] | undefined> {
  const chosen = await wizard.once(async () => {
    wizard.hide();
    return choice.ask?.(vscode.Uri.parse(project));
  });
  if (!chosen?.data) return undefined;
  const files = { project, data: chosen.data.toString(), facts: chosen.facts?.toString() };
  const columns = await wizard.job("Reading the test rows", GoldColumnsRequest, files);
  if (!columns) return undefined;
  const items = columns.map(({ name, examples }) => ({
    name,
    label: withoutIcons(name),
    description: withoutIcons(examples),
  }));
  const column = items.length > 0 ? await wizard.pick("which column has the labels?", items) : null;
  if (column === undefined) return undefined;
  const params = { ...files, label: column?.name, configText: config.getText() };
  return wizard.job("Checking the test rows", AddTestSetRequest, params);
}

async function save(server: Server, config: vscode.TextDocument, edits: TextEdit[]): Promise<void> {
  const edit = new vscode.WorkspaceEdit();
  edit.set(config.uri, await server.client.protocol2CodeConverter.asTextEdits(edits));
  await vscode.workspace.applyEdit(edit);
  const key = config.positionAt(config.getText().search(/"test"\s*:/));
  await showCode(config.uri, undefined, new vscode.Range(key, key));
  await config.save();
}
