import * as vscode from "vscode";
import { counted, excerpt, percent } from "../../engine/core/wording.ts";
import { type Draft, type ListedRow, type RowSet, RowsRequest } from "../../server/lsp/messages.ts";
import { type Listing, type ListRequest, type Node, onClick } from "./tree.ts";

const CONTENT_LENGTH = 300;
const LABEL_LENGTH = 70;

/** A node whose children are the set's rows, after the `first` nodes. */
export function rowSetNode(set: RowSet, node: Omit<Node, "key">, first?: (total: number) => Node[]): Node {
  const children = async ({ project, limit, ask }: ListRequest): Promise<Listing> => {
    const page = await ask(RowsRequest, { set, offset: 0, limit, contentLength: CONTENT_LENGTH });
    const { rows, total, empty, hasText, hasLists } = page;
    const nodes = rows.map((row) => ({
      ...rowNode(project, set, row, hasLists),
      contextValue: hasText || row.picture ? "text" : undefined,
    }));
    return {
      nodes: [...(first?.(total) ?? []), ...nodes],
      more: total - rows.length,
      message: total === 0 ? empty : undefined,
    };
  };
  return { key: JSON.stringify(set), set, contextValue: "rows", children, ...node };
}

/** Nodes that add an LF for the clue: one for each of the first few classes, and one that asks for the class. */
export function addLfNodes(project: string, clue: Draft["clue"], classes: string[], most: number): Node[] {
  // A last class takes no more room than the question for it.
  const offered = most > 0 && classes.length === most + 1 ? classes.length : most;
  const addNode = (label: string, className?: string): Node => ({
    key: `add ${label}`,
    label,
    iconPath: new vscode.ThemeIcon("add"),
    command: onClick("addLf", { project, draft: { clue, className }, classes }),
  });
  return [
    ...classes.slice(0, offered).map((name) => addNode(`New LF that votes ${excerpt(name)}`, name)),
    ...(classes.length > offered ? [addNode(offered > 0 ? "New LF for another class…" : "New LF…")] : []),
  ];
}

export function lfNode(project: string, lf: string, description: string): Node {
  return {
    key: `lf ${lf}`,
    label: excerpt(lf),
    description,
    tooltip: `Go to ${excerpt(lf)}`,
    iconPath: new vscode.ThemeIcon("symbol-function"),
    command: onClick("goToLf", { project, lf }),
  };
}

function rowNode(project: string, set: RowSet, listed: ListedRow, isList = false): Node {
  const { row, id, content, similarity, label, probability, labelBefore, gold, byGold, votes, moreVotes } = listed;
  const before = labelBefore !== undefined && labelBefore !== label ? `${labelBefore ?? "no label"} → ` : "";
  // A list has no one probability.
  const labelled = before + (label === null ? "no label" : isList ? label : `${label} ${percent(probability, 0)}`);
  const counts = byGold?.isRight === false && byGold.counts;
  const description = [counts, labelled, gold !== null && `gold ${gold}`].filter(Boolean).join(" · ");
  const children = (): Listing => ({
    nodes: votes.map(({ lf, vote }) => lfNode(project, lf, `votes ${vote}`)),
    message: moreVotes > 0 ? `and ${counted(moreVotes, "more vote")}` : undefined,
  });
  const near = similarity?.toFixed(2) ?? "";
  const text = (near && `${near} · `) + (excerpt(content, LABEL_LENGTH) || "(empty)");
  const highlights = listed.marks?.flatMap(([start, end]): [number, number][] =>
    start < text.length ? [[start, Math.min(end, text.length)]] : [],
  );
  const icon =
    gold === null || label === null ? "circle-small" : (byGold?.isRight ?? gold === label) ? "check" : "close";
  return {
    key: `row ${row}`,
    row: { row, id },
    label: highlights?.length ? { label: text, highlights } : text,
    description,
    tooltip: `${near && `similarity ${near} · `}${description}\n${content}`,
    iconPath: new vscode.ThemeIcon(icon),
    command: onClick("openRow", project, set, { row, id }),
    children: votes.length > 0 ? children : undefined,
  };
}
