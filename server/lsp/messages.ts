// Every custom message between the extension and the server. Projects and files are named by URI.
import { NotificationType, ProgressType, RequestType } from "vscode-languageserver-protocol";
import type { ReadingKey } from "../../engine/problem.ts";
import type { LabelOptions } from "../../engine/project/export.ts";
import type { Plan } from "../../engine/project/init/create.ts";
import type { Proposal } from "../../engine/project/init/propose.ts";
import type { VotedRow } from "../../engine/project/lf-rows.ts";
import type { Progress } from "../../engine/task.ts";

export type { LabelOptions, Plan, Progress, Proposal, ReadingKey, VotedRow };

export type Reading = Pick<Plan, ReadingKey>;

export interface InitializationOptions {
  /** Whether users' code may run. Default true. */
  trusted?: boolean;
}

/** The command of every lens. */
export const SHOW_ROWS = "lflens.showRows";

/** Follows a quick fix that edits lflens.json, which takes effect once it is saved. Its argument is the file's URI. */
export const SAVE_CONFIG = "lflens.saveConfig";

export interface LensTarget {
  project: string;
  /** One LF, or all that one call makes. */
  lfs: { name: string; figures: string }[];
}

export interface ProjectStatus {
  project: string;
  /** Missing until the first figures are in. */
  totals?: { rows: number; lfs: number; coverage: number; conflict: number; errors: number; labelModel: string };
  /** Present while figures are being worked out. */
  progress?: Progress;
  /** Bad config or data. */
  failure?: string;
}

/** Sent for all projects whenever one changes. */
export const StatusNotification = new NotificationType<{ projects: ProjectStatus[] }>("lflens/status");

export interface RowsPage {
  figures: string;
  total: number;
  rows: VotedRow[];
}

/** Gives null for an LF that no longer exists. */
export const RowsRequest = new RequestType<
  { project: string; lf: string; offset: number; limit: number },
  RowsPage | null,
  void
>("lflens/rows");

/** Long requests report to this token, and can be cancelled. */
export interface JobParams {
  project: string;
  progressToken?: string;
}

export const JobProgress = new ProgressType<Progress>();

export interface JobResult {
  /** Sentences for the user. */
  summary: string;
  warnings: string[];
  /** What the job wrote, or the file to open next. */
  file: string;
}

/** The `data` of an error response that the user can act on. */
export interface JobFailure {
  file?: string;
  line?: number;
  fixedBy?: ReadingKey;
}

type JobRequest<Params> = RequestType<JobParams & Params, JobResult, JobFailure>;

export const TrainRequest: JobRequest<object> = new RequestType("lflens/train");
export const ExportLabelsRequest: JobRequest<{ out: string } & LabelOptions> = new RequestType("lflens/exportLabels");
export const PredictRequest: JobRequest<{ input: string; out: string }> = new RequestType("lflens/predict");
export const CreateProjectRequest: JobRequest<{ plan: Plan }> = new RequestType("lflens/createProject");

export const DataFilesRequest = new RequestType<JobParams, string[], JobFailure>("lflens/dataFiles");
export const ProposeRequest = new RequestType<JobParams & { data: string; reading: Reading }, Proposal, JobFailure>(
  "lflens/propose",
);
