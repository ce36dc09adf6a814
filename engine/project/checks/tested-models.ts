// Classifies the present test rows with the latest model and with the baseline. Stored scores are never used, so no
// score is out of date, and two that are compared are always of the same rows.
import path from "node:path";
import { NONE } from "../../analysis/votes.ts";
import type { Job } from "../../core/job.ts";
import { InputError } from "../../core/problem.ts";
import { quoted, quotedList } from "../../core/wording.ts";
import { bagPrediction } from "../../end-model/bags/pooling.ts";
import type { Prediction, SavedModel } from "../../end-model/saved.ts";
import { relativePath } from "../../storage/files.ts";
import type { RowLabel } from "../../tasks/task.ts";
import type { TestSet } from "../dataset/dataset.ts";
import { readCard } from "../exported/card.ts";
import { findInCorpus, withCorpusModel } from "../prediction/corpus-model.ts";
import { openModel } from "../prediction/model.ts";
import { OutdatedRunError } from "../runs/provenance.ts";
import { listRuns, readReport } from "../runs/runs.ts";
import type { Snapshot } from "../snapshot.ts";
import type { Case } from "../training/evaluate.ts";
import { digestOfCases } from "../training/test-digest.ts";

export interface TestedModel {
  /** As in "run 3". */
  name: string;
  cases: Pick<Case, "items" | "gold" | "prediction">[];
  /** Set where it was trained beside another test set, so that it may have learned from some of these rows. */
  hadOtherTest?: boolean;
}

/** Throws an InputError unless training would start from the same rows, labels and settings now. */
export async function testLatest(snapshot: Snapshot, job: Job): Promise<TestedModel> {
  const test = testSetOf(snapshot);
  const cases = await withCorpusModel(snapshot, {}, job, async (label, { saved }) =>
    casesOf(snapshot, test, await label([...test.rows], job), saved),
  ).catch((error) => {
    throw error instanceof OutdatedRunError ? new InputError(`${error.reason} Train again.`) : error;
  });
  return { name: `run ${await latestRun(snapshot)}`, cases };
}

export async function testBaseline(snapshot: Snapshot, baseline: number | string, job: Job): Promise<TestedModel> {
  const { root, config } = snapshot;
  const test = testSetOf(snapshot);
  // A clone numbers its runs from 1 again, so its one run would pass against itself.
  if (baseline === (await latestRun(snapshot)))
    throw new InputError(
      `The baseline is run ${baseline}, which is the run being checked. Name an earlier run or, in a fresh clone, the folder of an exported model.`,
    );
  const source = typeof baseline === "number" ? { root, run: baseline } : { folder: path.resolve(root, baseline) };
  const name =
    source.folder === undefined ? `run ${baseline}` : `the model in ${quoted(relativePath(root, source.folder))}`;
  const cases = await (await openModel(source, {}, job)).closingAfter(async (model) => {
    if (model.files.task !== config.task)
      throw new InputError(`The baseline was trained for the task ${quoted(model.files.task)}. Name a newer one.`);
    if (JSON.stringify(model.classes) !== JSON.stringify(config.classes))
      throw new InputError(
        `The baseline was trained for other classes (${quotedList(model.classes)}). Name a newer one.`,
      );
    const labels = await model.labelRows(
      [...test.rows],
      findInCorpus(snapshot, model.files),
      snapshot.task,
      job,
      snapshot.dataset.pictures?.byDigest,
    );
    return casesOf(snapshot, test, labels, model.files.saved);
  });
  const then =
    source.folder === undefined ? (await readReport(root, source.run))?.test : (await readCard(source.folder)).scores;
  return { name, cases, hadOtherTest: then?.digest !== digestOfCases(snapshot, cases) };
}

export function testSetOf({ dataset }: Snapshot): TestSet {
  if (!dataset.test) throw new InputError('There is no test set to score on. Name one with "test" in lflens.json.');
  return dataset.test;
}

async function latestRun({ root }: Snapshot): Promise<number | undefined> {
  return (await listRuns(root, 1)).runs[0]?.number;
}

function casesOf(
  { task }: Snapshot,
  { gold, bags }: TestSet,
  labels: RowLabel[],
  { pooling }: SavedModel,
): TestedModel["cases"] {
  const predictions = labels.map(
    ({ label, source, probabilities }): Prediction => ({
      label,
      probabilities: Float64Array.from(probabilities),
      hasEvidence: source !== null,
    }),
  );
  return (bags ?? gold.flatMap((label, row) => (label === NONE ? [] : [[row]]))).map((items) => ({
    items,
    gold: gold[items[0]],
    prediction: bagPrediction(
      items.map((row) => predictions[row]),
      pooling,
      task.positive,
    ),
  }));
}
