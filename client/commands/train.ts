import path from "node:path";
import * as vscode from "vscode";
import { type JobResult, TrainRequest } from "../../server/lsp/messages.ts";
import { type Server, setContext } from "../connection/server.ts";
import { chooseTrustedProject } from "./choose-project.ts";
import { ensureEncoder } from "./download-encoder.ts";
import { runJob, showResult } from "./jobs.ts";

const LF_LANGUAGES = ["lfr", "typescript", "javascript", "python"];

export async function train(server: Server, given?: string): Promise<void> {
  const project = given ?? (await chooseTrustedProject(server));
  const result = project && (await trainModel(server, project));
  if (!result) return;
  const onRun = (command: string) => () => vscode.commands.executeCommand(command, { project, run: result.run });
  await onRun("lflens.openRun")();
  const summary = [result.summary, ...noteOnUnsavedLfs(project)].join(" ");
  showResult(
    server,
    { ...result, summary },
    {
      "Predict File": onRun("lflens.predictFile"),
      "Export Labels": "lflens.exportLabels",
      "Export Model": onRun("lflens.exportModel"),
    },
  );
}

/** A run uses LFs as they stand in the editor, so it can't be repeated from the files until those are saved. */
function noteOnUnsavedLfs(project: string): string[] {
  const unsaved = vscode.workspace.textDocuments
    .filter(({ isDirty, languageId }) => isDirty && LF_LANGUAGES.includes(languageId))
    .filter(({ uri }) => uri.toString().startsWith(`${project}/`))
    .map(({ uri }) => path.posix.basename(uri.path));
  return unsaved.length > 0 ? [`Your changes to ${unsaved.join(", ")} are not saved yet.`] : [];
}

/** Returns nothing if the user refuses a download or cancels, or if training fails. */
export async function trainModel(server: Server, project: string): Promise<(JobResult & { run: number }) | undefined> {
  if (!(await ensureEncoder(server, project, { onlyIfUsed: true }))) return undefined;
  const result = await runJob(server, "Training", TrainRequest, { project });
  if (result) setContext("hasTrained", true);
  return result;
}
