import type { Connection } from "vscode-languageserver";
import { missingEncoder, setHttpSettings } from "../../../engine/index.ts";
import { DownloadEncoderRequest, DownloadRequest } from "../messages.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { OnJob } from "./handlers.ts";

/** The requests that ask about the encoder's download and make it, and the proxy settings that it goes by. */
export function serveEncoder(connection: Connection, onJob: OnJob, workspace: Workspace): void {
  connection.onDidChangeConfiguration(({ settings }) => {
    if (settings?.http) setHttpSettings(settings.http);
  });
  onJob(DownloadRequest, async (root, choice) => {
    const hasPictures = workspace.projects.some((each) => each.root === root && each.snapshot?.pictures);
    return (await missingEncoder(root, choice, hasPictures)) ?? null;
  });
  onJob(DownloadEncoderRequest, async (root, { encoder }, job) => ({
    summary: await workspace.downloadEncoder(root, encoder, job),
    warnings: [],
  }));
}
