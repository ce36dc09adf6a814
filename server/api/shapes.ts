// The data that the library takes and gives. scripts/declarations.ts spells each type out, from the engine's own.
import type * as z from "zod";
import type * as engine from "../../engine/index.ts";
import type { runChoice, serving } from "./parse.ts";
import type { ResultOf } from "./process/commands.ts";
import type * as options from "./process/options.ts";

export type OpenOptions = z.input<typeof options.open>;
export type InitOptions = z.input<typeof options.init>;
export type StatsOptions = z.input<typeof options.stats>;
export type NextOptions = z.input<typeof options.next>;
export type SuggestOptions = z.input<typeof options.suggest>;
export type CheckOptions = z.input<typeof options.check>;
export type DriftOptions = z.input<typeof options.drift>;
export type ReportOptions = z.input<typeof options.report>;
export type LabelOptions = z.input<typeof options.label>;
export type VotesOptions = z.input<typeof options.votes>;
export type FactsOptions = z.input<typeof options.facts>;
export type TrainOptions = z.input<typeof options.train>;
export type RunOptions = z.input<typeof runChoice>;
export type PredictOptions = z.input<typeof options.predict>;
export type ExportOptions = z.input<typeof options.exported>;
export type ServeOptions = z.input<typeof serving>;

export type Progress = engine.Progress;
/** Something that is wrong, or worth knowing. Test its `code`, since the wording of `message` may change. */
export type Problem = ReturnType<typeof engine.problemAsJson>;
/** A share from 0 to 1, with its 90% interval. */
export type Estimate = NonNullable<engine.LfFigures["learnedAccuracy"]>;

export type NewProject = ResultOf<"initProject">;
export type LoadedRows = ResultOf<"load">;
export type DownloadedEncoder = ResultOf<"download">;
export type Stats = ResultOf<"stats">;
export type LfStats = Stats["lfs"][number];
/** The figures of one tag, or of one class of spans. */
export type ClassStats = NonNullable<Stats["classes"]>[number];
export type Conflicts = ResultOf<"conflicts">;
export type Explanation = ResultOf<"explain">;
export type NextRows = ResultOf<"next">;
export type Suggestions = ResultOf<"suggest">;
export type Groups = ResultOf<"groups">;
export type Checks = ResultOf<"check">;
export type Drift = ResultOf<"drift">;
export type WrittenReport = ResultOf<"report">;
export type Written = engine.Written;
export type WrittenFacts = Awaited<ReturnType<typeof engine.exportFacts>>;
export type Training = ResultOf<"train">;
export type RunReport = engine.RunReport;
export type Run = ResultOf<"runs">[number];
export type RunWithReport = ResultOf<"run">;
export type Exported = ResultOf<"export">;
export type ModelCard = Exported["card"];
