// Nothing is downloaded until the user has agreed to a question that names the encoder and its host.
import * as vscode from "vscode";
import {
  DownloadEncoderRequest,
  DownloadRequest,
  type EncoderChoice,
  type EncoderDownload,
} from "../../server/lsp/messages.ts";
import type { Server } from "../connection/server.ts";
import { MANAGE_TRUST, notify } from "../ui/notifications.ts";
import { withoutLinks } from "../ui/plain-text.ts";
import { chooseProject } from "./choose-project.ts";
import { runJob } from "./jobs.ts";

const ASSURANCE = "It is fetched once, and runs on this machine: no row is sent.";

/** The encoders that this window has asked about. */
const asked = new Set<string>();

/** The palette's command. Returns whether the encoder is on this machine afterwards. */
export async function downloadEncoder(server: Server, chosen?: string): Promise<boolean> {
  const project = chosen ?? (await chooseProject(server));
  if (!project) return false;
  const download = await runJob(server, "Looking for the encoder", DownloadRequest, { project });
  if (download === null && !chosen) void notify("info", "The project's encoder is on this machine already.");
  return download === null || (download !== undefined && (await askAndFetch(server, project, download)));
}

/**
 * Asks for the encoder, if it is missing, and downloads it. With `choice.encoder`, the folder needn't be a project yet.
 * Returns false if the user refuses or cancels, or if the download fails.
 */
export async function ensureEncoder(server: Server, project: string, choice: EncoderChoice): Promise<boolean> {
  // If the config is bad, this fails, and so does what the caller goes on to do, which then says why.
  const download = await server.client.sendRequest(DownloadRequest, { project, ...choice }).catch(() => null);
  if (!download) return true;
  // A project of pictures may need a sentence encoder too.
  return (await askAndFetch(server, project, download)) && ensureEncoder(server, project, choice);
}

/** Offers each encoder that a project waits for, once. */
export function offerMissingEncoders(server: Server): void {
  for (const { project, missingEncoder } of server.projects) {
    if (!missingEncoder || asked.has(missingEncoder.name)) continue;
    asked.add(missingEncoder.name);
    const purpose = missingEncoder.reads === "pictures" ? "learn from the pictures" : "compare rows by meaning";
    const message = `To ${purpose}, LF Lens needs ${missingEncoder.description}. ${ASSURANCE}`;
    void notify("info", message, {
      Download: () => fetchEncoder(server, project, missingEncoder.name),
      "Not Now": () => {},
    });
  }
}

async function askAndFetch(server: Server, project: string, download: EncoderDownload): Promise<boolean> {
  if (!vscode.workspace.isTrusted) {
    const message = "LF Lens downloads nothing until you trust this workspace.";
    void notify("warning", message, { "Manage Workspace Trust": MANAGE_TRUST });
    return false;
  }
  asked.add(download.name);
  const question = withoutLinks(`Download ${download.description}?`);
  const detail = `${ASSURANCE} To use a copy of your own, name its folder with "endModel.encoder" in lflens.json.`;
  const agrees = await vscode.window.showInformationMessage(question, { modal: true, detail }, "Download");
  return agrees !== undefined && fetchEncoder(server, project, download.name);
}

/** For where the user has agreed already. The figures follow by themselves. */
export async function fetchEncoder(server: Server, project: string, encoder: string): Promise<boolean> {
  const result = await runJob(server, "Getting the encoder", DownloadEncoderRequest, { project, encoder });
  if (result) server.log.info(result.summary);
  return result !== undefined;
}
