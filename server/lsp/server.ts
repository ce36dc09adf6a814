// The language server. A keystroke takes this way to its lens:
//
//   sync.ts                    gets the edit, and hands the text to the workspace's documents
//   workspace/live-project.ts  cancels older work, has the engine refresh, and keeps the result as its `view`
//   publisher.ts               sends diagnostics and status, and asks the editor to request its lenses again
//   features/lenses.ts         answers that request from the view

import { CodeActionKind, createConnection } from "vscode-languageserver/node";
import { version } from "../../package.json";
import { codeActionsFor } from "./features/code-actions.ts";
import { COMMANDS, serveCommands } from "./features/commands.ts";
import { hoverAt } from "./features/hover.ts";
import { lensesFor } from "./features/lenses.ts";
import { thresholdActionsFor } from "./features/thresholds.ts";
import { allUnlisted, lensOfUnlisted } from "./features/unlisted-files.ts";
import {
  CompareWithNotification,
  type InitializationOptions,
  PythonChangedNotification,
  PythonRequest,
} from "./messages.ts";
import { toPath, toUri } from "./places.ts";
import { Publisher } from "./publisher.ts";
import { serveEncoder } from "./requests/encoder.ts";
import { serveExplorer } from "./requests/explorer.ts";
import { jobHandler, queryHandler } from "./requests/handlers.ts";
import { serveJobs } from "./requests/jobs.ts";
import { serveLabelling } from "./requests/labelling.ts";
import { serveNewLfs } from "./requests/new-lfs.ts";
import { serveNewProject } from "./requests/new-project.ts";
import { serveNextStep } from "./requests/next-step.ts";
import { ruleFeatures } from "./rules/capabilities.ts";
import { ruleHoverAt } from "./rules/hover.ts";
import { serveRules } from "./rules/serve.ts";
import { followEditor, SYNC_CAPABILITIES } from "./sync.ts";
import type { Editor } from "./workspace/live-project.ts";
import { Workspace } from "./workspace/workspace.ts";

export function startServer(input: NodeJS.ReadableStream, output: NodeJS.WritableStream): void {
  const connection = createConnection(input, output);

  const publisher = new Publisher(connection);
  const editor: Editor = {
    trusted: false,
    compareWith: "saved",
    log: (line) => connection.console.log(line),
    onFigures: () => publisher.figuresChanged(workspace),
    onProgress: () => publisher.progressChanged(workspace),
  };
  const workspace = new Workspace(editor);
  const { documents } = workspace;
  let takesSnippets = false;

  connection.onInitialize(({ initializationOptions, capabilities, workspaceFolders, rootUri, rootPath }) => {
    const options: InitializationOptions = initializationOptions ?? {};
    editor.trusted = options.trusted !== false;
    editor.compareWith = options.compareWith ?? "saved";
    if (options.knowsPython)
      editor.askForPython = (root) => connection.sendRequest(PythonRequest, { project: toUri(root) });
    publisher.canRefreshLenses = capabilities.workspace?.codeLens?.refreshSupport ?? false;
    const root = rootUri ?? (rootPath ? toUri(rootPath) : undefined);
    const folders = workspaceFolders?.length ? workspaceFolders.map(({ uri }) => uri) : root ? [root] : [];
    takesSnippets = capabilities.textDocument?.completion?.completionItem?.snippetSupport ?? false;
    const rules = ruleFeatures(capabilities);
    connection.onInitialized(() => {
      rules.register(connection);
      for (const uri of folders) void workspace.addFolder(toPath(uri));
      if (!capabilities.workspace?.workspaceFolders) return;
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        for (const { uri } of added) void workspace.addFolder(toPath(uri));
        for (const { uri } of removed) workspace.removeFolder(toPath(uri));
      });
    });
    return {
      serverInfo: { name: "lflens", version },
      capabilities: {
        ...SYNC_CAPABILITIES,
        codeLensProvider: {},
        hoverProvider: true,
        ...rules.capabilities,
        executeCommandProvider: { commands: COMMANDS },
        codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
        workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
      },
    };
  });

  followEditor(connection, workspace, publisher);

  connection.onCodeLens(async ({ textDocument: { uri } }) => {
    publisher.lensesFetched();
    // An editor that can't be told to ask again would keep an empty first answer.
    if (!publisher.canRefreshLenses) await Promise.all(workspace.projects.map(({ hasStarted }) => hasStarted));
    const own = documents.spell(uri);
    const offers = allUnlisted(workspace)
      .filter(({ place }) => place.uri === own)
      .map(lensOfUnlisted);
    return [...offers, ...workspace.projects.flatMap(({ view }) => (view ? lensesFor(view, own, documents) : []))];
  });
  connection.onHover(async ({ textDocument: { uri }, position }) => {
    const hovers = workspace.projects.map((project) => hoverAt(project, documents.spell(uri), position, documents));
    return (await Promise.all(hovers)).find(Boolean) ?? ruleHoverAt(workspace, toPath(uri), position);
  });
  connection.onNotification(PythonChangedNotification, () => {
    for (const project of workspace.projects) project.changePython();
  });
  connection.onCodeAction(async (params) => [
    ...(await codeActionsFor(workspace, params)),
    ...(await thresholdActionsFor(workspace, params)),
  ]);
  connection.onNotification(CompareWithNotification, ({ compareWith }) => {
    editor.compareWith = compareWith;
    for (const project of workspace.projects) project.schedule();
  });
  const [onQuery, onJob] = [queryHandler(connection, workspace), jobHandler(connection)];
  serveCommands(connection, workspace);
  serveJobs(onJob, workspace);
  serveEncoder(connection, onJob, workspace);
  serveNewProject(onJob, workspace);
  serveExplorer(onQuery);
  serveLabelling(onQuery);
  serveNewLfs(onQuery, workspace);
  serveNextStep(onQuery);
  serveRules(connection, workspace, () => takesSnippets);

  connection.onShutdown(() => workspace.close());

  connection.listen();
}
