// New Project's questions about a Snorkel file.

import fs from "node:fs";
import * as vscode from "vscode";
import { FramesRequest, type Proposal, type Script, ScriptRequest } from "../../../server/lsp/messages.ts";
import { resolveTyped } from "../../ui/dialogs.ts";
import { explainTrust } from "../../ui/notifications.ts";
import type { Wizard } from "./wizard.ts";

export interface AboutScript {
  scripts: Script[];
  /** Without it, a data file is still to be chosen. */
  proposal?: Proposal;
  /** The interpreter, if the user has named one. */
  python?: string;
}

/** There is no result if the user leaves. */
export async function askAboutScript(wizard: Wizard, project: string, file: string): Promise<AboutScript | undefined> {
  if (!vscode.workspace.isTrusted) return void explainTrust();
  const found = await wizard.job("Reading the script", ScriptRequest, { project, file });
  if (!found?.loading) return found;
  const { scripts, loading } = found;
  const chosen = await wizard.pick(
    "run the statements behind the script's rows?",
    [
      {
        runs: true,
        label: "Run them, and use the script's rows",
        detail: "They may download, write and start programs.",
      },
      {
        runs: true,
        asks: true,
        label: "Run them with another Python…",
        detail: "Name the one that has the script's packages.",
      },
      { runs: false, label: "Use a data file", detail: "The script gives only its LFs and its classes." },
    ],
    loading,
  );
  if (!chosen?.runs) return chosen && { scripts };
  const root = vscode.Uri.parse(project).fsPath;
  const python = chosen.asks ? await askForPython(wizard, root) : undefined;
  if (chosen.asks && !python) return undefined;
  const { typed } = wizard.server.python;
  if (python) typed.set(root, python);
  const proposal = await wizard
    .job("Loading the rows", FramesRequest, { project, script: scripts[0] })
    .finally(() => typed.delete(root));
  return proposal && { scripts, proposal, python };
}

async function askForPython(wizard: Wizard, root: string): Promise<string | undefined> {
  const prompt = "The path of an interpreter, or of a virtual or conda environment. It goes into lflens.json.";
  const faultOf = (text: string): string | undefined =>
    text.trim() !== "" && fs.existsSync(resolveTyped(root, text)) ? undefined : "There is no such file or folder.";
  return (await wizard.text("which Python?", prompt, "", faultOf))?.trim();
}
