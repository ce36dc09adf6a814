import path from "node:path";
import { type Connection, MessageType, ShowMessageNotification } from "vscode-languageserver";
import { describeLoaded, examplesOf, listRows, messageOf, OneAtATime, type View } from "../../../engine/index.ts";
import {
  ADD_LF_FILE,
  ASK,
  FETCH_ENCODER,
  type LensTarget,
  LOAD_ROWS,
  SAVE_CONFIG,
  SET_THRESHOLD,
  SHOW_EFFECT,
  SHOW_ROWS,
} from "../messages.ts";
import { toPath, toTextEdits, toUri } from "../places.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { editOfChoice } from "./thresholds.ts";
import { editToAdd } from "./unlisted-files.ts";

export const COMMANDS = [
  SHOW_ROWS,
  SHOW_EFFECT,
  ASK,
  SAVE_CONFIG,
  LOAD_ROWS,
  SET_THRESHOLD,
  FETCH_ENCODER,
  ADD_LF_FILE,
];

const ROWS_IN_A_MESSAGE = { offset: 0, limit: 5, contentLength: 100 };

/** Other editors get a message for a click on a lens. Our extension handles these commands itself, with panels. */
export function serveCommands(connection: Connection, workspace: Workspace): void {
  const show = (message: string): Promise<void> =>
    connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Info, message });
  const additions = new OneAtATime();
  connection.onExecuteCommand(async ({ command, arguments: [target] = [] }) => {
    if (command === SAVE_CONFIG) return show(`The change takes effect once ${path.basename(toPath(target))} is saved.`);
    if (command === ASK)
      return show('Run "lflens stats --ask" in the project, or with "--sample 50" first. The figures follow.');
    if (command === SET_THRESHOLD) {
      const edit = editOfChoice(workspace, target);
      return edit
        ? void (await connection.workspace.applyEdit(edit))
        : show("The LF has changed. Hover over it again.");
    }
    if (command === ADD_LF_FILE)
      // The second click of a double click must see the first one's edit.
      return additions.run(async () => {
        const fix = await editToAdd(workspace, toPath(target.project), target.file);
        if (!fix) return null;
        await connection.workspace.applyEdit({ changes: { [toUri(fix.file)]: toTextEdits(fix.text, fix.edits) } });
        return toUri(fix.file);
      });
    const { project, lfs, areSlices } = target as LensTarget;
    if (command === LOAD_ROWS)
      return show(await workspace.projectAt(toPath(project)).loadRows({}, true).then(describeLoaded, messageOf));
    if (command === FETCH_ENCODER)
      return show(await workspace.downloadEncoder(toPath(project), target.encoder, {}).catch(messageOf));
    const view = workspace.find(toPath(project))?.view;
    if (!view) return;
    if (areSlices) return show((await slicedRows(view, lfs)).join("\n"));
    await show((command === SHOW_EFFECT ? await changedRows(view, lfs) : votedRows(view, lfs)).join("\n"));
  });
}

function votedRows({ snapshot }: View, lfs: LensTarget["lfs"]): string[] {
  return lfs.flatMap(({ name, figures }) => [
    `${name}: ${figures}`,
    ...examplesOf(snapshot, name, ROWS_IN_A_MESSAGE).map(({ content }) => `  ${content}`),
  ]);
}

async function slicedRows(view: View, slices: LensTarget["lfs"]): Promise<string[]> {
  const lists = slices.map(async ({ name, figures }) => {
    const { rows } = await listRows(view, { kind: "slice", slice: name }, ROWS_IN_A_MESSAGE, {});
    return [`${name}: ${figures}`, ...rows.map(({ content }) => `  ${content}`)];
  });
  return (await Promise.all(lists)).flat();
}

async function changedRows(view: View, lfs: LensTarget["lfs"]): Promise<string[]> {
  const { rows } = await listRows(view, { kind: "edited", lfs: lfs.map(({ name }) => name) }, ROWS_IN_A_MESSAGE, {});
  return rows.map(
    ({ labelBefore, label, content }) => `${labelBefore ?? "no label"} → ${label ?? "no label"}: ${content}`,
  );
}
