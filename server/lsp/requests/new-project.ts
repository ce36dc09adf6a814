import path from "node:path";
import {
  createProject,
  createRulesFile,
  findDataFiles,
  findDocumentFolders,
  findPictureFolders,
  findScriptChoices,
  findScriptFiles,
  type InitHost,
  type Job,
  loadPlan,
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
  DocumentFoldersRequest,
  FramesRequest,
  NewRulesFileRequest,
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

/** The requests behind New Project and New Rules File. */
export function serveNewProject(onJob: OnJob, workspace: Workspace): void {
  const hostOf = (root: string, job: Job): InitHost => ({ ...job, trusted: workspace.hostAt(root).trusted });
  onJob(DataFilesRequest, async (root) => findDataFiles(root));
  onJob(DocumentFoldersRequest, async (root) => findDocumentFolders(root));
  onJob(PictureFoldersRequest, async (root) => findPictureFolders(root));
  onJob(ScriptFilesRequest, async (root) => findScriptFiles(root));
  onJob(ScriptRequest, async (root, { file }) => {
    requireNoProject(root);
    return (await findScriptChoices(workspace.hostAt(root), { file, withOtherLfFiles: true }))[0];
  });
  onJob(FramesRequest, (root, { script }, job) => proposeFrames(workspace.hostAt(root), script, {}, job));
  onJob(ProposeRequest, async (root, { data, reading, scripts = [] }, job) => {
    requireNoProject(root);
    return withScripts(await propose(root, toPath(data), reading, {}, hostOf(root, job)), scripts);
  });
  onJob(PlanRequest, async (_, { proposal, answers }) => nextStep(proposal, answers));
  onJob(OfferMeaningRequest, async (root, { plan }, job) => {
    const offer = plan.lfs ? undefined : await offerMeaning(root, plan, hostOf(root, job));
    if (!offer) await loadPlan(root, plan, hostOf(root, job));
    return offer ?? null;
  });
  onJob(NewRulesFileRequest, async (root, { file }, job) => {
    const project = workspace.projectAt(root);
    const made = createRulesFile(project.view?.whole ?? (await project.settled(job)), file);
    return { ...made, file: toUri(made.file) };
  });
  onJob(CreateProjectRequest, async (root, { plan }, job) => {
    const { files, firstFile, warnings } = await createProject(root, plan, hostOf(root, job));
    workspace.discoverFrom(path.join(root, firstFile));
    return { summary: `Wrote ${files.join(", ")}.`, warnings, file: toUri(path.join(root, firstFile)) };
  });
}
