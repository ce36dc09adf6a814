import { checkpoint, type Job } from "../../core/job.ts";
import { InputError } from "../../core/problem.ts";
import type { Row } from "../../core/row.ts";
import { quoted } from "../../core/wording.ts";
import type { InputColumn } from "../../model-runner/inputs.ts";
import type { RowLabel } from "../../tasks/task.ts";
import { provenanceOf, requireSameProvenance } from "../runs/provenance.ts";
import { loadModel, type RunChoice } from "../runs/runs.ts";
import { requireNoBrokenLf, type Snapshot } from "../snapshot.ts";
import { trainingSetOf } from "../training/training-set.ts";
import { findLearned, requireKinds, requirePairing } from "./learned-columns.ts";
import { Model } from "./model.ts";
import { filesOfRun, type ModelFiles } from "./sources.ts";

export type LabelRows = (rows: readonly Row[], job: Job) => Promise<RowLabel[]>;

/**
 * Does the work with a function that gives a saved end model's labels for rows of the corpus. These are written beside
 * the present votes' labels, so the latest run is refused if it was trained on others, unless the user has named it.
 */
export async function withCorpusModel<Result>(
  snapshot: Snapshot,
  choice: RunChoice,
  job: Job,
  work: (label: LabelRows, model: ModelFiles) => Promise<Result>,
): Promise<Result> {
  const { root, config } = snapshot;
  const model = await loadModel(root, choice, config);
  const columns = findInCorpus(snapshot, model);
  if (choice.run === undefined) {
    requireNoBrokenLf(snapshot);
    await checkpoint(job, "Checking what the end model was trained on");
    const present = provenanceOf(await trainingSetOf(snapshot, columns, config.endModel, job), config);
    requireSameProvenance(model.run, model.saved.model, model.provenance, present);
  }
  const opened = await Model.open(filesOfRun(root, config, model, {}), job);
  return opened.closingAfter(() =>
    work(
      (rows, own) => opened.labelRows(rows, columns, snapshot.task, own, snapshot.dataset.pictures?.byDigest),
      opened.files,
    ),
  );
}

/** The model's columns as the project's own rows have them. Throws where the model can't read those rows. */
export function findInCorpus({ config, dataset }: Snapshot, model: Pick<ModelFiles, "inputs" | "file">): InputColumn[] {
  requirePairing(model, config, dataset.pairing);
  const columns = findLearned(model.inputs, dataset.schema);
  const missing = columns.find(({ from }) => from === undefined);
  if (missing)
    throw new InputError(
      `The model learned from the column ${quoted(missing.name || "text")}, which the corpus no longer has. Train again.`,
      { file: model.file },
    );
  requireKinds(columns, dataset.rows, dataset.heads[0].file);
  return columns;
}
