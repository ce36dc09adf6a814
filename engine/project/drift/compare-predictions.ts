import { addToGroup } from "../../core/grouping.ts";
import type { Job } from "../../core/job.ts";
import { InputError } from "../../core/problem.ts";
import type { Row } from "../../core/row.ts";
import { compareNames, foldName, quoted, quotedList } from "../../core/wording.ts";
import type { InputColumn } from "../../model-runner/inputs.ts";
import type { Task } from "../../tasks/task.ts";
import { findInCorpus } from "../prediction/corpus-model.ts";
import { findLearned, requireKinds } from "../prediction/learned-columns.ts";
import { type Model, openModel } from "../prediction/model.ts";
import type { ModelSource } from "../prediction/sources.ts";
import { drawRows } from "../sampling/sample.ts";
import type { Snapshot } from "../snapshot.ts";
import { Pool, type Sample } from "./pool.ts";
import type { InputSample } from "./samples.ts";
import { type Findings, leftOut, type Measured, measure, type Trait } from "./trait.ts";

/** An encoder takes a while over each row. */
const MOST_CLASSIFIED = 2000;

interface Classified extends Sample {
  labels: (number | null)[];
}

/**
 * Compares the mix of the end model's labels. The model has learned from the corpus, so it labels those rows otherwise
 * than any new ones. It has not learned from the test rows, but they may be unlike the corpus. So a share has moved
 * only if it differs from both in the same direction. No test label is read.
 */
export async function comparePredictions(
  snapshot: Snapshot,
  source: ModelSource | undefined,
  samples: { corpus: Sample; input: Sample },
  input: InputSample,
  job: Job,
): Promise<Findings> {
  const { test, schema } = snapshot.dataset;
  if (!source) return leftOut("prediction", "No end model has been trained.");
  if (!test)
    return leftOut(
      "prediction",
      'It has learned from the corpus\'s rows, so only other rows show what it usually says. Name some with "test" in lflens.json.',
    );

  const pictures = new Map([...(snapshot.dataset.pictures?.byDigest ?? []), ...(input.pictures ?? [])]);
  const compare = async (model: Model): Promise<Findings> => {
    const lacked = new Set(input.missing.map(({ name }) => foldName(name)));
    const needed = model.files.inputs.map(({ name }) => name).filter((name) => lacked.has(foldName(name)));
    if (needed.length > 0)
      return leftOut("prediction", `It needs a column that the input lacks: ${quotedList(needed, 5)}.`);
    const classify = async (sample: Sample, columns: InputColumn[]): Promise<Classified> => {
      const items = fewOf(sample.items);
      requireKinds(columns, items, input.file);
      return {
        ...sample,
        items,
        labels: (await model.labelRows(items, columns, model.task, job, pictures)).map(({ label }) => label),
      };
    };
    const inCorpus = findInCorpus(snapshot, model.files);
    // The input's text may be in a column of another name.
    const ofInput = await classify(
      samples.input,
      findLearned(model.files.inputs, { ...input.schema, text: schema.text }),
    );
    const against = async (items: Row[]): Promise<Measured[]> =>
      measureMix(snapshot, model.task, await classify({ ...samples.corpus, items }, inCorpus), ofInput);
    const [ofCorpus, ofTest] = [await against(samples.corpus.items), await against([...test.rows])];
    return { measured: ofCorpus.map((each, at) => weakerOf(each, ofTest[at])), notCompared: [] };
  };
  try {
    return await (await openModel(source, {}, job)).closingAfter(compare);
  } catch (error) {
    if (error instanceof InputError) return leftOut("prediction", error.reason);
    throw error;
  }
}

function fewOf(items: Row[]): Row[] {
  const sorted = items.toSorted((a, b) => compareNames(a.id, b.id));
  return drawRows(Math.min(MOST_CLASSIFIED, items.length), items.length).map((at) => sorted[at]);
}

function measureMix(snapshot: Snapshot, task: Task, reference: Classified, input: Classified): Measured[] {
  const labels = [...reference.labels, ...input.labels];
  const { classes } = task;
  const itemsOf = new Map<number | null, number[]>();
  for (const [item, label] of labels.entries())
    for (const each of label === null ? [null] : task.classesOf(label)) addToGroup(itemsOf, each, item);
  const traits = [...classes.keys(), null].map((label): Trait => {
    const name = label === null ? null : classes[label];
    const trait = name === null ? "without a prediction" : `predicted ${quoted(name)}`;
    return { kind: "prediction", name, trait, items: itemsOf.get(label) ?? [] };
  });
  return measure(new Pool(snapshot, reference, input), traits);
}

function weakerOf(ofCorpus: Measured, ofTest: Measured): Measured {
  const agree = ofCorpus.effect * ofTest.effect > 0;
  const smaller = Math.abs(ofCorpus.effect) < Math.abs(ofTest.effect) ? ofCorpus : ofTest;
  return {
    ...ofCorpus,
    test: ofTest.first,
    effect: agree ? smaller.effect : 0,
    p: agree ? Math.max(ofCorpus.p, ofTest.p) : 1,
  };
}
