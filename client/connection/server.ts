import path from "node:path";
import * as vscode from "vscode";
import { ErrorCodes, LanguageClient, ResponseError, TransportKind } from "vscode-languageclient/node";
import {
  ADD_LF_FILE,
  CompareWithNotification,
  type InitializationOptions,
  type LensTarget,
  type ProjectStatus,
  PythonChangedNotification,
  PythonRequest,
  type Query,
  SAVE_CONFIG,
  SET_THRESHOLD,
  StatusNotification,
} from "../../server/lsp/messages.ts";
import { compareWith } from "../settings.ts";
import { PythonChoice } from "./python-extension.ts";
import { Restarts } from "./restarts.ts";

/** How long a server that has just started gets to find the projects. */
const DISCOVERY_MS = 2000;
/** The server is sent these settings when it starts, and whenever one changes. */
const HTTP_SETTINGS = ["http.proxy", "http.noProxy", "http.proxyStrictSSL", "http.systemCertificates"];
/** The errors of a request whose server has gone. */
const SERVER_LOST: number[] = [
  ErrorCodes.PendingResponseRejected,
  ErrorCodes.MessageWriteError,
  ErrorCodes.ConnectionInactive,
];

/** The one language server of this window, and what it last said of each project. */
export class Server {
  readonly log = vscode.window.createOutputChannel("LF Lens", { log: true });
  readonly client: LanguageClient;
  readonly python = new PythonChoice(
    () => this.client.isRunning() && this.client.sendNotification(PythonChangedNotification, {}),
  );
  projects: ProjectStatus[] = [];
  private readonly statusChanged = new vscode.EventEmitter<void>();
  readonly onStatus = this.statusChanged.event;

  private readonly figuresChanged = new vscode.EventEmitter<void>();
  /** Fires when a project has new figures, or the user turns to another project. */
  readonly onFigures = this.figuresChanged.event;
  private explored?: string;
  private announced = "";
  private readonly restarts = new Restarts({ start: () => this.start(), onLost: () => this.forgetFigures() });

  /** The commands of lenses that the extension handles itself, in place of the server. */
  lensCommands: Record<string, (target: LensTarget & { encoder: string }) => unknown> = {};

  constructor(readonly context: vscode.ExtensionContext) {
    const configs = vscode.workspace.createFileSystemWatcher("**/lflens.json");
    this.client = new LanguageClient(
      "lflens",
      "LF Lens",
      { module: context.asAbsolutePath("dist/lflens.js"), args: ["lsp"], transport: TransportKind.stdio },
      {
        documentSelector: [
          { scheme: "file", language: "typescript" },
          { scheme: "file", language: "javascript" },
          { scheme: "file", language: "python" },
          { scheme: "file", language: "lfr" },
          { notebook: { notebookType: "jupyter-notebook", scheme: "file" }, language: "python" },
          { scheme: "file", pattern: "**/{lflens.json,gold.jsonl,agent-labels.jsonl}" },
        ],
        markdown: { isTrusted: { enabledCommands: [SET_THRESHOLD] } },
        outputChannel: this.log,
        errorHandler: this.restarts,
        synchronize: { fileEvents: configs, configurationSection: HTTP_SETTINGS },
        initializationOptions: (): InitializationOptions => ({
          trusted: vscode.workspace.isTrusted,
          compareWith: compareWith(),
          knowsPython: true,
        }),
        middleware: {
          executeCommand: async (command, args, next) => {
            if (command in this.lensCommands) return this.lensCommands[command](args[0]);
            if (command !== SAVE_CONFIG && command !== ADD_LF_FILE) return next(command, args);
            const edited = command === SAVE_CONFIG ? args[0] : await next(command, args);
            return edited && (await vscode.workspace.openTextDocument(vscode.Uri.parse(edited))).save();
          },
        },
      },
    );
    context.subscriptions.push(
      this.python,
      this.client.onRequest(PythonRequest, ({ project }) => this.python.of(vscode.Uri.parse(project))),
      this.log,
      configs,
      this.statusChanged,
      this.figuresChanged,
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.restart()),
      vscode.window.onDidChangeActiveTextEditor(() => this.explore(this.currentProject()?.project ?? this.explored)),
      vscode.workspace.onDidChangeConfiguration(({ affectsConfiguration }) => {
        if (affectsConfiguration("lflens.compareWith") && this.client.isRunning())
          void this.client.sendNotification(CompareWithNotification, { compareWith: compareWith() });
      }),
      this.client.onNotification(StatusNotification, ({ projects }) => {
        this.setProjects(projects);
        this.sayWhetherEmpty();
      }),
    );
  }

  /** Does nothing if the server runs already. */
  start(): Promise<void> {
    return this.client.start();
  }

  /** Starts the server, and waits until it has found a project or had the time to. */
  async findProjects(): Promise<void> {
    await this.start();
    if (this.projects.length === 0)
      await new Promise<void>((resolve) => {
        const finish = (): void => {
          listener.dispose();
          resolve();
        };
        const listener = this.onStatus(finish);
        setTimeout(finish, DISCOVERY_MS);
      });
    this.sayWhetherEmpty();
  }

  async stop(): Promise<void> {
    this.restarts.cancel();
    // A server that doesn't answer is killed, which is all that stopping asks.
    if (this.client.needsStop()) await this.client.stop().catch(() => {});
    this.setProjects([]);
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }

  /** The answer is null while the project has no figures. */
  async ask<Params, Result>(
    type: Query<Params, Result>,
    params: Params & { project: string },
    token?: vscode.CancellationToken,
  ): Promise<Result | null> {
    if (!this.client.isRunning()) return null;
    return this.request(type.method, params, token);
  }

  async request<Result>(method: string, params: object, token?: vscode.CancellationToken): Promise<Result> {
    try {
      return await (token
        ? this.client.sendRequest<Result>(method, params, token)
        : this.client.sendRequest<Result>(method, params));
    } catch (error) {
      const isLost = error instanceof ResponseError && SERVER_LOST.includes(error.code);
      throw isLost ? new Error("The LF Lens server stopped before it answered. Try again in a moment.") : error;
    }
  }

  /** The project that the sidebar shows, which is the one that the user was last in. */
  exploredProject(): ProjectStatus | undefined {
    return this.projects.find(({ project }) => project === this.explored) ?? this.projects[0];
  }

  explore(project: string | undefined): void {
    this.explored = project;
    this.announce();
    this.statusChanged.fire();
  }

  /** A project's name is worth showing only where there are several. */
  nameOf(project: string | undefined): string | undefined {
    return project && this.projects.length > 1 ? vscode.Uri.parse(project).path.split("/").at(-1) : undefined;
  }

  /** Why a project's figures can't be taken as they are. The default is the project that the sidebar shows. */
  caveatOf(project = this.exploredProject()?.project): string | undefined {
    return this.projects.find((each) => each.project === project)?.caveat;
  }

  whyNoFigures(project?: string): string {
    return this.caveatOf(project) ?? "The figures aren't in yet.";
  }

  /** The project of the active editor, or the only one. */
  currentProject(): ProjectStatus | undefined {
    const { activeTextEditor, activeNotebookEditor } = vscode.window;
    const file = (activeNotebookEditor?.notebook ?? activeTextEditor?.document)?.uri.fsPath ?? "";
    const around = this.projects.filter(({ project }) => file.startsWith(vscode.Uri.parse(project).fsPath + path.sep));
    const [innermost] = around.sort((a, b) => b.project.length - a.project.length);
    return innermost ?? (this.projects.length === 1 ? this.projects[0] : undefined);
  }

  /** The next server counts its revisions from the start, so the old ones must not be taken for current. */
  private forgetFigures(): void {
    const progress = { message: "Starting again" };
    this.setProjects(this.projects.map(({ project }) => ({ project, progress, revision: -1, needsTrust: false })));
  }

  private setProjects(projects: ProjectStatus[]): void {
    this.projects = projects;
    setContext("hasProject", projects.length > 0);
    setContext("hasProjects", projects.length > 1);
    this.explore(this.explored ?? this.currentProject()?.project);
  }

  /** The sidebar offers New Project only once it is known that there is none. */
  private sayWhetherEmpty(): void {
    setContext("hasNoProject", this.projects.length === 0);
  }

  /** Fires `onFigures` unless the status only reports progress. */
  private announce(): void {
    const state = JSON.stringify([this.explored, this.projects.map(({ project, revision }) => [project, revision])]);
    if (state === this.announced) return;
    this.announced = state;
    setContext("hasMuted", Boolean(this.exploredProject()?.totals?.muted));
    this.figuresChanged.fire();
  }
}

/** Sets a key that the `when` clauses in package.json test. */
export function setContext(key: string, value: boolean): void {
  void vscode.commands.executeCommand("setContext", `lflens.${key}`, value);
}
