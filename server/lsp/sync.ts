import path from "node:path";
import {
  type Connection,
  NotebookCellKind,
  type NotebookDocument,
  NotebookDocuments,
  type ServerCapabilities,
  TextDocumentSyncKind,
  TextDocuments,
} from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { CONFIG_FILE, NOTEBOOK } from "../../engine/index.ts";
import { findUnlisted } from "./features/unlisted-files.ts";
import { toPath } from "./places.ts";
import type { Publisher } from "./publisher.ts";
import type { OpenCell } from "./workspace/documents.ts";
import type { Workspace } from "./workspace/workspace.ts";

export const SYNC_CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  notebookDocumentSync: {
    notebookSelector: [{ notebook: { notebookType: "jupyter-notebook", scheme: "file" } }],
    save: true,
  },
};

/** Keeps the workspace in step with the editor's files and notebooks. */
export function followEditor(connection: Connection, workspace: Workspace, publisher: Publisher): void {
  const texts = new TextDocuments(TextDocument);
  const notebooks = new NotebookDocuments(TextDocument);
  const opened = (uri: string): void => workspace.discoverFrom(toPath(uri));
  const closed = (uri: string): void => {
    workspace.documents.set(uri, undefined);
    publisher.sendDiagnostics(workspace);
  };
  const saved = (uri: string): void => {
    opened(uri);
    workspace.checkDisk();
  };
  // The config and files outside `lfs` bring no new figures as they are typed, but their diagnostics may change.
  const changed = (uri: string, content: string | OpenCell[]): void => {
    const file = toPath(uri);
    const wasUnlisted = findUnlisted(workspace, file);
    workspace.documents.set(uri, content);
    if (path.basename(file) === CONFIG_FILE || wasUnlisted || findUnlisted(workspace, file))
      publisher.sendDiagnostics(workspace);
  };
  const changedCells = ({ uri, cells }: NotebookDocument): void => {
    if (!NOTEBOOK.test(toPath(uri))) return;
    changed(
      uri,
      cells.map((cell) => ({
        uri: cell.document,
        isCode: cell.kind === NotebookCellKind.Code && notebooks.getCellTextDocument(cell)?.languageId !== "raw",
        text: notebooks.getCellTextDocument(cell)?.getText() ?? "",
      })),
    );
  };

  texts.onDidOpen(({ document }) => opened(document.uri));
  texts.onDidChangeContent(({ document }) => changed(document.uri, document.getText()));
  texts.onDidSave(({ document }) => saved(document.uri));
  texts.onDidClose(({ document }) => closed(document.uri));
  notebooks.onDidOpen((notebook) => {
    opened(notebook.uri);
    changedCells(notebook);
  });
  notebooks.onDidChange(({ notebookDocument }) => changedCells(notebookDocument));
  notebooks.onDidSave(({ uri }) => saved(uri));
  notebooks.onDidClose(({ uri }) => closed(uri));
  connection.onDidChangeWatchedFiles(({ changes }) => {
    for (const { uri } of changes) opened(uri);
    workspace.checkDisk();
  });
  texts.listen(connection);
  notebooks.listen(connection);
}
