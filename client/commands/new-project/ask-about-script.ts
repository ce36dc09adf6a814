// New Project's questions about a Snorkel file.

import * as vscode from "vscode";
import { FramesRequest, type Proposal, type Script, ScriptRequest } from "../../../server/lsp/messages.ts";
import { explainTrust } from "../../ui/notifications.ts";
import { withoutIcons } from "../../ui/plain-text.ts";
import type { Wizard } from "./wizard.ts";

/** If the result has no proposal, a data file is still to be chosen. There is no result if the user leaves. */
export async function askAboutScript(
  wizard: Wizard,
  project: string,
  file: string,
): Promise<{ scripts: Script[]; proposal?: Proposal } | undefined> {
  if (!vscode.workspace.isTrusted) return void explainTrust();
  const found = await wizard.job("Reading the script", ScriptRequest, { project, file });
  if (!found?.loading) return found;
  const { scripts, loading } = found;
  const chosen = await wizard.pick("run the statements behind the script's rows?", [
    { agrees: true, label: "Run them, and use the script's rows", detail: withoutIcons(loading) },
    { agrees: false, label: "Use a data file", detail: "The script gives only its LFs and its classes." },
  ]);
  if (!chosen?.agrees) return chosen && { scripts };
  const proposal = await wizard.job("Loading the rows", FramesRequest, { project, script: scripts[0] });
  return proposal && { scripts, proposal };
}
