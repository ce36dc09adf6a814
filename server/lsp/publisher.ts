import type { Connection, Diagnostic } from "vscode-languageserver";
import { diagnosticsOf } from "./features/diagnostics.ts";
import { allUnlisted, diagnosticOfUnlisted } from "./features/unlisted-files.ts";
import { type ProjectStatus, StatusNotification } from "./messages.ts";
import { toUri } from "./places.ts";
import type { LiveProject } from "./workspace/live-project.ts";
import type { Workspace } from "./workspace/workspace.ts";

const PROGRESS_EVERY_MS = 100;
const LENS_REMINDER_MS = 2500;

/** Pushes diagnostics and status to the editor, and only what has changed. */
export class Publisher {
  canRefreshLenses = false;
  private sent = new Map<string, string>();
  private progressTimer?: NodeJS.Timeout;
  private lensReminder?: NodeJS.Timeout;

  constructor(private readonly connection: Connection) {}

  figuresChanged(workspace: Workspace): void {
    this.sendDiagnostics(workspace);
    this.sendStatus(workspace);
    if (this.canRefreshLenses) this.refreshLenses();
  }

  lensesFetched(): void {
    clearTimeout(this.lensReminder);
  }

  /** Work that ends within the delay shows no progress, so the status bar doesn't flicker at each key. */
  progressChanged(workspace: Workspace): void {
    this.progressTimer ??= setTimeout(() => this.sendStatus(workspace), PROGRESS_EVERY_MS);
  }

  sendDiagnostics(workspace: Workspace): void {
    const { documents } = workspace;
    const byUri = new Map<string, Diagnostic[]>([...this.sent.keys()].map((uri) => [uri, []]));
    const ofProjects = workspace.projects.flatMap((project) => diagnosticsOf(project, documents));
    for (const [uri, diagnostic] of [...ofProjects, ...allUnlisted(workspace).map(diagnosticOfUnlisted)]) {
      if (!byUri.has(uri)) byUri.set(uri, []);
      byUri.get(uri)?.push(diagnostic);
    }
    // Empty lists are sent first. Two spellings of a URI may be one file to the editor, where the later list wins.
    for (const [uri, diagnostics] of [...byUri].sort(([, a], [, b]) => Math.sign(a.length) - Math.sign(b.length))) {
      const json = JSON.stringify(diagnostics);
      // An open file always hears back, so that a client can tell that its edit has been seen.
      if (json !== this.sent.get(uri) || documents.isOpen(uri))
        void this.connection.sendDiagnostics({ uri, diagnostics });
      if (diagnostics.length > 0) this.sent.set(uri, json);
      else this.sent.delete(uri);
    }
  }

  /** VS Code waits a moment before it fetches lenses, and forgets to if the file loses the focus meanwhile. */
  private refreshLenses(): void {
    // An editor that refuses only keeps its old lenses, which is no reason to end the server.
    const ask = (): unknown => this.connection.sendRequest("workspace/codeLens/refresh").catch(() => {});
    clearTimeout(this.lensReminder);
    this.lensReminder = setTimeout(ask, LENS_REMINDER_MS).unref();
    ask();
  }

  private sendStatus(workspace: Workspace): void {
    clearTimeout(this.progressTimer);
    this.progressTimer = undefined;
    void this.connection.sendNotification(StatusNotification, { projects: workspace.projects.map(statusOf) });
  }
}

function statusOf(project: LiveProject): ProjectStatus {
  const { root, view, snapshot, revision, progress, failure, caveat, needsTrust, rowsToLoad } = project;
  return {
    project: toUri(root),
    revision,
    progress,
    failure: failure?.message,
    caveat,
    needsTrust,
    rows: rowsToLoad,
    missingEncoder: project.missingEncoder,
    totals: snapshot && {
      rows: view?.interim.estimatedRows ?? snapshot.dataset.corpusSize,
      isCounting: view?.interim.estimatedRows !== undefined,
      lfs: snapshot.lfs.length,
      muted: snapshot.allLfs.filter(({ isMuted }) => isMuted).length,
      coverage: (snapshot.sample ?? snapshot).coverage,
      conflict: (snapshot.sample ?? snapshot).conflict,
      sampledRows: snapshot.sample?.dataset.corpusSize,
      labelModel: snapshot.labelModel.summary,
      errors: snapshot.problems.filter(({ severity }) => severity === "error").length,
    },
  };
}
