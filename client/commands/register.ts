// Every command of the extension, by the name that follows `lflens.` in package.json.

import * as vscode from "vscode";
import {
  ASK,
  FETCH_ENCODER,
  type LensTarget,
  LOAD_ROWS,
  MuteRequest,
  type NextStep,
  type RowName,
  type RowSet,
  type RowSource,
  type Search,
  SHOW_EFFECT,
  SHOW_ROWS,
} from "../../server/lsp/messages.ts";
import type { Server } from "../connection/server.ts";
import type { Panels } from "../panels/panels.ts";
import { askWhatToCompareWith } from "../settings.ts";
import type { StepNode } from "../sidebar/next-step.ts";
import type { Sidebar } from "../sidebar/sidebar.ts";
import type { Subject } from "../sidebar/tree.ts";
import { notify } from "../ui/notifications.ts";
import { withoutIcons } from "../ui/plain-text.ts";
import { addTestSet } from "./add-test-set.ts";
import { askOnDemand } from "./ask-on-demand.ts";
import { chooseProject, chooseTrustedProject, pickProject } from "./choose-project.ts";
import { compareRuns } from "./compare-runs.ts";
import { downloadEncoder, fetchEncoder } from "./download-encoder.ts";
import { checkForDrift } from "./drift.ts";
import { exportFacts, exportLabels, exportModel, predictFile, writeReport } from "./export.ts";
import { getStarted, openExample } from "./get-started.ts";
import { addLf, goToLf } from "./lfs.ts";
import { clearLlmKey, setLlmKey } from "./llm-access.ts";
import { loadRows } from "./load-rows.ts";
import { newProject } from "./new-project/new-project.ts";
import { newRulesFile } from "./new-rules-file.ts";
import { startStep } from "./next-step.ts";
import { train } from "./train.ts";

const QUEUES: (vscode.QuickPickItem & { source: RowSource })[] = [
  { label: "A mix", detail: "Teaches the model most", source: { kind: "queue" } },
  {
    label: "Uncertainty",
    detail: "Rows that the label model is least sure of",
    source: { kind: "queue", by: "uncertainty" },
  },
  { label: "Disagreement", detail: "Rows on which the LFs split", source: { kind: "queue", by: "disagreement" } },
  {
    label: "Representativeness",
    detail: "Typical rows, with or without votes",
    source: { kind: "queue", by: "representativeness" },
  },
  {
    label: "At random",
    detail: "A fair sample, which narrows the intervals of accuracies",
    source: { kind: "queue", by: "random" },
  },
];

/** The longest time between the clicks of a double click, as Windows and macOS have it by default. */
const DOUBLE_CLICK_MS = 500;

/** For a click that changes its list, so that a second one would land on another node. */
function oncePerDoubleClick<Node>(run: (node: Node) => unknown): (node: Node) => unknown {
  let last = Number.NEGATIVE_INFINITY;
  return (node) => {
    if (performance.now() - last < DOUBLE_CLICK_MS) return undefined;
    last = performance.now();
    return run(node);
  };
}

export function registerCommands(server: Server, sidebar: Sidebar, panels: Panels): void {
  const { context } = server;
  /** Runs a command in the project that the sidebar shows. */
  const inProject =
    <Args extends unknown[]>(run: (project: string, ...args: Args) => unknown) =>
    async (...args: Args): Promise<unknown> => {
      const project = server.exploredProject()?.project ?? (await chooseProject(server));
      return project && run(project, ...args);
    };

  const commands: Record<string, (...args: never[]) => unknown> = {
    getStarted: () => getStarted(context),
    newProject: () => newProject(context, server),
    newRulesFile: inProject((project) => newRulesFile(server, project)),
    openExample: () => openExample(context),
    loadRows: () => loadRows(server),
    downloadEncoder: (target?: { project: string }) => downloadEncoder(server, target?.project),
    askOnDemand: async () => {
      const project = await chooseTrustedProject(server);
      if (project) await askOnDemand(server, project);
    },
    setLlmKey: () => setLlmKey(server),
    clearLlmKey: () => clearLlmKey(server),
    // An export may train first, so it too can add a run.
    train: () => train(server).then(() => sidebar.refreshRuns()),
    exportLabels: () => exportLabels(server).then(() => sidebar.refreshRuns()),
    exportFacts: () => exportFacts(server).then(() => sidebar.refreshRuns()),
    writeReport: () => writeReport(server),
    predictFile: (run?: Subject) => predictFile(server, run),
    exportModel: (run?: Subject) => exportModel(server, sidebar.nextStep, run),
    nextStep: inProject(async (project) => {
      const next = await sidebar.nextStep.stepOf(project);
      return next
        ? startStep({ server, sidebar, panels }, project, next)
        : notify("info", server.caveatOf(project) ?? server.whyNoFigures(project));
    }),
    checkForDrift: () => checkForDrift(server),
    restartServer: () => server.restart(),
    showLog: () => server.log.show(),
    showMenu: () => vscode.commands.executeCommand("workbench.action.quickOpen", ">LF Lens: "),

    // The buttons at the top of the sidebar's views.
    showHeatMap: inProject((project) => panels.showHeatMap(project)),
    labelRows: inProject((project) => panels.row.show(project, { kind: "queue" })),
    labelRowsBy: inProject(async (project) => {
      const chosen = await vscode.window.showQuickPick(QUEUES, { title: "Pick the rows to label by" });
      return chosen && panels.row.show(project, { ...chosen.source });
    }),
    searchRows: inProject((project) => sidebar.search(project)),
    unmuteAll: inProject((project) => server.ask(MuteRequest, { project, isMuted: false })),
    compareRuns: inProject((project, clicked?: Subject, selected?: Subject[]) => {
      const runs = [selected ?? clicked ?? []].flat().flatMap(({ run }) => run ?? []);
      return compareRuns(server, panels, project, runs);
    }),
    addTestSet: inProject((project) => addTestSet({ server, panels }, project, () => {})),
    switchProject: () => pickProject(server).then((project) => project && server.explore(project)),
    showSkippedSteps: inProject((project) => sidebar.nextStep.skip(project)),
    sortLfs: () => sidebar.sortLfs(),
    compareEditsWith: askWhatToCompareWith,
  };
  const onNodes: typeof commands = {
    startStep: (project: string, next: NextStep) => startStep({ server, sidebar, panels }, project, next),
    skipStep: oncePerDoubleClick(({ project, step }: Subject & StepNode) => sidebar.nextStep.skip(project, step)),
    searchList: ({ project, set }: Required<Subject>) => sidebar.search(project, set),
    clearSearch: ({ project }: Subject) => sidebar.clearSearch(project),
    showSearch: (project: string, search: Search) => sidebar.showSearch(project, search),
    moreLikeThis: ({ project, row }: Required<Subject>) => sidebar.searchLike(project, row),
    listRows: ({ project, set }: Required<Subject>) => panels.showRows(project, set),
    openRun: ({ project, run }: Required<Subject>) => panels.showRun(project, run),
    goToLf: ({ project, lf }: Required<Subject>) => goToLf(server, project, lf),
    addLf: oncePerDoubleClick(({ project, draft, classes }: Required<Subject>) =>
      addLf(server, project, draft, classes),
    ),
    openRow: (project: string, set: RowSet, row: RowName) => panels.row.show(project, set, row),
    showMore: (view: string, node: string) => sidebar.showMore(view, node),
  };
  // A click on a node that is just being replaced comes without its node.
  for (const [name, run] of Object.entries(onNodes)) commands[name] = (...args) => args[0] && run(...args);
  for (const [name, run] of Object.entries(commands))
    context.subscriptions.push(vscode.commands.registerCommand(`lflens.${name}`, run));

  const namesOf = (lfs: LensTarget["lfs"]): string[] => lfs.map(({ name }) => name);
  server.lensCommands = {
    [SHOW_ROWS]: async ({ project, lfs, areSlices }) => {
      const items = lfs.map(({ name, figures }) => ({ name, label: withoutIcons(name), description: figures }));
      const chosen =
        items.length === 1
          ? items[0]
          : await vscode.window.showQuickPick(items, {
              title: `Show the rows of which ${areSlices ? "slice" : "LF"}?`,
            });
      if (!chosen) return;
      await panels.showRows(
        project,
        areSlices ? { kind: "slice", slice: chosen.name } : { kind: "votes", lf: chosen.name },
      );
    },
    [SHOW_EFFECT]: ({ project, lfs }) => panels.showRows(project, { kind: "edited", lfs: namesOf(lfs) }),
    [ASK]: ({ project, lfs }) => askOnDemand(server, project, namesOf(lfs)),
    [FETCH_ENCODER]: ({ project, encoder }) => fetchEncoder(server, project, encoder),
    [LOAD_ROWS]: ({ project }) => loadRows(server, project),
  };
}
