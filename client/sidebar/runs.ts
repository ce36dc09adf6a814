import * as vscode from "vscode";
import { counted, excerpt, formatCount, percent } from "../../engine/core/wording.ts";
import { RunsRequest, type ScoredRun } from "../../server/lsp/messages.ts";
import { lfNode } from "./row-nodes.ts";
import { type Listing, type ListRequest, type Node, onClick } from "./tree.ts";

export async function listRuns({ project, limit, ask }: ListRequest): Promise<Listing> {
  const { runs, total } = await ask(RunsRequest, { limit });
  return { nodes: runs.map((run) => runNode(project, run)), more: total - runs.length, isStored: true };
}

function runNode(project: string, { number, file, record, failure, scores }: ScoredRun): Node {
  const run = { key: String(number), label: `Run ${number}` };
  if (!record)
    return { ...run, description: failure, tooltip: `${file}: ${failure}`, iconPath: new vscode.ThemeIcon("warning") };
  const { finishedAt, model, labelModel, trainedOn, goldRows, test, lfs } = record;
  const facts = [
    new Date(finishedAt).toLocaleString(vscode.env.language, { dateStyle: "medium", timeStyle: "short" }),
    test ? `${scores} on ${counted(test.rows, "test row")}` : scores,
    `${excerpt(labelModel.name)} label model, ${excerpt(model)} end model`,
    `trained on ${counted(trainedOn, "labelled row")}, ${formatCount(goldRows)} with gold`,
  ];
  const figures = ({ coverage, learnedAccuracy }: (typeof lfs)[number]): string =>
    `coverage ${percent(coverage)} · accuracy ${learnedAccuracy === null ? "unknown" : percent(learnedAccuracy, 0)}`;
  return {
    ...run,
    run: number,
    contextValue: "run",
    command: onClick("openRun", { project, run: number }),
    description: `${scores} · ${counted(lfs.length, "LF")}`,
    tooltip: facts.join("\n"),
    iconPath: new vscode.ThemeIcon("history"),
    children: ({ limit }) => ({
      nodes: [
        ...facts.map((fact) => ({ key: fact, description: fact, tooltip: fact })),
        ...lfs.slice(0, limit).map((lf) => lfNode(project, lf.name, figures(lf))),
      ],
      more: lfs.length - limit,
    }),
  };
}
