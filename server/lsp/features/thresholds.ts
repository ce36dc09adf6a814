// Sets the threshold that an LF's hover offers: by a link in the hover, or as a quick fix.
import { setTimeout } from "node:timers/promises";
import { type CodeAction, CodeActionKind, type CodeActionParams, type WorkspaceEdit } from "vscode-languageserver";
import {
  adviseOnThresholds,
  InputError,
  type LfFigures,
  type Snapshot,
  type ThresholdAdvice,
  thresholdEdit,
} from "../../../engine/index.ts";
import { SET_THRESHOLD } from "../messages.ts";
import { restOfLine, toPath, toUri } from "../places.ts";
import type { Documents } from "../workspace/documents.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** The argument of the command. It has the old threshold too, so that an outdated link changes nothing. */
interface ThresholdChoice {
  project: string;
  lf: string;
  comparison: number;
  from: number;
  to: number;
}

const WAIT_MS = 3000;

/** Gives nothing if the advice is late. The work goes on, so a later request finds it done. */
export function adviceInTime(snapshot: Snapshot, lf: LfFigures): Promise<ThresholdAdvice[] | undefined> {
  // An encoder that fails is reported on the LF, once that runs again.
  const advice = adviseOnThresholds(snapshot, lf).catch((error: unknown) =>
    error instanceof InputError ? [] : Promise.reject(error),
  );
  return Promise.race([advice, setTimeout(WAIT_MS, undefined, { ref: false })]);
}

/** A Markdown link that takes the offer, if there is one and an edit can. */
export function linkToOffer(root: string, lf: LfFigures, { likeness, offer }: ThresholdAdvice): string | undefined {
  if (!offer || !likeness.place || !lf.likenesses) return undefined;
  const choice: ThresholdChoice = {
    project: toUri(root),
    lf: lf.name,
    comparison: lf.likenesses.indexOf(likeness),
    from: likeness.threshold,
    to: offer.threshold,
  };
  // `encodeURIComponent` leaves brackets as they are, and one would end the link.
  const query = encodeURIComponent(JSON.stringify([choice]))
    .replaceAll("(", "%28")
    .replaceAll(")", "%29");
  return `[Use ${offer.threshold}](command:${SET_THRESHOLD}?${query})`;
}

export function editOfChoice(workspace: Workspace, choice: ThresholdChoice): WorkspaceEdit | undefined {
  const snapshot = workspace.find(toPath(choice.project))?.snapshot;
  const lf = snapshot?.allLfs.find(({ name }) => name === choice.lf);
  const likeness = lf?.likenesses?.[choice.comparison];
  if (!snapshot || !lf || likeness?.threshold !== choice.from) return undefined;
  return editOf(snapshot.root, lf, likeness, Number(choice.to), workspace.documents);
}

/** The offers for the LFs that start on these lines, or have a threshold there. */
export async function thresholdActionsFor(
  { projects, documents }: Workspace,
  { textDocument, range }: CodeActionParams,
): Promise<CodeAction[]> {
  const actions: CodeAction[] = [];
  for (const { root, snapshot } of projects) {
    const isHere = (lf: LfFigures): boolean =>
      [lf.location, ...(lf.likenesses ?? []).map(({ place }) => place?.location)].some((each) => {
        const place = each && documents.placeOf(root, each);
        return place?.uri === documents.spell(textDocument.uri) && place.location.line === range.start.line + 1;
      });
    const lf = snapshot?.allLfs.find((each) => each.likenesses && isHere(each));
    if (!snapshot || !lf) continue;
    for (const { likeness, offer } of (await adviceInTime(snapshot, lf)) ?? []) {
      const edit = offer && editOf(root, lf, likeness, offer.threshold, documents);
      if (edit) actions.push({ title: `Use the threshold ${offer.threshold}`, kind: CodeActionKind.QuickFix, edit });
    }
  }
  return actions;
}

function editOf(
  root: string,
  lf: LfFigures,
  likeness: ThresholdAdvice["likeness"],
  threshold: number,
  documents: Documents,
): WorkspaceEdit | undefined {
  const edit = thresholdEdit(root, lf, likeness, threshold, (file) => documents.textOf(file));
  if (!edit) return undefined;
  const { uri, location, lines } = documents.placeOf(root, edit.location);
  // A place in a notebook has no columns while the notebook is closed, or open as text.
  if (location.endColumn === undefined) return undefined;
  return { changes: { [uri]: [{ range: restOfLine(location, lines), newText: edit.text }] } };
}
