import * as vscode from "vscode";

/** The part of the Python extension's API that is used here. */
interface PythonApi {
  environments: {
    getActiveEnvironmentPath(resource: vscode.Uri): { path: string };
    resolveEnvironment(path: { path: string }): Promise<{ executable: { uri?: vscode.Uri } } | undefined>;
    onDidChangeActiveEnvironmentPath: vscode.Event<unknown>;
  };
}

/** Asks the Python extension for its interpreter. That extension is activated only once a project has Python LFs. */
export class PythonChoice implements vscode.Disposable {
  private listener?: vscode.Disposable;
  /** The interpreters that New Project has been given, for folders that have no lflens.json yet. */
  readonly typed = new Map<string, string>();

  constructor(private readonly onChange: () => void) {}

  async of(project: vscode.Uri): Promise<string | null> {
    const typed = this.typed.get(project.fsPath);
    if (typed) return typed;
    const api = await vscode.extensions.getExtension<PythonApi>("ms-python.python")?.activate();
    if (!api) return null;
    const { environments } = api;
    this.listener ??= environments.onDidChangeActiveEnvironmentPath(this.onChange);
    const resolved = await environments.resolveEnvironment(environments.getActiveEnvironmentPath(project));
    return resolved?.executable.uri?.fsPath ?? null;
  }

  dispose(): void {
    this.listener?.dispose();
  }
}
