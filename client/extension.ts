// The extension's entry. It starts the language server, which computes every figure, and draws what that sends.

import type * as vscode from "vscode";
import { openPendingFile } from "./commands/get-started.ts";
import { registerCommands } from "./commands/register.ts";
import { offerMcpServers } from "./connection/mcp-servers.ts";
import { Server } from "./connection/server.ts";
import { Panels } from "./panels/panels.ts";
import { Sidebar } from "./sidebar/sidebar.ts";
import { StatusBar } from "./status-bar.ts";

let server: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  server = new Server(context);
  const sidebar = new Sidebar(server);
  registerCommands(server, sidebar, new Panels(server, sidebar.nextStep));
  new StatusBar(server);
  offerMcpServers(server);
  await Promise.all([server.start(), openPendingFile(context)]);
  void server.findProjects();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
