import * as vscode from "vscode";
import { type NextStep, NextStepRequest } from "../../server/lsp/messages.ts";
import type { Server } from "../connection/server.ts";
import { type Lister, type Listing, type Node, onClick } from "./tree.ts";

export interface StepNode extends Node {
  /** The key by which the step can be skipped. */
  step?: string;
}

const stateKey = (project: string): string => `skipped steps ${project}`;

/** The line that names the most useful next step, and the steps that the user has passed over. */
export class NextStepLine {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  constructor(private readonly server: Server) {
    server.context.subscriptions.push(this.changed);
  }

  private skipped(project: string): string[] {
    return this.server.context.workspaceState.get(stateKey(project), []);
  }

  /** Without a key, it brings all skipped steps back. */
  async skip(project: string, key?: string): Promise<void> {
    await this.server.context.workspaceState.update(stateKey(project), key && [...this.skipped(project), key]);
    this.changed.fire();
  }

  /** Puts the line above a view's own nodes, even where those can't be listed. */
  above(list: Lister): Lister {
    return async (request) => {
      const [line, listing] = await Promise.all([
        this.lineOf(request.project),
        Promise.resolve(list(request)).catch(({ message }: Error): Listing => ({ nodes: [], message })),
      ]);
      const { nodes, message } = listing;
      if (!line) return listing;
      // A view's message would stand above the line, so it becomes a note. The view shows a caveat by itself.
      const hasNote = message !== undefined && !this.server.exploredProject()?.caveat;
      const note = hasNote && { key: "note", description: message, tooltip: message };
      return { ...listing, nodes: [line, ...nodes, note], message: undefined };
    };
  }

  /** There is none while LFs run, or the project can't be loaded. */
  stepOf(project: string): Promise<NextStep | null> {
    return this.server.ask(NextStepRequest, { project, skipped: this.skipped(project) }).catch(() => null);
  }

  private async lineOf(project: string): Promise<StepNode | undefined> {
    const next = await this.stepOf(project);
    if (!next) return undefined;
    return {
      key: "next step",
      label: `Next: ${next.title}`,
      tooltip: `${next.title}\n${next.why}`,
      iconPath: new vscode.ThemeIcon("arrow-circle-right", new vscode.ThemeColor("textLink.foreground")),
      contextValue: next.key ? "step" : undefined,
      step: next.key,
      command: onClick("startStep", project, next),
    };
  }
}
