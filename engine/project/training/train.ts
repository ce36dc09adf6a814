import { checkpoint, type Job } from "../../core/job.ts";
import { InputError } from "../../core/problem.ts";
import { counted, quotedList } from "../../core/wording.ts";
import { requireColumn } from "../../data/schema.ts";
import type { Table } from "../../data/table.ts";
import { requireText } from "../../end-model/learners/input-text.ts";
import type { EndModelName } from "../../end-model/settings.ts";
import { requireTagger } from "../../end-model/tagger/settings.ts";
import type { Target } from "../../end-model/training-set.ts";
import { columnsFor, isPicture, needsPicture } from "../../model-runner/inputs.ts";
import { withThread } from "../../model-runner/thread.ts";
import { relativePath } from "../../storage/files.ts";
import type { Task } from "../../tasks/task.ts";
import { requireKinds, withKinds } from "../prediction/learned-columns.ts";
import { commitOf } from "../runs/commit.ts";
import { digestOfProject } from "../runs/project-digest.ts";
import { provenanceOf } from "../runs/provenance.ts";
import type { RunReport } from "../runs/run-report.ts";
import { type RunSummary, saveRun } from "../runs/runs.ts";
import { dataWarnings, requireNoBrokenLf, type Snapshot } from "../snapshot.ts";
import { warnOfUnscoredRows } from "../test-set/unscored-rows.ts";
import { type DownloadOptions, endModelOf, hasConsent, provideEncoder } from "./download.ts";
import { detailsOfLf } from "./lf-details.ts";
import { testRun } from "./test-run.ts";
import { trainingSetOf } from "./training-set.ts";

export interface TrainOptions extends DownloadOptions {
  /** The kind of model to train, in place of `endModel.model`. */
  model?: EndModelName;
  /** The editor's text of files that differ from the disk, by absolute path. */
  unsaved?: ReadonlyMap<string, string>;
}

/** Fits the end model to the label model's probabilities, scores it on the test set, and saves the run. */
export async function train(snapshot: Snapshot, options: TrainOptions, job: Job): Promise<RunSummary> {
  requireNoBrokenLf(snapshot);
  const { root, config, task, dataset, lfs, labelModel } = snapshot;
  const { classes, positive } = task;
  if (config.task === "spans") requireTagger(options.model);
  const commit = await commitOf(snapshot, options.unsaved);
  const inputs = withKinds(columnsFor(options.model ?? config.endModel.model, snapshot), dataset.rows);
  const pictures = inputs.some(isPicture) ? snapshot.pictures : undefined;
  for (const table of dataset.labelledHeads)
    for (const { name } of inputs.filter((each) => !needsPicture(each)))
      requireColumn(table, name, 'the end model to learn from (see "endModel.inputs")');
  if (dataset.test) requireKinds(inputs, dataset.test.rows, (dataset.labelledHeads.at(-1) as Table).file);
  const settings = { ...config.endModel, model: pictures ? ("embedding" as const) : endModelOf(config, options.model) };
  const trainingSet = await trainingSetOf(snapshot, inputs, settings, job);
  requireText(trainingSet);
  const targets = trainingSet.targets.filter((target) => target !== null);
  if (targets.length === 0) {
    const cause =
      dataset.alsoInTest.size > 0 ? "outside the test set has a vote or gold" : "has a vote, or gold that may be used";
    throw new InputError(`There is nothing to train on: no row ${cause}.`);
  }

  const {
    saved,
    tried,
    strongest = [],
    test,
  } = await withThread(job, async (thread) => {
    // Pictures need an encoder without being asked, so only the config or the named model agrees to its download.
    const isImplied = pictures && options.mayDownload === true && options.model !== "embedding";
    const consent: DownloadOptions = isImplied ? { mayDownload: "if-configured" } : options;
    const { options: encoder, finder } = pictures ?? snapshot.embeddings;
    if (settings.model === "embedding")
      await provideEncoder(
        thread,
        { ...encoder, mayDownload: hasConsent(consent, config, encoder.reads) },
        job,
        finder,
      );
    const result = await thread("fitEndModel", trainingSet);
    return {
      ...result,
      test: await testRun(snapshot, { thread, trainingSet, inputs, pooling: result.saved.pooling }, job),
    };
  });
  const report: RunReport = {
    tried,
    strongest: strongest
      .map((features, index) => ({ className: classes[index], features: features.map(({ name }) => name) }))
      .filter(({ features }) => features.length > 0),
    test: test && { ...test.report, caveats: [...warnOfUnscoredRows(snapshot), ...test.report.caveats] },
  };

  await checkpoint(job, "Saving the run");
  return saveRun(
    root,
    {
      model: saved.model,
      trainedOn: trainingSet.drawnFrom?.labelled ?? targets.length,
      test: test?.scores ?? null,
      goldRows: trainingSet.drawnFrom?.gold ?? targets.filter(({ source }) => source !== "votes").length,
      alsoInTest: dataset.alsoInTest.size,
      missedFacts: dataset.test?.missedFacts || undefined,
      classes,
      positive: positive === undefined ? null : classes[positive],
      labelModel: { name: config.labelModel, summary: labelModel.summary, prior: labelModel.prior },
      lfs: lfs.map(({ name, coverage, learnedAccuracy }) => ({
        name,
        coverage,
        learnedAccuracy: learnedAccuracy?.value ?? null,
      })),
      codeFiles: snapshot.codeFiles.map((file) => relativePath(root, file)),
      provenance: provenanceOf(trainingSet, config),
      digest: digestOfProject(snapshot),
      digestOfFiles: await dataset.digestOfFiles?.(),
      warnings: [...dataWarnings(snapshot), ...warnOfUnseenClasses(targets, task)],
      commit,
      finishedAt: new Date().toISOString(),
    },
    { task: config.task, classes: config.classes, inputs, saved },
    report,
    { lfs: lfs.map((lf) => detailsOfLf(snapshot, lf)), wrong: test?.wrong },
  );
}

function warnOfUnseenClasses(targets: Target[], { classes, lists, classesOf }: Task): string[] {
  const seen = new Set(targets.flatMap(({ label, list }) => (list && lists ? classesOf(lists.numberOf(list)) : label)));
  const unseen = classes.filter((_, index) => !seen.has(index));
  if (unseen.length === 0) return [];
  return [
    `None of the ${counted(targets.length, "training row")} is labelled ${quotedList(unseen, 5)}, so the model will hardly predict that. Add an LF that votes for it.`,
  ];
}
