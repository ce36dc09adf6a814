import * as vscode from "vscode";
import { type Draft, NewLfRequest, PlaceRequest } from "../../server/lsp/messages.ts";
import type { Server } from "../connection/server.ts";
import { openCode, showCode } from "../ui/code-editor.ts";
import { pickName } from "../ui/dialogs.ts";
import { showFailure } from "./jobs.ts";

/** Each LF's edits are worked out for the text that the one before it has left. */
let additions: Promise<unknown> = Promise.resolve();
/** The last LF that was added, and its file's version just after that. */
let last: { key: string; document: vscode.TextDocument; version: number; show(): Promise<void> } | undefined;

/** Adds an LF to the open LF file, unsaved, so that its lens shows what it does. Without a class, it asks for one. */
export async function addLf(
  server: Server,
  project: string,
  { clue, className: given }: Pick<Draft, "clue"> & Partial<Draft>,
  classes: string[] = [],
): Promise<void> {
  const className = given ?? (await pickName("Which class should the new LF vote for?", classes));
  if (className === undefined) return;
  const added = additions.then(() => insertLf(server, project, { clue, className }));
  additions = Promise.allSettled([added]);
  await added;
}

async function insertLf(server: Server, project: string, draft: Draft): Promise<void> {
  // The second click of a double click finds its LF there already.
  const key = JSON.stringify([project, draft]);
  if (last?.key === key && !last.document.isClosed && last.document.version === last.version) return last.show();
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  const documents = [activeTextEditor ?? [], visibleTextEditors].flat().map(({ document }) => document);
  const notebook = vscode.window.activeNotebookEditor?.notebook ?? [];
  const openFiles = [notebook, documents, vscode.workspace.textDocuments].flat().map(({ uri }) => uri.toString());
  const made = await server
    .ask(NewLfRequest, { project, draft, openFiles })
    .catch((failure) => showFailure(server, failure));
  if (!made) return;

  const uri = vscode.Uri.parse(made.file);
  const creation = new vscode.WorkspaceEdit();
  creation.createFile(uri, { ignoreIfExists: true });
  await vscode.workspace.applyEdit(creation);
  const edit = new vscode.WorkspaceEdit();
  for (const { cell, edits } of made.changes)
    edit.set((await openCode(uri, cell)).uri, await server.client.protocol2CodeConverter.asTextEdits(edits));
  await vscode.workspace.applyEdit(edit);

  // The new LF's name is selected, ready to be changed. Its first mention is its definition.
  const { cell } = made.changes.find(({ edits }) => edits.some(({ newText }) => newText.includes(made.name))) ?? {};
  const document = await openCode(uri, cell);
  const name = document.positionAt(document.getText().search(new RegExp(`${made.name}(?!\\p{ID_Continue})`, "u")));
  const show = (): Promise<void> => showCode(uri, cell, new vscode.Range(name, name.translate(0, made.name.length)));
  last = { key, document, version: document.version, show };
  await show();
}

/** The LF's place is looked up at the click, since the list that was clicked may be older than the last edit. */
export async function goToLf(server: Server, project: string, lf: string): Promise<void> {
  const place = await server.ask(PlaceRequest, { project, lf }).catch((failure) => showFailure(server, failure));
  if (place)
    await showCode(vscode.Uri.parse(place.file), place.cell, new vscode.Range(place.line - 1, 0, place.line - 1, 0));
}
