import * as vscode from "vscode";
import { counted, formatCount } from "../../engine/core/wording.ts";
import { RowCountsRequest, type Search, SearchRequest, type SearchResult } from "../../server/lsp/messages.ts";
import { describeMatches, describeMix } from "../commands/search-rows.ts";
import { withoutIcons } from "../ui/plain-text.ts";
import { addLfNodes, rowSetNode } from "./row-nodes.ts";
import { type Listing, type ListRequest, type Node, onClick } from "./tree.ts";

const CLASSES_OFFERED = 2;

export async function listRowSets({ project, ask }: ListRequest, search: Search | undefined): Promise<Listing> {
  // A search may fail on newer rows, as by taking too long, and that must not hide the other lists.
  const result = search && (await ask(SearchRequest, search).catch(() => undefined));
  const found = result && { ...result, within: search.within };
  // Nor does a search need the votes, which the other lists wait for.
  const counts = await ask(RowCountsRequest, {}).catch((error: Error) => (found ? error : Promise.reject(error)));
  if (counts instanceof Error) return { nodes: [found && searchNode(project, found)], message: counts.message };
  const { gold, uncovered, uncoveredTitle, wrong, doubted, overruled, slices = [] } = counts;
  const ofGold = (rows: number): string =>
    gold === 0 ? "no gold yet" : `${formatCount(rows)} of ${counted(gold, "gold row")}`;
  const node = (
    kind: "uncovered" | "uncertain" | "wrong" | "doubted" | "overruled",
    label: string,
    icon: string,
    description?: string,
  ): Node => rowSetNode({ kind }, { label, description, iconPath: new vscode.ThemeIcon(icon) });
  return {
    nodes: [
      found && searchNode(project, found),
      node("uncovered", uncoveredTitle, "circle-slash", counted(uncovered, "row")),
      node("uncertain", "Least certain", "question"),
      node("wrong", "Wrong by gold", "close", ofGold(wrong)),
      node("doubted", "Doubted gold", "report", ofGold(doubted)),
      overruled !== undefined && node("overruled", "Overruled by the picture", "file-media", counted(overruled, "row")),
      ...slices.map(({ name, figures }) =>
        rowSetNode(
          { kind: "slice", slice: name },
          {
            label: withoutIcons(name),
            description: figures,
            tooltip: figures,
            iconPath: new vscode.ThemeIcon("filter"),
          },
        ),
      ),
    ],
  };
}

function searchNode(project: string, found: SearchResult & Pick<Search, "within">): Node {
  const { clue, title, mix, classes, rows, rowsInAll = rows, within, nearby = [] } = found;
  const likely = [...new Set([...[...mix.labels, ...mix.gold].map(({ className }) => className), ...classes])];
  const thresholdNodes = nearby.map(({ threshold, search }): Node => {
    const isWider = clue.kind === "like" && threshold < clue.threshold;
    return {
      key: isWider ? "wider" : "narrower",
      label: isWider ? "More rows" : "Fewer rows",
      description: `at least ${threshold}`,
      iconPath: new vscode.ThemeIcon(isWider ? "unfold" : "fold"),
      command: onClick("showSearch", project, search),
    };
  });
  const mixNode = (label: string, description: string): Node[] =>
    description
      ? [{ key: label, label, description, tooltip: description, iconPath: new vscode.ThemeIcon("pie-chart") }]
      : [];
  const first = [
    ...mixNode("Labels", describeMix(mix.labels, mix.unlabelled)),
    ...mixNode("Gold", describeMix(mix.gold)),
    ...addLfNodes(project, clue, likely, CLASSES_OFFERED).map((node) =>
      within ? { ...node, description: `on all ${counted(rowsInAll, "matching row")}` } : node,
    ),
  ];
  return rowSetNode(
    { kind: "search", clue, within },
    {
      label: title,
      description: `${clue.kind === "like" ? `at least ${clue.threshold} · ` : ""}${counted(rows, "row")}`,
      tooltip: describeMatches(found),
      contextValue: "search",
      iconPath: new vscode.ThemeIcon("search"),
      collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
    },
    () => [...(rows > 0 ? first : []), ...thresholdNodes],
  );
}
