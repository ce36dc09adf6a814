import * as vscode from "vscode";
import { excerpt, quotedList } from "../../engine/core/wording.ts";
import { type LfOrder, LfsRequest, type ListedLf, type RowSet, type Summary } from "../../server/lsp/messages.ts";
import { compareWith } from "../settings.ts";
import { type Listing, type ListRequest, type Node, onClick } from "./tree.ts";

const SORTED_BY: Record<LfOrder["by"], string> = {
  source: "place in the source",
  name: "name",
  coverage: "coverage",
  overlap: "overlap",
  conflict: "conflict",
  accuracy: "learned accuracy",
  gold: "gold accuracy",
  errors: "errors",
};

/** Lists all LFs, each with a checkbox that mutes it, below lines on what edits and muting have done. */
export class LfList {
  private order: LfOrder = { by: "source", isDescending: false };

  /** Returns a description of the order, if the user picks one. */
  async askForOrder(): Promise<string | undefined> {
    const items = (Object.keys(SORTED_BY) as LfOrder["by"][]).flatMap<{ label: string; order: LfOrder }>((by) =>
      by === "source" || by === "name"
        ? { label: SORTED_BY[by], order: { by, isDescending: false } }
        : [true, false].map((isDescending) => ({
            label: `${SORTED_BY[by]}, ${isDescending ? "highest" : "lowest"} first`,
            order: { by, isDescending },
          })),
    );
    const chosen = await vscode.window.showQuickPick(items, { title: "Sort LFs by" });
    this.order = chosen?.order ?? this.order;
    return chosen && `by ${chosen.label}`;
  }

  async list({ project, limit, ask }: ListRequest): Promise<Listing> {
    const { lfs, total, score, edits, muting, noBaseline } = await ask(LfsRequest, { order: this.order, limit });

    // These lines stay while they are empty, so that the checkboxes don't move under the pointer.
    const summary = (label: string, icon: string, words: Summary | undefined, none: string, set: RowSet): Node => ({
      key: set.kind,
      label,
      description: words?.brief ?? none,
      tooltip: words?.full ?? none,
      iconPath: new vscode.ThemeIcon(icon),
      command: words && onClick("listRows", { project, set }),
    });
    const since = compareWith() === "HEAD" ? "Since HEAD" : "Since saved";
    return {
      nodes: [
        summary("Labels", "target", score, "no gold to score them on", { kind: "wrong" }),
        summary(since, "diff", edits, noBaseline ?? "no change", { kind: "edited" }),
        summary("Muted", "mute", muting, "none: untick an LF to see the labels without it", { kind: "muted" }),
        ...lfs.map((lf) => this.lfNode(project, lf)),
      ],
      more: total - lfs.length,
      message: total === 0 ? "No LF votes yet. Write one in an LF file, or accept a suggestion." : undefined,
    };
  }

  private lfNode(
    project: string,
    { name, classes, sides, figures, sortedBy, overlap, isMuted, isFailing }: ListedLf,
  ): Node {
    const all = figures.length > 1 ? figures.toSpliced(1, 0, `overlap ${overlap}`) : figures;
    const votes = sides ?? (classes.length > 0 ? `votes for ${quotedList(classes, 3)}` : "never votes");
    const { Checked, Unchecked } = vscode.TreeItemCheckboxState;
    return {
      key: `lf ${name}`,
      lf: name,
      set: { kind: "votes", lf: name },
      contextValue: "rows",
      label: excerpt(name),
      // A sidebar is narrow, so the figure that the list is sorted by comes first.
      description: [...new Set([sortedBy ?? figures[0], ...figures])].join(" · "),
      tooltip: [`${excerpt(name)} ${votes}`, ...all].join("\n"),
      iconPath: isFailing ? new vscode.ThemeIcon("error") : undefined,
      checkboxState: { state: isMuted ? Unchecked : Checked, tooltip: isMuted ? "Unmute" : "Mute for a moment" },
      command: onClick("goToLf", { project, lf: name }),
    };
  }
}
