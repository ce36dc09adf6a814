import * as vscode from "vscode";
import { type JobResult, TrainRequest } from "../../server/lsp/messages.ts";
import { type Server, setContext } from "../connection/server.ts";
import { chooseTrustedProject } from "./choose-project.ts";
import { ensureEncoder } from "./download-encoder.ts";
import { runJob, showResult } from "./jobs.ts";

export async function train(server: Server, given?: string): Promise<void> {
  const project = given ?? (await chooseTrustedProject(server));
  const result = project && (await trainModel(server, project));
  if (!result) return;
  await vscode.commands.executeCommand("lflens.openRun", { project, run: result.run });
  showResult(server, result, {
    "Predict File": "lflens.predictFile",
    "Export Labels": "lflens.exportLabels",
    "Export Model": "lflens.exportModel",
  });
}

/** Returns nothing if the user refuses a download or cancels, or if training fails. */
export async function trainModel(server: Server, project: string): Promise<(JobResult & { run: number }) | undefined> {
  if (!(await ensureEncoder(server, project, { onlyIfUsed: true }))) return undefined;
  const result = await runJob(server, "Training", TrainRequest, { project });
  if (result) setContext("hasTrained", true);
  return result;
}
