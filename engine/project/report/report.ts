import path from "node:path";
import { checkpoint, type Job } from "../../core/job.ts";
import { describeEstimate, describeGold, describeLabelScore } from "../describe.ts";
import { conflictMap } from "../explorer/conflicts.ts";
import { OutputFile } from "../export/output-file.ts";
import { scoreLabels } from "../label-score.ts";
import { dataWarnings, requireEveryLf, type Snapshot } from "../snapshot.ts";
import type { ReportContent } from "./content.ts";
import { tallyLabels } from "./label-tallies.ts";
import { shareableWarnings } from "./shareable-warnings.ts";

/** Writes the project's figures as one HTML page, which holds nothing of the rows, and no path. */
export async function writeReport(
  snapshot: Snapshot,
  out: string,
  job: Job,
): Promise<{ file: string; warnings: string[] }> {
  const output = new OutputFile(out, [".html"], snapshot.root, snapshot.config, snapshot.codeFiles);
  requireEveryLf(snapshot);
  const content = await contentOf(snapshot, job);
  // Plot and the DOM are slow to load, and only this job needs them.
  const { drawPage } = await import("./page.ts");
  await checkpoint(job, "Drawing the report");
  const page = drawPage(content);
  await checkpoint(job, "Writing the report");
  await output.replaceWith([page]);
  return { file: output.file, warnings: dataWarnings(snapshot) };
}

async function contentOf(snapshot: Snapshot, job: Job): Promise<ReportContent> {
  const { config, task, dataset, coverage, conflict, labelModel, lfs, problems } = snapshot;
  return {
    project: path.basename(snapshot.root),
    date: today(),
    rows: dataset.corpusSize,
    coverage,
    conflict,
    classes: task.classes,
    answers: task.answers,
    classScores: scoreLabels(snapshot)?.classes,
    labelModel: { name: config.labelModel, summary: labelModel.summary },
    labelScore: describeScoreInFull(snapshot),
    warnings: shareableWarnings(problems),
    lfs: lfs.map((lf) => ({
      ...lf,
      ...lf.onRowsAsked,
      inWords: {
        learned: lf.learnedAccuracy ? describeEstimate(lf.learnedAccuracy) : "unknown",
        gold: lf.goldAccuracy ? describeGold(lf.goldAccuracy, undefined, lf.pickedClaims) : "",
      },
    })),
    conflicts: await conflictMap(snapshot, job),
    ...(await tallyLabels(snapshot, job)),
  };
}

/** The day where the user is, which UTC's may not be. */
function today(): string {
  const now = new Date();
  return [now.getFullYear(), now.getMonth() + 1, now.getDate()].map((part) => String(part).padStart(2, "0")).join("-");
}

/** A reader who didn't make the project can't know what to make of the score alone. */
function describeScoreInFull(snapshot: Snapshot): string | null {
  const score = scoreLabels(snapshot);
  if (!score) return null;
  return [
    describeLabelScore(score, snapshot),
    score.seen ? "Having seen that gold, it may do worse on other rows." : "The label model has not seen that gold.",
  ].join(" ");
}
