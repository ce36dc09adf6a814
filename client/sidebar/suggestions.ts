import * as vscode from "vscode";
import { excerpt } from "../../engine/core/wording.ts";
import { type ListedSuggestion, SuggestionsRequest } from "../../server/lsp/messages.ts";
import { type Listing, type ListRequest, type Node, onClick } from "./tree.ts";

const SUGGESTIONS = 10;

export async function listSuggestions({ project, ask }: ListRequest): Promise<Listing> {
  const { suggestions, message } = await ask(SuggestionsRequest, { limit: SUGGESTIONS });
  return { nodes: suggestions.map((suggestion) => suggestionNode(project, suggestion)), message };
}

function suggestionNode(project: string, { clue, className, title, figures, examples }: ListedSuggestion): Node {
  const set = { kind: "search", clue } as const;
  const label = `${title} → ${excerpt(className)}`;
  return {
    key: JSON.stringify([clue, className]),
    set,
    draft: { clue, className },
    contextValue: "suggestion",
    label,
    description: figures.join(" · "),
    tooltip: [label, ...figures].join("\n"),
    iconPath: new vscode.ThemeIcon("lightbulb"),
    children: () => ({
      nodes: [
        ...figures.map((figure) => ({ key: figure, description: figure, tooltip: figure })),
        ...examples.map(({ row, id, content }) => ({
          key: `row ${row}`,
          row: { row, id },
          contextValue: clue.column === "text" ? "text" : undefined,
          label: content,
          tooltip: content,
          iconPath: new vscode.ThemeIcon("circle-small"),
          command: onClick("openRow", project, set, { row, id }),
        })),
      ],
    }),
  };
}
