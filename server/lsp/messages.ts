// Every custom message between the extension and the server. Projects and files are named by URI.
import { NotificationType, ProgressType, RequestType, type TextEdit } from "vscode-languageserver-protocol";
import type * as engine from "../../engine/index.ts";

// The extension may use the engine's types, but none of its code.
export type * from "../../engine/index.ts";

/** The settings that say how a data file is read. */
export type Reading = Pick<engine.Plan, engine.ReadingKey>;

export interface InitializationOptions {
  /** Whether users' code may run. Default true. */
  trusted?: boolean;
  /** The version of the LFs that edits are compared with. Default "saved". */
  compareWith?: engine.CompareWith;
  /** Whether the client answers `PythonRequest`. */
  knowsPython?: boolean;
}

/** The server asks the client for the path of the interpreter that the editor has chosen for a project. */
export const PythonRequest = new RequestType<{ project: string }, string | null, void>("lflens/python");
export const PythonChangedNotification = new NotificationType<object>("lflens/pythonChanged");

export const CompareWithNotification = new NotificationType<{ compareWith: engine.CompareWith }>("lflens/compareWith");

// The commands that a click on a lens runs. Their argument is a `LensTarget`.
export const SHOW_ROWS = "lflens.showRows";
export const SHOW_EFFECT = "lflens.showEffect";
export const ASK = "lflens.ask";

/** Follows a quick fix that edits lflens.json or gold.jsonl, which takes effect once it is saved. Its argument is the file's URI. */
export const SAVE_CONFIG = "lflens.saveConfig";

/** Adds a file to `lfs`. Its argument has `project` and a relative `file`. It gives the config's URI, which is then to be saved. */
export const ADD_LF_FILE = "lflens.addLfFile";

/** Sets the threshold that an LF's hover offers. It is the only command that a link in a hover may run. */
export const SET_THRESHOLD = "lflens.setThreshold";

/** Runs the statements behind a script's frames. Its argument has the project's URI as `project`. */
export const LOAD_ROWS = "lflens.loadFrames";

/** Downloads at once, since its quick fix says what it fetches. Its argument has `project` and `encoder`. */
export const FETCH_ENCODER = "lflens.fetchEncoder";

export interface LensTarget {
  project: string;
  /** One LF, or all that one call makes. */
  lfs: { name: string; figures: string }[];
  /** Set where they are slices. */
  areSlices?: true;
}

export interface ProjectStatus {
  project: string;
  /** Grows whenever what is shown changes. */
  revision: number;
  /** The totals are missing until the first figures are in. */
  totals?: {
    rows: number;
    /** Whether `rows` is an estimate, since the corpus is still being read. */
    isCounting: boolean;
    lfs: number;
    muted: number;
    coverage: number;
    conflict: number;
    /** The size of the sample, while coverage and conflict are estimated from one. */
    sampledRows?: number;
    errors: number;
    labelModel: string;
  };
  /** Progress is present while figures are being worked out. */
  progress?: engine.Progress;
  /** What is wrong with the config or the data, if they can't be read. */
  failure?: string;
  /** Why the figures that are shown can't be taken as they are. */
  caveat?: string;
  /** This is set while a script's rows wait for the user to load them. */
  rows?: "unloaded" | "outdated";
  /** This is set while some LFs wait for the user to agree to a download. */
  missingEncoder?: engine.EncoderDownload;
  /** Whether some LFs wait for the workspace to be trusted. */
  needsTrust: boolean;
}

/** The server sends the status of all projects whenever one changes. */
export const StatusNotification = new NotificationType<{ projects: ProjectStatus[] }>("lflens/status");

/** A job is a request that may take long. It reports its progress to the token, and can be cancelled. */
export interface JobParams {
  project: string;
  progressToken?: string;
}

export const JobProgress = new ProgressType<engine.Progress>();

export interface JobResult {
  /** What the job did, in sentences for the user. */
  summary: string;
  warnings: string[];
}

export interface FileResult extends JobResult {
  /** What the job wrote, or the file to open next. */
  file: string;
}

/** The `data` of an error response that the user can act on. */
export interface JobFailure {
  file?: string;
  line?: number;
  fixedBy?: engine.ReadingKey;
  /** The run whose model no longer fits the project. Send the job again with this `run` to use it all the same. */
  outdatedRun?: number;
}

export type JobRequest<Params, Result> = RequestType<JobParams & Params, Result, JobFailure>;

function job<Params, Result>(name: string): JobRequest<Params, Result> {
  return new RequestType(`lflens/${name}`);
}

/** Asks what must be downloaded, if anything. Send `DownloadEncoderRequest` only once the user has agreed to that. */
export const DownloadRequest = job<engine.EncoderChoice, engine.EncoderDownload | null>("download");
export const DownloadEncoderRequest = job<{ encoder: string }, JobResult>("downloadEncoder");
export const TrainRequest = job<engine.DownloadOptions, JobResult & { run: number }>("train");
export const ExportLabelsRequest = job<{ out: string } & engine.LabelOptions, FileResult>("exportLabels");
export const ExportFactsRequest = job<{ out: string } & engine.FactOptions, FileResult>("exportFacts");
export const ReportRequest = job<{ out: string }, FileResult>("report");
export const PredictRequest = job<{ input: string; out: string } & engine.RunChoice, FileResult>("predict");
/** Its result names the model card, and `step` is the key of the next step that this export has done. */
export const ExportModelRequest = job<{ out: string } & engine.RunChoice, FileResult & { step?: string }>(
  "exportModel",
);
/** `text` is what `lflens drift` prints. */
export const DriftRequest = job<{ input: string }, JobResult & { text: string }>("drift");
/** The `file` that is sent is relative to the project. */
export const NewRulesFileRequest = job<{ file: string }, { file: string; isListed: boolean }>("newRulesFile");
export const LoadRowsRequest = job<object, JobResult>("loadRows");
/** Asks how many calls the on-demand LFs would make. `AskRequest` then makes them. */
export const QuoteRequest = job<{ lfs?: string[] }, engine.Quote[]>("quote");
export const AskRequest = job<Omit<engine.Asking, "llm"> & { grant?: LlmGrant }, JobResult>("ask");
/** A cancelled `AskRequest` waits for the calls that have started, since they are paid for. This ends that wait. */
export const GiveUpCallsRequest = job<object, void>("giveUpCalls");
/** Asks for the server that the project's `llm` names. */
export const LlmServerRequest = job<object, LlmServer | null>("llmServer");

export interface LlmServer {
  origin: string;
  isLoopback: boolean;
  /** Whether LFLENS_LLM_KEY is set. */
  hasKey: boolean;
  /** An RSA key, in PEM, for `encryptedKey`. */
  publicKey: string;
}

/** The user's leave to send rows to a server. */
export interface LlmGrant {
  origin: string;
  /** The parts of the key that is stored for that server, each encrypted and in base64, so that no trace shows it. */
  encryptedKey?: string[];
}

// The steps of New Project, in their order. `project` is the folder that will hold it.
export const DataFilesRequest = job<object, string[]>("dataFiles");
export const PictureFoldersRequest = job<object, string[]>("pictureFolders");
export const DocumentFoldersRequest = job<object, string[]>("documentFolders");
export const ScriptFilesRequest = job<object, string[]>("scriptFiles");
export const ScriptRequest = job<{ file: string }, engine.ScriptChoice>("script");
/** Runs the statements behind the script's rows, so send it only once the user has agreed. */
export const FramesRequest = job<{ script: engine.Script }, engine.Proposal>("proposeFrames");
export const ProposeRequest = job<{ data: string; reading: Reading; scripts?: engine.Script[] }, engine.Proposal>(
  "propose",
);
export const PlanRequest = job<{ proposal: engine.Proposal; answers: engine.Answers }, engine.Step>("plan");
/** It fails if the plan doesn't load, so that an answer is refused before the last questions. */
export const OfferMeaningRequest = job<{ plan: engine.Plan }, engine.MeaningOffer | null>("offerMeaning");
export const CreateProjectRequest = job<{ plan: engine.Plan }, FileResult>("createProject");

/** A query is a request about the figures that are shown. Its answer is null while the project has none. */
export type Query<Params, Result> = RequestType<JobParams & Params, Result | null, JobFailure>;

function query<Params, Result>(name: string): Query<Params, Result> {
  return new RequestType(`lflens/${name}`);
}

export interface ListedPair extends engine.ConflictingPair {
  /** Which of the two LFs is right more often by gold, in words. */
  rightSide?: string;
  /** How many of the rows have each kind of conflict, in words. */
  byKind?: string;
}

/** What a conflict is, where that is more than votes for different classes. */
export type ConflictWords = Pick<engine.TaskWords, "disagree" | "meet">;

export const ConflictsRequest = query<{ limit: number }, { pairs: ListedPair[]; total: number; words?: ConflictWords }>(
  "conflicts",
);
export const ConflictMapRequest = query<object, engine.ConflictMap & { words?: ConflictWords }>("conflictMap");

export interface ListedLf {
  name: string;
  classes: string[];
  /** What it votes for and against, in words, where it votes against anything. */
  sides?: string;
  /** The figures that its lens shows, in words. */
  figures: string[];
  /** The figure that the list is sorted by, if this LF has it. */
  sortedBy?: string;
  overlap: string;
  isMuted: boolean;
  isFailing: boolean;
}

export interface LfList {
  lfs: ListedLf[];
  total: number;
  score?: engine.Summary;
  edits?: engine.Summary;
  muting?: engine.Summary;
  /** Why edits can't be compared with anything. */
  noBaseline?: string;
}

export const LfsRequest = query<{ order: engine.LfOrder; limit: number }, LfList>("lfs");
/** Without `lfs`, it unmutes all. */
export const MuteRequest = query<{ lfs?: string[]; isMuted: boolean }, void>("mute");
export const PlaceRequest = query<{ lf: string }, { file: string; line: number; cell?: number }>("place");

export interface RowsPage extends engine.SetWords {
  total: number;
  rows: engine.ListedRow[];
  hasText: boolean;
  /** Whether labels are lists, which have no one probability. */
  hasLists?: boolean;
  /** The classes that an LF made of this list could vote for. */
  classes: string[];
}

export const RowsRequest = query<{ set: engine.RowSet } & engine.Page, RowsPage>("rows");
export const ThumbnailsRequest = query<engine.ThumbnailsWanted, Record<string, string>>("thumbnails");
export const RowCountsRequest = query<object, engine.RowCounts>("rowCounts");

export const RowRequest = query<{ name: engine.RowName }, engine.RowDetail>("row");
export const MatchedRequest = query<{ name: engine.RowName }, engine.Matched[]>("matched");
/** The answer is null if the set doesn't have the row. */
export const PositionRequest = query<{ set: engine.RowSet; name: engine.RowName }, number | null>("position");
export const NextRowRequest = query<
  { source: engine.RowSource; after?: number; position?: number; seen: string[] },
  { row: engine.OfferedRow | null }
>("nextRow");
/** These two answer once gold.jsonl has the line. Offsets of spans count UTF-16 units of the text in `RowDetail`. */
export const LabelRequest = query<{ name: engine.RowName; label: engine.HandLabel }, engine.Undo>("label");
export const UndoRequest = query<{ id: string; undo: engine.Undo }, { isUndone: boolean }>("undo");

export type ListedSuggestion = engine.Suggestion & { title: string; figures: string[] };

/** The columns to search in. */
export const ColumnsRequest = query<object, string[]>("columns");
export const SearchRequest = query<engine.Search, engine.SearchResult>("search");
export const LikeRowRequest = query<{ name: engine.RowName }, engine.Search>("likeRow");

export type ListedGroup = engine.Group & { title: string; figures: string[]; test: string };

export const GroupsRequest = query<
  { limit: number },
  { groups: ListedGroup[]; total: number; classes: string[]; needsEncoder?: boolean; message: string }
>("groups");
/** If there are no suggestions, the message says why. */
export const SuggestionsRequest = query<{ limit: number }, { suggestions: ListedSuggestion[]; message?: string }>(
  "suggestions",
);
export interface NewLf {
  name: string;
  /** The file may not exist yet. */
  file: string;
  /** The edits to the file or, in a notebook, to its cells, which count from 1. */
  changes: { cell?: number; edits: TextEdit[] }[];
}

/** `openFiles` are where the user would rather have the LF, best first. */
export const NewLfRequest = query<{ draft: engine.Draft; openFiles: string[] }, NewLf>("newLf");

/** The place of a `fix` step has a URI as its file. `key` is what `skipped` takes to pass over the step. */
export type NextStep = engine.StepWords & { step: engine.RecommendedStep; key?: string };

export const NextStepRequest = query<{ skipped: string[] }, NextStep>("nextStep");

// The steps of Add a Test Set. None changes lflens.json: the client applies the edits to its `configText`.
export type GoldPlace = engine.GoldPlace;
export const GoldPlaceRequest = job<object, GoldPlace>("goldPlace");
export const SetAsideOfferRequest = job<object, engine.SetAsideOffer | null>("setAsideOffer");
/** Writes the rows' file. */
export const SetAsideRequest = job<{ configText: string }, JobResult & { edits: TextEdit[] }>("setAside");
/** Gives the columns among which the user must choose `label`, or none if the project already finds the file's gold. */
export const GoldColumnsRequest = job<{ data: string }, engine.GoldColumn[]>("goldColumns");
/** Fails if the files can't serve as a test set. */
export const AddTestSetRequest = job<engine.TestFiles & { configText: string }, TextEdit[]>("addTestSet");

/** Fails as the export would, where that is known before a file is named. */
export const CheckExportRequest = query<{ of: "labels" | "facts" }, void>("checkExport");

export type ScoredRun = engine.ListedRun & { scores: string };

export type ClassTable = ReturnType<typeof engine.classTableOf>;

export const RunsRequest = query<{ limit: number }, { runs: ScoredRun[]; total: number }>("runs");
export const RunRequest = query<
  { number: number },
  { summary: string; report?: engine.RunReport; slices?: engine.SliceTable; classes?: ClassTable }
>("run");
export const CompareRunsRequest = query<{ runs: [number, number] }, engine.RunComparison>("compareRuns");
