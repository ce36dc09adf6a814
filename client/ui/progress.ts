import { randomUUID } from "node:crypto";
import type * as vscode from "vscode";
import { percent } from "../../engine/core/wording.ts";
import { JobProgress, type Query } from "../../server/lsp/messages.ts";
import type { Server } from "../connection/server.ts";

/** Progress would only flicker for a query that is answered sooner. */
const QUIET_MS = 700;

/** Asks a query, and gives `show` its progress in words once it turns out to be slow. */
export async function askWithProgress<Params, Result>(
  server: Server,
  type: Query<Params, Result>,
  params: Params & { project: string },
  show: (progress: string) => void,
  token?: vscode.CancellationToken,
): Promise<Result | null> {
  const [progressToken, started] = [randomUUID(), Date.now()];
  const listener = server.client.onProgress(JobProgress, progressToken, ({ message, fraction }) => {
    if (Date.now() - started >= QUIET_MS)
      show(`${message}…${fraction === undefined ? "" : ` ${percent(fraction, 0)}`}`);
  });
  try {
    return await server.ask(type, { ...params, progressToken }, token);
  } finally {
    listener.dispose();
  }
}
