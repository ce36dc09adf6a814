import * as vscode from "vscode";
import { counted, excerpt, formatCount } from "../../engine/core/wording.ts";
import { ConflictsRequest, type ListedPair } from "../../server/lsp/messages.ts";
import { lfNode, rowSetNode } from "./row-nodes.ts";
import type { Listing, ListRequest, Node } from "./tree.ts";

export async function listConflicts({ project, limit, ask }: ListRequest): Promise<Listing> {
  const { pairs, total, words } = await ask(ConflictsRequest, { limit });
  const advice = words ? `which shows once ${words.meet}` : "so write LFs for different classes that meet on some rows";
  return {
    nodes: pairs.map((pair) => pairNode(project, pair)),
    more: total - pairs.length,
    message: total === 0 ? `No two LFs disagree. The label model learns from disagreement, ${advice}.` : undefined,
  };
}

function pairNode(project: string, { a, b, rows, gold, rightSide, kinds = {}, byKind }: ListedPair): Node {
  const record = (right = 0): string =>
    gold ? `right on ${formatCount(right)} of ${counted(gold.rows, "gold row")}` : "";
  const label = `${excerpt(a, 40)} ↔ ${excerpt(b, 40)}`;
  const kindNodes = Object.entries(kinds)
    .filter(([, count]) => count > 0)
    .map(([only, count]) =>
      rowSetNode(
        { kind: "conflict", a, b, only },
        { label: `On ${only}`, description: counted(count, "row"), iconPath: new vscode.ThemeIcon("filter") },
      ),
    );
  return rowSetNode(
    { kind: "conflict", a, b },
    {
      label,
      description: [counted(rows, "row"), byKind, rightSide].filter(Boolean).join(" · "),
      tooltip: [
        `${label}: they disagree on ${counted(rows, "row")}${byKind ? `: ${byKind}` : ""}.`,
        rightSide ? `By gold, ${rightSide}.` : "Label a few of them to see which side is right.",
        "A conflict is not an error: it is how the label model learns whom to trust.",
      ].join("\n"),
      iconPath: new vscode.ThemeIcon("arrow-swap"),
    },
    () => [lfNode(project, a, record(gold?.a)), lfNode(project, b, record(gold?.b)), ...kindNodes],
  );
}
