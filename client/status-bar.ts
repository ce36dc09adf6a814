import * as vscode from "vscode";
import { counted, percent } from "../engine/core/wording.ts";
import type { EncoderDownload, ProjectStatus } from "../server/lsp/messages.ts";
import { offerMissingEncoders } from "./commands/download-encoder.ts";
import { loadRows } from "./commands/load-rows.ts";
import type { Server } from "./connection/server.ts";
import { explainTrust, MANAGE_TRUST, notify, UNTRUSTED } from "./ui/notifications.ts";
import { withoutIcons } from "./ui/plain-text.ts";

/** Shows the current project's rows, total coverage and progress. */
export class StatusBar {
  private readonly item = vscode.window.createStatusBarItem("lflens.status", vscode.StatusBarAlignment.Left);
  private hasExplainedTrust = false;
  private readonly offeredToLoad = new Set<string>();

  constructor(private readonly server: Server) {
    this.item.name = "LF Lens";
    server.context.subscriptions.push(this.item);
    server.onStatus(() => this.draw());
  }

  private draw(): void {
    offerMissingEncoders(this.server);
    const status = this.server.currentProject() ?? this.server.exploredProject();
    if (!status) this.item.hide();
    else if (status.rows && !status.progress) this.offerToLoad(status);
    else if (status.missingEncoder && !status.progress) this.offerToDownload(status.missingEncoder);
    else this.showFigures(status);
  }

  private showFigures(status: ProjectStatus): void {
    const isTrusted = !status.needsTrust;
    const isBroken = status.failure !== undefined || (status.totals?.errors ?? 0) > 0;
    this.item.text = isTrusted ? describe(status) : "$(shield) LF Lens: needs workspace trust";
    this.item.tooltip = isTrusted ? (status.failure ?? describeAtLength(status)) : UNTRUSTED;
    this.item.command = !isTrusted ? MANAGE_TRUST : isBroken ? "workbench.actions.view.problems" : "lflens.showMenu";
    this.item.backgroundColor = status.failure ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    this.item.show();
    if (!isTrusted && !this.hasExplainedTrust) explainTrust();
    this.hasExplainedTrust ||= !isTrusted;
  }

  private offerToDownload({ description }: EncoderDownload): void {
    this.item.text = "$(cloud-download) LF Lens: download the encoder";
    this.item.tooltip = `Comparing rows by meaning needs ${description}.`;
    this.item.command = "lflens.downloadEncoder";
    this.item.backgroundColor = new vscode.ThemeColor("statusBarItem.warningBackground");
    this.item.show();
  }

  private offerToLoad({ project, rows, caveat = "" }: ProjectStatus): void {
    this.item.text = `$(sync) LF Lens: ${rows === "unloaded" ? "load the rows" : "the rows are out of date"}`;
    this.item.tooltip = caveat;
    this.item.command = "lflens.loadRows";
    this.item.backgroundColor = new vscode.ThemeColor("statusBarItem.warningBackground");
    this.item.show();
    if (rows !== "unloaded" || this.offeredToLoad.has(project)) return;
    this.offeredToLoad.add(project);
    void notify("info", caveat, { "Load Rows": () => loadRows(this.server, project) });
  }
}

function describe({ totals, progress, failure, caveat }: ProjectStatus): string {
  const parts = totals && !failure ? describeTotals(totals, caveat !== undefined) : ["LF Lens"];
  if (progress) {
    const share = progress.fraction === undefined ? "" : ` ${percent(progress.fraction, 0)}`;
    return `$(sync~spin) ${[...parts, withoutIcons(progress.message) + share].join(" · ")}`;
  }
  if (failure) return "$(error) LF Lens: bad config or data";
  if (totals?.muted) parts.push(`$(mute) ${totals.muted} muted`);
  if (totals?.errors) parts.push(`$(error) ${totals.errors}`);
  return `$(beaker) ${parts.join(" · ")}`;
}

/** While LFs are running or broken, a coverage of zero says nothing about them. */
function describeTotals(totals: NonNullable<ProjectStatus["totals"]>, isIncomplete: boolean): string[] {
  const { rows, isCounting, coverage, sampledRows } = totals;
  return [
    isCounting ? `≈ ${counted(Number(rows.toPrecision(2)), "row")}` : counted(rows, "row"),
    ...(isIncomplete && coverage === 0 ? [] : [`${sampledRows ? "≈ " : ""}coverage ${percent(coverage)}`]),
  ];
}

function describeAtLength({ project, totals, caveat }: ProjectStatus): string {
  const title = `LF Lens: ${vscode.workspace.asRelativePath(vscode.Uri.parse(project))}${caveat ? `\n${caveat}` : ""}`;
  if (!totals || (caveat && totals.coverage === 0)) return title;
  const sample = totals.sampledRows ? `\n≈ From a sample of ${counted(totals.sampledRows, "row")}, for now:` : "";
  return `${title}\nLFs: ${totals.lfs}${sample}\nRows with a vote: ${percent(totals.coverage)}\nRows where LFs disagree: ${percent(totals.conflict)}\nLabel model: ${totals.labelModel}`;
}
