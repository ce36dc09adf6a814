import * as vscode from "vscode";
import { LanguageClient, TransportKind } from "vscode-languageclient/node";
import {
  type InitializationOptions,
  type LensTarget,
  type ProjectStatus,
  SAVE_CONFIG,
  SHOW_ROWS,
  StatusNotification,
} from "../server/lsp/messages.ts";

/** The one language server of this window, and what it last said of each project. */
export class Server {
  readonly log = vscode.window.createOutputChannel("LF Lens", { log: true });
  readonly client: LanguageClient;
  projects: ProjectStatus[] = [];
  private readonly statusChanged = new vscode.EventEmitter<void>();
  readonly onStatus = this.statusChanged.event;

  constructor(context: vscode.ExtensionContext, onLensClick: (target: LensTarget) => unknown) {
    const configs = vscode.workspace.createFileSystemWatcher("**/lflens.json");
    this.client = new LanguageClient(
      "lflens",
      "LF Lens",
      { module: context.asAbsolutePath("dist/lflens.js"), args: ["lsp"], transport: TransportKind.stdio },
      {
        documentSelector: [
          { scheme: "file", language: "typescript" },
          { scheme: "file", language: "javascript" },
          { scheme: "file", pattern: "**/lflens.json" },
        ],
        outputChannel: this.log,
        synchronize: { fileEvents: configs },
        initializationOptions: (): InitializationOptions => ({ trusted: vscode.workspace.isTrusted }),
        middleware: {
          executeCommand: (command, args, next) => {
            if (command === SHOW_ROWS) return onLensClick(args[0]);
            if (command === SAVE_CONFIG)
              return vscode.workspace.openTextDocument(vscode.Uri.parse(args[0])).then((config) => config.save());
            return next(command, args);
          },
        },
      },
    );
    context.subscriptions.push(
      this.log,
      configs,
      this.statusChanged,
      this.client.onNotification(StatusNotification, ({ projects }) => this.setProjects(projects)),
    );
  }

  /** Does nothing if the server runs already. */
  start(): Promise<void> {
    return this.client.start();
  }

  async stop(): Promise<void> {
    // A server that doesn't answer is killed, which is all that stopping asks.
    if (this.client.needsStop()) await this.client.stop().catch(() => {});
    this.setProjects([]);
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }

  /** The project of the active editor, or the only one. */
  currentProject(): ProjectStatus | undefined {
    const file = vscode.window.activeTextEditor?.document.uri.path ?? "";
    const around = this.projects.filter(({ project }) => file.startsWith(`${vscode.Uri.parse(project).path}/`));
    const [innermost] = around.sort((a, b) => b.project.length - a.project.length);
    return innermost ?? (this.projects.length === 1 ? this.projects[0] : undefined);
  }

  private setProjects(projects: ProjectStatus[]): void {
    this.projects = projects;
    void vscode.commands.executeCommand("setContext", "lflens.hasProject", projects.length > 0);
    this.statusChanged.fire();
  }
}
