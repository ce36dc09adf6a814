import type { TextEdit } from "vscode-languageserver";
import {
  addTestSet,
  goldColumnsToAsk,
  type Job,
  offerToSetAside,
  placeOfTestGold,
  relativePath,
  type Snapshot,
  setAside,
  type TrialHost,
} from "../../../engine/index.ts";
import {
  AddTestSetRequest,
  GoldColumnsRequest,
  GoldPlaceRequest,
  SetAsideOfferRequest,
  SetAsideRequest,
} from "../messages.ts";
import { toPath, toTextEdits } from "../places.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { OnJob } from "./handlers.ts";

/** The requests behind the step "Add a test set". */
export function serveTestSet(onJob: OnJob, workspace: Workspace): void {
  const snapshotAt = (root: string, job: Job): Promise<Snapshot> => workspace.projectAt(root).settled(job);
  const hostAt = (root: string): TrialHost => {
    const { trusted, log, python } = workspace.hostAt(root);
    return { trusted, log, askForPython: python.askEditor };
  };
  onJob(GoldPlaceRequest, async (root, _, job) => placeOfTestGold(await snapshotAt(root, job)));
  onJob(SetAsideOfferRequest, async (root, _, job) => (await offerToSetAside(await snapshotAt(root, job))) ?? null);
  onJob(SetAsideRequest, async (root, { configText }, job) => {
    const { text, summary } = await setAside(await snapshotAt(root, job), configText, hostAt(root), job);
    return { summary, warnings: [], edits: replacing(configText, text) };
  });
  onJob(GoldColumnsRequest, async (root, { data }, job) =>
    goldColumnsToAsk(await snapshotAt(root, job), relativePath(root, toPath(data)), job),
  );
  onJob(AddTestSetRequest, async (root, { data, facts, label, configText }, job) => {
    const relative = (uri: string): string => relativePath(root, toPath(uri));
    const files = { data: relative(data), facts: facts && relative(facts), label };
    const text = await addTestSet(await snapshotAt(root, job), configText, files, hostAt(root), job);
    return replacing(configText, text);
  });
}

function replacing(text: string, content: string): TextEdit[] {
  return toTextEdits(text, [{ offset: 0, length: text.length, content }]);
}
