import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { DriftRequest } from "../../server/lsp/messages.ts";
import type { Server } from "../connection/server.ts";
import { askForDataFile } from "../ui/dialogs.ts";
import { chooseTrustedProject } from "./choose-project.ts";
import { runJob, showResult } from "./jobs.ts";

const SCHEME = "lflens-drift";

export async function checkForDrift(server: Server): Promise<void> {
  const project = await chooseTrustedProject(server);
  const input = project && (await askForDataFile("New Rows to Compare", vscode.Uri.parse(project)))?.toString();
  const result = input && (await runJob(server, "Checking for drift", DriftRequest, { project, input }));
  if (!result) return;
  await showReadOnly(result.text);
  showResult(server, result);
}

/** An untitled document would ask to be saved. */
async function showReadOnly(text: string): Promise<void> {
  const provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: () => text,
  });
  try {
    await vscode.window.showTextDocument(vscode.Uri.from({ scheme: SCHEME, path: "Drift.txt", query: randomUUID() }));
  } finally {
    provider.dispose();
  }
}
