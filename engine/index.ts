// The engine's public API, grouped by what a front end wants to do. server/ imports nothing else of the engine.
// biome-ignore-all assist/source/organizeImports: Sorting would mix up the groups.

// Open a project, run its LFs, and get a snapshot of the figures.
export { CONFIG_FILE, parseConfig, readConfig } from "./project/config/config.ts";
export type { Figures } from "./project/fit.ts";
export { type CompareWith, type Matched, Project } from "./project/project.ts";
export {
  blocksLabels,
  dataWarnings,
  type LfFigures,
  requireAskable,
  requireNoBrokenLf,
  type Snapshot,
} from "./project/snapshot.ts";
export { isLoopback, originNamed } from "./sources/llm/address.ts";
export { LlmSession } from "./sources/llm/session.ts";
export { describeRowsAsked } from "./project/rows-asked.ts";
export { ROW_CHOICES } from "./sources/on-demand/row-choice.ts";
export type { Asking, Quote } from "./sources/source.ts";

// Do what a command does, and give its result as `--json` prints it.
export * from "./project/commands/index.ts";

// Follow long work, and handle what goes wrong.
export type { Job, Progress } from "./core/job.ts";
export { OneAtATime } from "./core/one-at-a-time.ts";
export { serveParent } from "./execution/subprocess-entry.ts";
export {
  BrokenLfsError,
  describeProblem,
  InputError,
  messageOf,
  type Problem,
  type ReadingKey,
} from "./core/problem.ts";
export { describeLocation, type Location } from "./core/location.ts";
export { DamagedCache } from "./data/store/rows-on-disk.ts";
export { RowsNotLoaded } from "./project/dataset/frames/read-frame.ts";
export { OutdatedRunError } from "./project/runs/provenance.ts";

// Judge the LFs and their labels.
export { type ConflictingPair, conflictingPairs, type ConflictMap, conflictMap } from "./project/explorer/conflicts.ts";
export { explainRow, type Explanation, likeliestClasses } from "./project/explorer/explain.ts";
export { type ClassFigures, classFiguresOf, lfFiguresByClass } from "./project/explorer/lists/class-figures.ts";
export { type ExplainedEntry, explainEntries, mostTelling } from "./project/explorer/lists/entries.ts";
export type { SpansDetail } from "./project/explorer/lists/list-detail.ts";
export { handLabelOf, hasSpans, type NamedSpan } from "./project/explorer/lists/offsets.ts";
export { hasOnlyPlainVotes, type TaskWords, wordsOf } from "./project/explorer/words/task-words.ts";
export { type LfOrder, sortLfs } from "./project/explorer/lf-list.ts";
export { scoreLabels } from "./project/label-score.ts";

// Show figures while the user types: from samples, with some LFs muted, and compared with the code before the edits.
export { type Obstacle, View } from "./project/explorer/view.ts";
export type { PartialFigures } from "./project/sampling/partial-figures.ts";
export type { Shown, ShownLf } from "./project/sampling/with-samples.ts";

// List and search rows.
export { describeClue } from "./analysis/suggestions/clue.ts";
export {
  contentOf,
  examplesOf,
  type ListedRow,
  listRows,
  type Page,
  type RowName,
  withMatches,
} from "./project/explorer/row-list.ts";
export { describeOverruled, hiddenPlaceOf, type ThumbnailsWanted, thumbnailsOf } from "./project/explorer/pictures.ts";
export {
  countRowSets,
  type RowCounts,
  type Search,
  searchableColumns,
  searchLikeRow,
  type SearchResult,
  searchView,
} from "./project/explorer/row-counts.ts";
export type { RowSet } from "./project/explorer/row-sets.ts";
export type { ClassMix } from "./project/explorer/search.ts";

// Label rows by hand.
export {
  detailOf,
  type OfferedRow,
  offerRow,
  positionIn,
  resolveRow,
  type RowDetail,
  type RowSource,
} from "./project/explorer/row-detail.ts";
export { type Standing, startOfLabelling } from "./project/gold/gains.ts";
export { keyOfStep, recommendStep, type RecommendedStep } from "./project/next-step/steps.ts";
export { describeStep, type StepWords } from "./project/next-step/words.ts";
export { GOLD_FILE } from "./project/gold/gold-lines.ts";
export { type HandLabel, labelByHand, type Undo, undoLabel } from "./project/gold/label-by-hand.ts";
export type { LikelyClass } from "./project/gold/likeliest.ts";
export { nextRows, type QueueOrder, queueOrders } from "./project/gold/queue.ts";

// Suggest, write and fix LFs.
export type { Edit } from "./core/quick-fix.ts";
export { type FileFix, type Fixable, Fixer } from "./project/editing/fixes.ts";
export { adviseOnThresholds, type ThresholdAdvice } from "./project/thresholds/advice.ts";
export { thresholdEdit } from "./project/thresholds/edit.ts";
export { describeOffer, listNearRows } from "./project/thresholds/words.ts";
export { draftLf } from "./project/editing/new-lf.ts";
export { createRulesFile } from "./project/editing/new-rules-file.ts";
export { unlistedLfsIn } from "./project/editing/unlisted-files.ts";
export { commentMarkOf, groupWithCode } from "./project/editing/suggest-with-code.ts";
export { type Group, groupUncovered } from "./project/explorer/suggestions/groups.ts";
export { adviseOnSuggestions, suggestLfs } from "./project/explorer/suggestions/suggest.ts";
export type { Suggestion } from "./project/explorer/suggestions/suggestion.ts";
export type { Draft } from "./sources/lf-files/runner.ts";

// Edit a file of rules.
export { ruleProjectOf, typedConfigOf } from "./project/editing/rule-project.ts";
export { completeRule } from "./sources/rules/editing/complete.ts";
export { findRuleDefinition } from "./sources/rules/editing/define.ts";
export { describeRuleToken } from "./sources/rules/editing/describe.ts";
export { formatRules } from "./sources/rules/editing/format.ts";
export { renameInRules, requireRenamable } from "./sources/rules/editing/rename.ts";
export { RuleDocument, type RuleProject } from "./sources/rules/editing/document.ts";
export { RULE_FILE } from "./sources/rules/runner.ts";
export type { Extent, Role, Token } from "./sources/rules/syntax/tokens.ts";

// Give a project a test set: a file of the user's, or rows of its own corpus.
export { addTestSet, type TestFiles } from "./project/test-set/add-file.ts";
export { type GoldColumn, goldColumnsToAsk } from "./project/test-set/gold-columns.ts";
export { type GoldPlace, offerToSetAside, placeOfTestGold, type SetAsideOffer } from "./project/test-set/offer.ts";
export { setAside } from "./project/test-set/set-aside.ts";
export type { TrialHost } from "./project/test-set/trial.ts";
export { warnOfUnscoredRows } from "./project/test-set/unscored-rows.ts";

// Train an end model, and look at earlier runs.
export { endModelNames } from "./end-model/settings.ts";
export { classTableOf } from "./project/runs/class-table.ts";
export { compareRuns, type RunComparison, type RunDifference } from "./project/runs/compare-runs.ts";
export { modelsIn, type RunReport, type TestReport } from "./project/runs/run-report.ts";
export { type ListedRun, listRuns, READABLE_REPORT, readReport, readRun, type RunChoice } from "./project/runs/runs.ts";
export {
  type DownloadOptions,
  describeDownloaded,
  downloadEncoder,
  type EncoderChoice,
  encoderAwaitedBy,
  missingEncoder,
} from "./project/training/download.ts";
export type { EncoderDownload } from "./encoder/source.ts";
export { setHttpSettings } from "./execution/http-settings.ts";
export { train, type TrainOptions } from "./project/training/train.ts";

// Export a model, and classify new rows with a run's model or an exported one.
export { describeExport, exportModel } from "./project/exported/export-model.ts";
export { READABLE_CARD } from "./project/exported/format.ts";
export { type Model, openModel } from "./project/prediction/model.ts";
export { predictFile } from "./project/prediction/predict.ts";
export { RECORDS, recordsOfRequest } from "./project/prediction/records.ts";
export type { ModelSource } from "./project/prediction/sources.ts";

// Check the figures against their bounds, and compare new rows with the corpus.
export { type CheckOptions, runChecks } from "./project/checks/checks.ts";
export { describeCheck } from "./project/checks/result.ts";
export { describeDrift, summariseDrift } from "./project/drift/describe.ts";
export { DRIFT_DEFAULTS, type DriftOptions, findDrift } from "./project/drift/drift.ts";

// Write labels, votes, facts and the report to files.
export { refuseFormatOnSpark, type SpanFormatName, spanFormats } from "./project/export/span-files/index.ts";
export { exportLabels, exportVotes, type LabelOptions } from "./project/export/export.ts";
export type { Destination } from "./project/export/destination.ts";
export type { Written } from "./project/export/write-labels.ts";
export {
  requirePairs,
  describeFacts,
  exportFacts,
  extractFacts,
  type FactOptions,
  factSources,
} from "./project/export/export-facts.ts";
export { writeReport } from "./project/report/report.ts";

// Let an agent read a project, try LFs and label rows, without seeing the test set.
export * from "./project/agents/index.ts";

// Run on Apache Spark. Few commands do, so its code loads on first use.
export type { SparkOptions } from "./execution/spark/cluster.ts";
export { isUrl, needsSpark, pathOrUrl } from "./data/files/urls.ts";
export const loadSpark = () => import("./project/spark/run.ts");

// Start a project around a data file or a Snorkel script.
export { formats } from "./data/formats/index.ts";
export { type Created, createProject, loadPlan, type Plan, requireNoProject } from "./project/init/create.ts";
export { type MeaningOffer, offerMeaning } from "./project/init/offer-meaning.ts";
export { starterLanguages } from "./project/init/starter/templates.ts";
export { findScriptChoices, type ScriptChoice } from "./project/init/choose-scripts.ts";
export { findDataFiles } from "./project/init/find-data.ts";
export { findScriptFiles, type Script, type ScriptHost } from "./project/init/find-scripts.ts";
export { findDocumentFolders } from "./project/init/folders/find-documents.ts";
export { findPictureFolders } from "./project/init/folders/find-folders.ts";
export type { InitHost } from "./project/init/read-corpus.ts";
export { arePlaceholders, listedRelations, nextStep, type Step } from "./project/init/plan.ts";
export { type Proposal, propose } from "./project/init/propose.ts";
export { proposeFrames, withScripts } from "./project/init/propose-script.ts";
export { valueKinds } from "./project/init/value-kinds.ts";
export type { Answers, Choice, Question } from "./project/init/question.ts";
export { describeValues } from "./project/init/ask-classes.ts";

// Read paths and open documents as the engine does.
export { splitPart } from "./data/files/data-path.ts";
export { LINE_END } from "./data/files/decode.ts";
export { type NotebookCell, NOTEBOOK, writeCells } from "./sources/lf-files/notebook.ts";
export { isInside, relativePath } from "./storage/files.ts";

// Put figures and results into words, so that all front ends say the same.
export {
  counted,
  excerpt,
  formatCount,
  formatDuration,
  formatTerm,
  percent,
  quoted,
  quotedList,
  withInterval,
} from "./core/wording.ts";
export { VERBS } from "./project/advice/dependent.ts";
export { describeSoftSource } from "./project/advice/soft-source.ts";
export { describeLoaded } from "./project/dataset/frames/frames.ts";
export {
  describeWideInterval,
  describeEffect,
  describeEstimate,
  describeGold,
  describeKinds,
  describeLabel,
  describeLabelScore,
  describePolarity,
  describeRightSide,
  describeRun,
  describeScores,
  describeSides,
  describeWritten,
} from "./project/describe.ts";
export {
  describeEdits,
  describeMuting,
  describeScore,
  describeSet,
  type SetWords,
  type Summary,
} from "./project/explorer/words/describe-view.ts";
export {
  describeFigures,
  describeGroup,
  describeGroups,
  describeTest,
  listEvidence,
  listFigures,
} from "./project/explorer/words/figure-words.ts";

// Give figures and failures to programs, as JSON.
export { codeOf, failureAsJson, figuresAsJson, problemAsJson } from "./project/report/as-json.ts";
export * from "./project/slices/index.ts";
export { taskNames } from "./tasks/index.ts";
export type { Task } from "./tasks/task.ts";
