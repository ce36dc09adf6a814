import * as vscode from "vscode";
import {
  CompareRunsRequest,
  ConflictMapRequest,
  type RowSet,
  RowsRequest,
  RunRequest,
} from "../../server/lsp/messages.ts";
import { addLf, goToLf } from "../commands/lfs.ts";
import type { Server } from "../connection/server.ts";
import { PAGE_SIZE } from "../pages/messages.ts";
import type { NextStepLine } from "../sidebar/next-step.ts";
import { type Content, Panel } from "./panel.ts";
import { RowPanel } from "./row-panel.ts";
import { thumbnailsFor } from "./thumbnails.ts";

const CONTENT_LENGTH = 600;

/** The panels, and what each of them asks the server for. */
export class Panels {
  readonly row: RowPanel;
  private readonly rows: Panel<"rows">;
  private readonly heatMap: Panel<"heat-map">;
  private readonly run: Panel<"run">;
  private readonly comparison: Panel<"runs">;

  constructor(
    private readonly server: Server,
    nextStep: NextStepLine,
  ) {
    this.row = new RowPanel(server, nextStep);
    this.rows = new Panel("rows", server, this.showRows.bind(this));
    this.heatMap = new Panel("heat-map", server, (project: string) => this.showHeatMap(project, false));
    this.run = new Panel("run", server, this.showRun.bind(this));
    this.comparison = new Panel("runs", server, this.showComparison.bind(this));
  }

  showRows(project: string, set: RowSet, offset = 0, takesFocus = false): Promise<void> {
    const content: Content<"rows"> = {
      project,
      fill: async (post, token) => {
        this.rows.remember(project, set, offset);
        const params = { project, set, offset, limit: PAGE_SIZE, contentLength: CONTENT_LENGTH };
        const page = await this.server.ask(RowsRequest, params, token);
        if (token.isCancellationRequested) return;
        // An edit may have shortened the list so much that this page is gone.
        if (page && offset > 0 && offset >= page.total) {
          offset = 0;
          return content.fill(post, token);
        }
        if (page) this.rows.setTitle(page.title);
        post(page && { set, offset, page });
      },
      receive: async (message) => {
        if ("thumbnails" in message)
          return this.rows.postThumbnails(await thumbnailsFor(this.server, project, message));
        if ("goTo" in message) return goToLf(this.server, project, message.goTo);
        if ("open" in message) return this.row.show(project, set, message.open);
        if ("like" in message)
          return vscode.commands.executeCommand("lflens.moreLikeThis", { project, row: message.like });
        if ("newLfAmong" in message)
          return set.kind === "search" && addLf(this.server, project, { clue: set.clue }, message.newLfAmong);
        offset = Math.max(0, offset + message.turn * PAGE_SIZE);
        return this.rows.update();
      },
    };
    return this.rows.show("Rows", content, takesFocus);
  }

  showHeatMap(project: string, takesFocus = true): Promise<void> {
    this.heatMap.remember(project);
    const content: Content<"heat-map"> = {
      project,
      fill: (post, token) => this.server.ask(ConflictMapRequest, { project }, token).then(post),
      receive: ({ a, b }) => this.showRows(project, { kind: "conflict", a, b }, 0, true),
    };
    return this.heatMap.show("Conflict Heat Map", content, takesFocus);
  }

  showRun(project: string, number: number): Promise<void> {
    this.run.remember(project, number);
    return this.run.show(`Run ${number}`, {
      project,
      fill: (post) => this.server.ask(RunRequest, { project, number }).then((run) => post(run && { ...run, number })),
      receive: ({ goTo }) => goToLf(this.server, project, goTo),
    });
  }

  showComparison(project: string, a: number, b: number): Promise<void> {
    const runs: [number, number] = [Math.min(a, b), Math.max(a, b)];
    this.comparison.remember(project, a, b);
    return this.comparison.show(`Runs ${runs.join(" and ")}`, {
      project,
      fill: async (post) => {
        const comparison = await this.server.ask(CompareRunsRequest, { project, runs });
        post(comparison && { ...comparison, runs });
      },
    });
  }
}
