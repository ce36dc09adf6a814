import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import { percent } from "../../engine/core/wording.ts";
import {
  type JobFailure,
  type JobParams,
  JobProgress,
  type JobRequest,
  type JobResult,
} from "../../server/lsp/messages.ts";
import type { Server } from "../connection/server.ts";
import { type Actions, notify } from "../ui/notifications.ts";
import { withoutLinks } from "../ui/plain-text.ts";

/** VS Code hides the fourth notification within 800 ms, so the progress of quick jobs would hide their results. */
const PROGRESS_DELAY_MS = 500;
/** A cancelled job that hasn't ended after this long is shown again. */
const STOPPING_MS = 1000;

/** For a job that goes on for a while after Cancel: why it does, and what a second Cancel does. */
interface Stopping {
  reason: string;
  giveUp(): unknown;
}

/** The jobs that are under way, so that a double click starts only one. */
const running = new Map<string, object>();

/** Runs a request with progress and Cancel, and shows its failure. Returns nothing if it is cancelled or fails. */
export async function runJob<Params, Result>(
  server: Server,
  title: string,
  type: JobRequest<Params, Result>,
  params: NoInfer<JobParams & Params>,
  stopping?: Stopping,
): Promise<Result | undefined> {
  const { result, failure } = await tryJob(server, title, type, params, stopping);
  if (failure) void showFailure(server, failure);
  return result;
}

/** Like `runJob`, but it leaves the failure to the caller. A cancelled job has neither a result nor a failure. */
export async function tryJob<Params, Result>(
  server: Server,
  title: string,
  type: JobRequest<Params, Result>,
  params: NoInfer<JobParams & Params>,
  stopping?: Stopping,
): Promise<{ result?: Result; failure?: Failure }> {
  await server.start();
  const [key, own] = [JSON.stringify([type.method, params]), {}];
  if (running.has(key)) return {};
  running.set(key, own);
  const release = (): unknown => running.get(key) === own && running.delete(key);
  const [progressToken, cancellation] = [randomUUID(), new vscode.CancellationTokenSource()];
  let [message, shown] = ["", undefined as vscode.Progress<{ message: string }> | undefined];
  const listener = server.client.onProgress(JobProgress, progressToken, ({ message: stage, fraction }) => {
    const parts = [stage !== title && stage, fraction !== undefined && percent(fraction, 0)];
    message = withoutLinks(parts.filter(Boolean).join(", "));
    shown?.report({ message });
  });
  const request = saveSettings(params.project).then(() =>
    server.request<Result>(type.method, { ...params, progressToken }, cancellation.token),
  );
  const ended = Promise.allSettled([request]);
  if (!(await Promise.race([ended, setTimeout(PROGRESS_DELAY_MS)]))) {
    const options = { title: `LF Lens: ${title}`, location: vscode.ProgressLocation.Notification, cancellable: true };
    await vscode.window.withProgress(options, (progress, byUser) => {
      shown = progress;
      if (message) progress.report({ message });
      byUser.onCancellationRequested(() => {
        cancellation.cancel();
        release();
        void showStopping(title, ended, stopping);
      });
      return ended;
    });
  }
  try {
    return { result: await request };
  } catch (error) {
    return cancellation.token.isCancellationRequested ? {} : { failure: error as Failure };
  } finally {
    release();
    listener.dispose();
  }
}

/** VS Code hides a job's progress at Cancel, whether or not the job has ended. */
async function showStopping(title: string, ended: Promise<object>, stopping?: Stopping): Promise<void> {
  if (await Promise.race([ended, setTimeout(STOPPING_MS)])) return;
  const options = {
    title: `LF Lens: ${title}: ${stopping?.reason ?? "stopping…"}`,
    location: vscode.ProgressLocation.Notification,
    cancellable: stopping !== undefined,
  };
  await vscode.window.withProgress(options, (_, cancellation) => {
    cancellation.onCancellationRequested(() => stopping?.giveUp());
    return ended;
  });
}

/** A job uses unsaved LFs as they are, but reads these files from the disk. */
async function saveSettings(project: string): Promise<void> {
  for (const name of ["lflens.json", "gold.jsonl"]) {
    const file = vscode.Uri.joinPath(vscode.Uri.parse(project), name).toString();
    const open = vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === file);
    if (open?.isDirty && !(await open.save()))
      throw new Error(`${name} has changes that couldn't be saved. Save or undo them, and try again.`);
  }
}

export type Failure = Error & { data?: JobFailure };

export function showFailure(server: Server, { message, data }: Failure): Promise<void> {
  server.log.error(message);
  const { file, line = 1 } = data ?? {};
  return notify("error", message, file ? { "Go to It": () => openFile(file, line) } : { "Show Log": "lflens.showLog" });
}

export function showResult(server: Server, { summary, warnings }: JobResult, actions?: Actions): void {
  const text = [summary, ...warnings].join(" ");
  server.log.info(text);
  void notify(warnings.length > 0 ? "warning" : "info", text, actions);
}

export async function openFile(uri: string, line = 1): Promise<void> {
  await vscode.commands.executeCommand("vscode.open", vscode.Uri.parse(uri), {
    selection: new vscode.Range(line - 1, 0, line - 1, 0),
  });
}
