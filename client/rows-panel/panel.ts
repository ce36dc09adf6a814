import * as vscode from "vscode";
import { type LensTarget, RowsRequest } from "../../server/lsp/messages.ts";
import { withoutIcons } from "../plain-text.ts";
import type { Server } from "../server.ts";
import { type FromPage, PAGE_SIZE, type ToPage } from "./page-messages.ts";

/** The rows that one LF votes on, beside its code. They follow the user's edits. */
export class RowsPanel implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private shown?: { project: string; lf: string; offset: number };
  private readonly listener: vscode.Disposable;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    this.listener = server.onStatus(() => this.update());
  }

  async show({ project, lfs }: LensTarget): Promise<void> {
    const items = lfs.map(({ name, figures }) => ({ name, label: withoutIcons(name), description: figures }));
    const chosen =
      items.length === 1 ? items[0] : await vscode.window.showQuickPick(items, { title: "Show the rows of which LF?" });
    if (!chosen) return;
    this.shown = { project, lf: chosen.name, offset: 0 };
    this.panel ??= this.create();
    this.panel.title = withoutIcons(`Rows of ${chosen.name}`);
    this.panel.reveal(undefined, true);
    await this.update();
  }

  dispose(): void {
    this.listener.dispose();
    this.panel?.dispose();
  }

  private create(): vscode.WebviewPanel {
    const assets = vscode.Uri.joinPath(this.context.extensionUri, "dist");
    const panel = vscode.window.createWebviewPanel(
      "lflens.rows",
      "Rows",
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, enableFindWidget: true, localResourceRoots: [assets] },
    );
    const { webview } = panel;
    const asset = (name: string): vscode.Uri => webview.asWebviewUri(vscode.Uri.joinPath(assets, name));
    webview.html = `<!DOCTYPE html>
      <html lang="en">
        <head>
          <meta charset="utf-8">
          <meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${webview.cspSource}; style-src ${webview.cspSource}">
          <link rel="stylesheet" href="${asset("rows-page.css")}">
        </head>
        <body><script src="${asset("rows-page.js")}"></script></body>
      </html>`;
    webview.onDidReceiveMessage(({ turn }: FromPage) => {
      if (this.shown) this.shown = { ...this.shown, offset: Math.max(0, this.shown.offset + turn * PAGE_SIZE) };
      void this.update();
    });
    panel.onDidDispose(() => {
      this.panel = this.shown = undefined;
    });
    return panel;
  }

  private async update(): Promise<void> {
    const { shown } = this;
    if (!shown || !this.server.client.isRunning()) return;
    const page = await this.server.client.sendRequest(RowsRequest, { ...shown, limit: PAGE_SIZE });
    if (shown !== this.shown) return;
    if (page && shown.offset > 0 && shown.offset >= page.total) {
      this.shown = { ...shown, offset: 0 };
      return this.update();
    }
    await this.panel?.webview.postMessage({ lf: shown.lf, offset: shown.offset, page } satisfies ToPage);
  }
}
