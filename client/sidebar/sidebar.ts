import * as vscode from "vscode";
import { MuteRequest, type RowName, type RowSet, type Search } from "../../server/lsp/messages.ts";
import { askForSearch, searchLikeRow, showIfPictures } from "../commands/search-rows.ts";
import type { Server } from "../connection/server.ts";
import { listConflicts } from "./conflicts.ts";
import { listGroups } from "./groups.ts";
import { LfList } from "./lfs.ts";
import { NextStepLine } from "./next-step.ts";
import { listRowSets } from "./rows.ts";
import { listRuns } from "./runs.ts";
import { listSuggestions } from "./suggestions.ts";
import { Tree } from "./tree.ts";

/** The six views of the sidebar. */
export class Sidebar {
  private readonly lfList = new LfList();
  /** The latest search in each project. */
  private readonly searches = new Map<string, Search>();
  private readonly trees: Record<"conflicts" | "lfs" | "rows" | "groups" | "suggestions" | "runs", Tree>;

  readonly nextStep: NextStepLine;

  constructor(private readonly server: Server) {
    this.nextStep = new NextStepLine(server);
    this.nextStep.onDidChange(() => this.trees.conflicts.refresh());
    this.trees = {
      conflicts: new Tree("lflens.conflicts", server, this.nextStep.above(listConflicts), { showCollapseAll: true }),
      lfs: new Tree("lflens.lfs", server, (request) => this.lfList.list(request)),
      rows: new Tree("lflens.rows", server, (request) => listRowSets(request, this.searches.get(request.project))),
      groups: new Tree("lflens.groups", server, listGroups),
      suggestions: new Tree("lflens.suggestions", server, listSuggestions),
      runs: new Tree("lflens.runs", server, listRuns, { canSelectMany: true }),
    };
    const runFiles = vscode.workspace.createFileSystemWatcher("**/.lflens/runs/**");
    server.context.subscriptions.push(runFiles);
    runFiles.onDidCreate(() => this.refreshRuns());
    runFiles.onDidDelete(() => this.refreshRuns());
    this.trees.runs.view.onDidChangeVisibility(() => this.trees.runs.refresh());
    server.onFigures(() => {
      this.trees.conflicts.view.description = server.nameOf(server.exploredProject()?.project);
    });
    this.trees.lfs.view.onDidChangeCheckboxState(({ items }) => {
      for (const [{ project = "", lf = "" }, state] of items) {
        const isMuted = state === vscode.TreeItemCheckboxState.Unchecked;
        void server.ask(MuteRequest, { project, lfs: [lf], isMuted });
      }
    });
  }

  showMore(view: string, node: string): void {
    Object.values(this.trees)
      .find(({ id }) => id === view)
      ?.showMore(node);
  }

  refreshRuns(): void {
    this.trees.runs.refresh();
    // The next step goes by the latest run.
    this.trees.conflicts.refresh();
  }

  async sortLfs(): Promise<void> {
    const { lfs } = this.trees;
    lfs.view.description = (await this.lfList.askForOrder()) ?? lfs.view.description;
    lfs.refresh();
  }

  async search(project: string, within?: RowSet): Promise<void> {
    await this.showSearch(project, await askForSearch(this.server, project, this.searches.get(project), within));
  }

  async searchLike(project: string, row: RowName): Promise<void> {
    const search = await searchLikeRow(this.server, project, row);
    await this.showSearch(project, search);
    if (search) await showIfPictures(this.server, project, search);
  }

  async showSearch(project: string, search: Search | undefined): Promise<void> {
    if (!search) return;
    this.searches.set(project, search);
    this.trees.rows.refresh();
    await vscode.commands.executeCommand(`${this.trees.rows.id}.focus`);
  }

  clearSearch(project: string): void {
    this.searches.delete(project);
    this.trees.rows.refresh();
  }
}
