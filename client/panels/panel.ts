import * as vscode from "vscode";
import type { Server } from "../connection/server.ts";
import { type Notice, type Pages, READY, type Thumbnails } from "../pages/messages.ts";
import { withoutIcons } from "../ui/plain-text.ts";

/** The panels that are open. They share a column, so that the code keeps its own. */
const opened = new Set<vscode.WebviewPanel>();

/** These may show the pictures that the server has made for them, and nothing from a file or a URL. */
const PAGES_WITH_PICTURES = ["rows", "row"];

/** These show the present votes, so they say when LFs are broken or running. The page of one row has its own caveats. */
const PAGES_OF_VOTES = ["rows", "heat-map"];

/** What a panel shows. */
export interface Content<Name extends keyof Pages> {
  readonly project: string | undefined;
  /** Posts the data for the page to draw, once or as it comes. Null says that the project has no figures. */
  fill(post: (data: Pages[Name]["to"] | null) => void, token: vscode.CancellationToken): Promise<void>;
  receive?(message: Pages[Name]["from"]): unknown;
  onClose?(): void;
}

/** A webview beside the code. It runs the page of the same name, and is filled again whenever the figures change. */
export class Panel<Name extends keyof Pages> {
  private panel?: vscode.WebviewPanel;
  private content?: Content<Name>;
  private filling?: vscode.CancellationTokenSource;
  private readonly assets: vscode.Uri;

  /** When a reload of the window brings the tab back, `reopen` gets what `remember` was last given. */
  constructor(
    private readonly name: Name,
    private readonly server: Server,
    reopen: (...subject: never[]) => unknown,
  ) {
    this.assets = vscode.Uri.joinPath(server.context.extensionUri, "dist/pages");
    const deserializeWebviewPanel = async (panel: vscode.WebviewPanel): Promise<void> => {
      const subject = server.context.workspaceState.get<never[]>(this.viewType);
      if (this.panel || !subject) return void panel.dispose();
      this.panel = this.adopt(panel);
      void reopen(...subject);
    };
    server.context.subscriptions.push(
      vscode.window.registerWebviewPanelSerializer(this.viewType, { deserializeWebviewPanel }),
    );
    server.onFigures(() => this.update());
    server.context.subscriptions.push({ dispose: () => this.panel?.dispose() });
  }

  private get viewType(): string {
    return `lflens.${this.name}`;
  }

  remember(...subject: unknown[]): void {
    void this.server.context.workspaceState.update(this.viewType, subject);
  }

  show(title: string, content: Content<Name>, takesFocus = false): Promise<void> {
    this.content = content;
    this.panel ??= this.create(takesFocus);
    this.setTitle(title);
    this.panel.reveal(undefined, !takesFocus);
    return this.update();
  }

  setTitle(title: string): void {
    if (this.panel) this.panel.title = withoutIcons(title);
  }

  postThumbnails(thumbnails: Thumbnails): void {
    void this.panel?.webview.postMessage(thumbnails);
  }

  /** A newer update cancels an older one. */
  async update(): Promise<void> {
    if (!this.panel?.visible) return;
    this.filling?.cancel();
    this.filling = new vscode.CancellationTokenSource();
    const { token } = this.filling;
    const post = (data: Pages[Name]["to"] | Notice | null): void => {
      if (token.isCancellationRequested) return;
      const project = this.content?.project;
      const caveat = PAGES_OF_VOTES.includes(this.name) ? this.server.caveatOf(project) : undefined;
      void this.panel?.webview.postMessage(data ? { ...data, caveat } : { notice: this.server.whyNoFigures(project) });
    };
    await this.content?.fill(post, token).catch(({ message }: Error) => post({ notice: message }));
  }

  private create(takesFocus: boolean): vscode.WebviewPanel {
    const { Beside, Two } = vscode.ViewColumn;
    // After a reload, a hidden tab has no panel until it is shown, so the new panel takes its place.
    const { tabGroups } = vscode.window;
    const restored = tabGroups.all
      .flatMap(({ tabs }) => tabs)
      .find(({ input }) => input instanceof vscode.TabInputWebview && input.viewType.endsWith(this.viewType));
    const viewColumn =
      restored?.group.viewColumn ?? [...opened][0]?.viewColumn ?? (vscode.window.activeTextEditor ? Beside : Two);
    const where = { viewColumn, preserveFocus: !takesFocus };
    const panel = vscode.window.createWebviewPanel(this.viewType, "LF Lens", where, { enableFindWidget: true });
    if (restored) void tabGroups.close(restored, true);
    return this.adopt(panel);
  }

  private adopt(panel: vscode.WebviewPanel): vscode.WebviewPanel {
    const { webview } = panel;
    webview.options = { enableScripts: true, localResourceRoots: [this.assets] };
    const asset = (file: string): vscode.Uri => webview.asWebviewUri(vscode.Uri.joinPath(this.assets, file));

    webview.html = `<!DOCTYPE html>
      <html lang="en">
        <head>
          <meta charset="utf-8">
          <meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${webview.cspSource}; style-src ${webview.cspSource}${PAGES_WITH_PICTURES.includes(this.name) ? "; img-src data:" : ""}">
          <link rel="stylesheet" href="${asset("style.css")}">
        </head>
        <body><script src="${asset(`${this.name}.js`)}"></script></body>
      </html>`;
    webview.onDidReceiveMessage((message) => (message === READY ? this.update() : this.content?.receive?.(message)));
    panel.onDidChangeViewState(() => this.update());
    opened.add(panel);
    panel.onDidDispose(() => {
      opened.delete(panel);
      this.panel = undefined;
      this.content?.onClose?.();
    });
    return panel;
  }
}
