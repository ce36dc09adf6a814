import * as vscode from "vscode";
import { counted, excerpt } from "../../engine/core/wording.ts";
import { GroupsRequest, type ListedGroup } from "../../server/lsp/messages.ts";
import { addLfNodes, rowSetNode } from "./row-nodes.ts";
import { type Listing, type ListRequest, type Node, onClick } from "./tree.ts";

export async function listGroups({ project, limit, ask }: ListRequest): Promise<Listing> {
  const { groups, total, classes, needsEncoder, message } = await ask(GroupsRequest, { limit });
  const download = needsEncoder && {
    key: "download",
    label: "Download the encoder to group by meaning…",
    iconPath: new vscode.ThemeIcon("cloud-download"),
    command: onClick("downloadEncoder", { project }),
  };
  const nodes = groups.map((group) => groupNode(project, group, classes));
  return { nodes: [download, ...nodes], more: total - groups.length, message };
}

/** Its rows are those on which its LF would vote, covered or not, so that nothing about that LF comes as a surprise. */
function groupNode(project: string, group: ListedGroup, allClasses: string[]): Node {
  const { clue, title, test, figures, central, className } = group;
  const likely = group.classes.map((each) => each.className);
  const classes = [...new Set([...likely, ...allClasses])];
  return rowSetNode(
    { kind: "search", clue },
    {
      label: excerpt(title, 60),
      description: figures.join(" · "),
      tooltip: [title, ...figures, `Central row: ${central.content}`].join("\n"),
      iconPath: new vscode.ThemeIcon("group-by-ref-type"),
      contextValue: "group",
      draft: { clue, className },
      classes,
    },
    (total) => [
      {
        key: "test",
        label: `An LF would vote on ${counted(total, "row")}`,
        description: test,
        tooltip: test,
        iconPath: new vscode.ThemeIcon("search"),
      },
      ...addLfNodes(project, clue, classes, likely.length > 0 ? 1 : 0),
    ],
  );
}
