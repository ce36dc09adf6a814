// New Project's last questions: whether to start from the class names, and in which language the LFs are.
import * as vscode from "vscode";
import { type MeaningOffer, OfferMeaningRequest, type Plan } from "../../../server/lsp/messages.ts";
import { withoutIcons } from "../../ui/plain-text.ts";
import type { Wizard } from "./wizard.ts";

export interface Start {
  language?: Plan["language"];
  /** The offer, if the user has accepted it. Its question named the download, so that is agreed to as well. */
  meaning?: MeaningOffer;
}

const LANGUAGES: (vscode.QuickPickItem & Start)[] = [
  { language: "typescript", label: "TypeScript", description: "Needs nothing installed" },
  { language: "rules", label: "Rules", description: 'No programming: rule late: LATE if text has "still waiting"' },
  { language: "python", label: "Python", description: "As in Snorkel" },
];

/** Only a project of texts is asked both. There is no result if the user leaves. It throws if the plan doesn't load. */
export async function askHowToStart(wizard: Wizard, project: string, plan: Plan): Promise<Start | undefined> {
  const offer = await wizard.job("Reading the data", OfferMeaningRequest, { project, plan });
  if (offer === undefined) return undefined;
  // A Snorkel script brings its own LFs.
  if (plan.lfs) return {};
  const askForLanguage = async (): Promise<Start | undefined> => {
    const written = await wizard.pick("which language will you write LFs in?", LANGUAGES);
    return written && { language: written.language };
  };
  if (!offer) return askForLanguage();

  const yes = { meaning: offer, ...describe(offer) };
  const no = { meaning: undefined, label: "No: start from LFs alone", detail: "Nothing is downloaded." };
  const chosen = await wizard.pick(
    "get a first model from the meaning of the class names?",
    offer.caveat ? [no, yes] : [yes, no],
    offer.caveat ?? "Each row gets the class nearest in meaning. No row leaves this machine.",
  );
  const written = chosen && (await askForLanguage());
  return written && { ...written, meaning: chosen.meaning };
}

function describe({ download }: MeaningOffer): vscode.QuickPickItem {
  if (!download) return { label: "Yes: use meaning", detail: "The encoder is on this machine already." };
  // One line would cut off the size and the host, so the encoder's long name has a line of its own.
  const sizeAndHost = withoutIcons(download.description.split(download.name)[1].trim());
  const label = vscode.workspace.isTrusted
    ? `Yes: download the encoder ${sizeAndHost}`
    : `Yes: once I trust this workspace, offer the encoder ${sizeAndHost}`;
  return { label, detail: withoutIcons(download.name) };
}
