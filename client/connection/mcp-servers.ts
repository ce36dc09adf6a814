import path from "node:path";
import * as vscode from "vscode";
import { PythonChoice } from "./python-extension.ts";
import type { Server } from "./server.ts";

/** Offers VS Code's agents one `lflens mcp` for each project. VS Code starts it when an agent needs it. */
export function offerMcpServers(server: Server): void {
  const { context } = server;
  const changed = new vscode.EventEmitter<void>();
  const python = new PythonChoice(() => {});
  let projects: string[] = [];
  const followProjects = (): void => {
    const now = server.projects.map(({ project }) => project).sort();
    // A language server that restarts has no projects for a moment, which must not stop an agent's server.
    if (!server.client.isRunning() || String(now) === String(projects)) return;
    projects = now;
    changed.fire();
  };

  const argumentsFor = (project: vscode.Uri): string[] => [
    ...[context.asAbsolutePath("dist/lflens.js"), "mcp", project.fsPath],
    ...(vscode.workspace.isTrusted ? [] : ["--untrusted"]),
  ];
  const define = (project: vscode.Uri, label: string): vscode.McpStdioServerDefinition => {
    const definition = new vscode.McpStdioServerDefinition(
      label,
      process.execPath,
      argumentsFor(project),
      // In desktop VS Code, `process.execPath` is Electron.
      { ELECTRON_RUN_AS_NODE: "1" },
      context.extension.packageJSON.version,
    );
    return Object.assign(definition, { cwd: project });
  };

  context.subscriptions.push(
    changed,
    python,
    server.onStatus(followProjects),
    vscode.workspace.onDidGrantWorkspaceTrust(() => changed.fire()),
    vscode.lm.registerMcpServerDefinitionProvider("lflens", {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions() {
        const folders = projects.map((project) => vscode.Uri.parse(project));
        return folders.map((folder) => define(folder, labelOf(folder, folders)));
      },
      // Asking for the interpreter activates the Python extension, so that waits until a server starts.
      async resolveMcpServerDefinition(definition: vscode.McpStdioServerDefinition) {
        const project = definition.cwd as vscode.Uri;
        const interpreter = vscode.workspace.isTrusted && (await python.of(project).catch(() => null));
        definition.args = [...argumentsFor(project), ...(interpreter ? ["--python", interpreter] : [])];
        return definition;
      },
    }),
  );
}

/** VS Code tells servers apart by their labels, so two folders with one name get their whole paths. */
function labelOf({ fsPath }: vscode.Uri, all: vscode.Uri[]): string {
  const name = path.basename(fsPath);
  const isUnique = all.filter((other) => path.basename(other.fsPath) === name).length === 1;
  return all.length === 1 ? "LF Lens" : `LF Lens (${isUnique ? name : fsPath})`;
}
