import * as vscode from "vscode";
import { formatCount } from "../../engine/core/wording.ts";
import type { Draft, Query, RowName, RowSet } from "../../server/lsp/messages.ts";
import type { Server } from "../connection/server.ts";
import { withoutLinks } from "../ui/plain-text.ts";
import { askWithProgress } from "../ui/progress.ts";

const PAGE_SIZE = 50;

/** What a node's buttons and menu act on. */
export interface Subject {
  project: string;
  set?: RowSet;
  lf?: string;
  row?: RowName;
  draft?: Pick<Draft, "clue"> & Partial<Draft>;
  /** The classes to pick from, if the draft has none. */
  classes?: string[];
  run?: number;
}

/** Labels, descriptions and tooltips are plain strings, which a tree shows as they are. */
export interface Node extends vscode.TreeItem, Partial<Subject> {
  /** The key identifies a node among its siblings across edits, so that it stays open and selected. */
  key: string;
  children?: Lister;
}

export interface Listing {
  nodes: (Node | false | undefined)[];
  /** How many more there are past the limit. */
  more?: number;
  /** A message for the top of the view, or for the end of a node's children. */
  message?: string;
  /** Whether it shows what was saved earlier, which holds whatever state the LFs are in now. */
  isStored?: boolean;
}

export interface ListRequest {
  project: string;
  limit: number;
  ask<Params, Result>(type: Query<Params, Result>, params: Params): Promise<Result>;
}

export type Lister = (request: ListRequest) => Listing | Promise<Listing>;

export function onClick(command: string, ...args: unknown[]): vscode.Command {
  return { title: "", command: `lflens.${command}`, arguments: args };
}

/** A view of the sidebar. It lists a page at a time, and only while it is visible. */
export class Tree implements vscode.TreeDataProvider<Node> {
  readonly view: vscode.TreeView<Node>;
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly limits = new Map<string, number>();
  /** The message at the top of the view, which progress replaces for a while. */
  private notice?: string;

  constructor(
    readonly id: string,
    private readonly server: Server,
    private readonly top: Lister,
    options: Partial<vscode.TreeViewOptions<Node>> = {},
  ) {
    this.view = vscode.window.createTreeView(id, { ...options, treeDataProvider: this });
    server.onFigures(() => this.refresh());
    server.context.subscriptions.push(this.view, this.changed);
  }

  refresh(): void {
    this.changed.fire(undefined);
  }

  showMore(id: string): void {
    this.limits.set(id, (this.limits.get(id) ?? PAGE_SIZE) + PAGE_SIZE);
    this.refresh();
  }

  getTreeItem(node: Node): vscode.TreeItem {
    // Left to itself, VS Code has a screen reader say the tooltip in place of what the line shows.
    const shown = [typeof node.label === "object" ? node.label.label : node.label, node.description];
    return { ...node, accessibilityInformation: { label: shown.filter(Boolean).join(", ") } };
  }

  async getChildren(parent?: Node): Promise<Node[]> {
    const project = parent?.project ?? this.server.exploredProject()?.project;
    if (project === undefined) {
      this.view.message = "Looking for projects…";
      return [];
    }
    const id = parent?.id ?? project;
    const ask: ListRequest["ask"] = async (type, params) => {
      const result = await askWithProgress(this.server, type, { ...params, project }, (progress) => {
        this.view.message = withoutLinks(progress);
      });
      if (result === null) throw new Error(this.server.whyNoFigures());
      return result;
    };
    const list = async (): Promise<Listing> =>
      (parent?.children ?? this.top)({ project, ask, limit: this.limits.get(id) ?? PAGE_SIZE });
    const listing = await list().catch(({ message }: Error): Listing => ({ nodes: [], message }));
    const { nodes, more = 0, message, isStored } = listing;

    const notice = (isStored ? undefined : this.server.caveatOf()) ?? message;
    if (!parent) this.notice = notice && withoutLinks(notice);
    this.view.message = this.notice;
    const last =
      more > 0 ? this.moreNode(id, more) : parent && message && { key: "note", description: message, tooltip: message };
    return [...nodes, last]
      .filter((node): node is Node => Boolean(node))
      .map((node) => ({
        label: "",
        collapsibleState: node.children && vscode.TreeItemCollapsibleState.Collapsed,
        ...node,
        project,
        id: id + JSON.stringify(node.key),
      }));
  }

  private moreNode(id: string, more: number): Node {
    return {
      key: "more",
      label: `Show ${Math.min(more, PAGE_SIZE)} more`,
      description: `of ${formatCount(more)}`,
      iconPath: new vscode.ThemeIcon("ellipsis"),
      command: onClick("showMore", this.id, id),
    };
  }
}
