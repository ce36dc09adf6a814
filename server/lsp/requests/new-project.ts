import path from "node:path";
import {
  createProject,
  findDataFiles,
  findPictureFolders,
  findScriptChoices,
  findScriptFiles,
  nextStep,
  offerMeaning,
  propose,
  proposeFrames,
  requireNoProject,
  withScripts,
} from "../../../engine/index.ts";
import {
  CreateProjectRequest,
  DataFilesRequest,
  FramesRequest,
  OfferMeaningRequest,
  PictureFoldersRequest,
  PlanRequest,
  ProposeRequest,
  ScriptFilesRequest,
  ScriptRequest,
} from "../messages.ts";
import { toPath, toUri } from "../places.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { OnJob } from "./handlers.ts";

/** The requests behind New Project. */
export function serveNewProject(onJob: OnJob, workspace: Workspace): void {
  onJob(DataFilesRequest, async (root) => findDataFiles(root));
  onJob(PictureFoldersRequest, async (root) => findPictureFolders(root));
  onJob(ScriptFilesRequest, async (root) => findScriptFiles(root));
  onJob(ScriptRequest, async (root, { file }) => {
    requireNoProject(root);
    return (await findScriptChoices(workspace.hostAt(root), { file, withOtherLfFiles: true }))[0];
  });
  onJob(FramesRequest, (root, { script }, job) => proposeFrames(workspace.hostAt(root), script, {}, job));
  onJob(ProposeRequest, async (root, { data, reading, scripts = [] }) => {
    requireNoProject(root);
    return withScripts(await propose(root, toPath(data), reading), scripts);
  });
  onJob(PlanRequest, async (_, { proposal, answers }) => nextStep(proposal, answers));
  onJob(OfferMeaningRequest, async (root, { plan }, job) => (await offerMeaning(root, plan, job)) ?? null);
  onJob(CreateProjectRequest, async (root, { plan }, job) => {
    const { files, firstFile } = await createProject(root, plan, job);
    workspace.discoverFrom(path.join(root, firstFile));
    return { summary: `Wrote ${files.join(", ")}.`, warnings: [], file: toUri(path.join(root, firstFile)) };
  });
}
