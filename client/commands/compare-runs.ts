import * as vscode from "vscode";
import { RunsRequest } from "../../server/lsp/messages.ts";
import type { Server } from "../connection/server.ts";
import type { Panels } from "../panels/panels.ts";
import { notify } from "../ui/notifications.ts";
import { withoutIcons } from "../ui/plain-text.ts";

const MOST_OFFERED = 200;

/**
 * The runs that can be read, as items of a quick pick, the latest first. `total` also counts the others, and is unknown
 * while the project has no figures.
 */
export async function offerRuns(
  server: Server,
  project: string,
): Promise<{ runs: (vscode.QuickPickItem & { number: number })[]; total?: number }> {
  const listed = await server.ask(RunsRequest, { project, limit: MOST_OFFERED });
  const runs = (listed?.runs ?? [])
    .filter(({ record }) => record)
    .map(({ number, scores }) => ({ number, label: `Run ${number}`, description: withoutIcons(scores) }));
  return { runs, total: listed?.total };
}

/** `given` are the runs selected in the sidebar. It asks for the rest of the two, unless only two exist. */
export async function compareRuns(server: Server, panels: Panels, project: string, given: number[]): Promise<void> {
  const { runs } = await offerRuns(server, project);
  if (runs.length < 2)
    return notify("info", "It takes two runs to compare. Change the LFs, and train again.", { Train: "lflens.train" });
  const chosen = runs.length === 2 ? runs.map(({ number }) => number) : given.slice(0, 2);
  while (chosen.length < 2) {
    const items = runs.filter(({ number }) => !chosen.includes(number));
    const title = chosen.length === 0 ? "Compare which run?" : `Compare run ${chosen[0]} with which?`;
    const item = await vscode.window.showQuickPick(items, { title });
    if (!item) return;
    chosen.push(item.number);
  }
  await panels.showComparison(project, chosen[0], chosen[1]);
}
