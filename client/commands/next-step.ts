// Starts the step that the top of the sidebar names.
import * as vscode from "vscode";
import type { NextStep } from "../../server/lsp/messages.ts";
import type { Server } from "../connection/server.ts";
import type { Panels } from "../panels/panels.ts";
import type { Sidebar } from "../sidebar/sidebar.ts";
import { showCode } from "../ui/code-editor.ts";
import { MANAGE_TRUST } from "../ui/notifications.ts";
import { addTestSet } from "./add-test-set.ts";
import { askOnDemand } from "./ask-on-demand.ts";
import { downloadEncoder } from "./download-encoder.ts";
import { exportModel, predictFile } from "./export.ts";
import { goToLf } from "./lfs.ts";
import { train } from "./train.ts";

export async function startStep(
  { server, sidebar, panels }: { server: Server; sidebar: Sidebar; panels: Panels },
  project: string,
  { step, key }: NextStep,
): Promise<unknown> {
  const { executeCommand } = vscode.commands;
  const skip = (): Promise<void> => sidebar.nextStep.skip(project, key);
  switch (step.kind) {
    case "fix": {
      const { file, cell, line = 1, column = 0 } = step.place;
      return showCode(vscode.Uri.parse(file), cell, new vscode.Range(line - 1, column, line - 1, column));
    }
    case "trust":
      return executeCommand(MANAGE_TRUST);
    case "download":
      return downloadEncoder(server, project);
    case "ask":
      return askOnDemand(server, project, [step.lf]);
    case "check":
      await goToLf(server, project, step.lf);
      return panels.showRows(project, { kind: "votes", lf: step.lf });
    case "write":
    case "balance":
    case "cover":
      await executeCommand("lflens.suggestions.focus");
      return panels.showRows(project, { kind: "uncovered" });
    case "settle":
      return panels.row.show(project, { kind: "settle", lf: step.lf });
    case "label":
      return panels.row.show(project, { kind: "queue" });
    case "train":
      return train(server, project).then(() => sidebar.refreshRuns());
    case "test":
      return addTestSet({ server, panels }, project, skip);
    case "export":
      return exportModel(server, sidebar.nextStep, { project, run: step.run });
    case "predict":
      return predictFile(server, { project, run: step.run });
  }
}
