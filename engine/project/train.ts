import { score } from "../analysis/scores.ts";
import { chooseLearner, type EndModelName, learners } from "../end-model/index.ts";
import type { Example } from "../end-model/learner.ts";
import { relativePath } from "../files.ts";
import { InputError } from "../problem.ts";
import { checkpoint, mapInSteps, type Task } from "../task.ts";
import { counted, quotedList } from "../wording.ts";
import { type Answer, goldAnswer, modelAnswer, voteAnswers } from "./answers.ts";
import { positiveIndex } from "./config-schema.ts";
import { type RunSummary, saveRun } from "./runs.ts";
import { dataWarnings, requireEveryLf, type Snapshot } from "./snapshot.ts";

export interface TrainOptions {
  /** In place of the config's. */
  model?: EndModelName;
}

/** Fits the end model to the label model's probabilities, scores it on the test set, and saves the run. */
export async function train(snapshot: Snapshot, options: TrainOptions, task: Task): Promise<RunSummary> {
  requireEveryLf(snapshot);
  const { root, config, dataset, lfs, labelModel, locate } = snapshot;
  const { classes } = config;
  if (dataset.schema.text === undefined)
    throw new InputError(
      'The end model learns from text, and no column is the text. Name one with "fields.text".',
      locate("fields"),
    );
  const taught = teachingRows(snapshot);
  if (taught.length === 0) {
    const cause =
      dataset.alsoInTest.size > 0 ? "outside the test set has a vote or gold" : "has a vote, or gold that may be used";
    throw new InputError(`There is nothing to train on: no row ${cause}.`);
  }

  const model = chooseLearner(options.model ?? config.endModel.model);
  const examples = taught.map(({ text, answer }): Example => ({ text, target: answer.probabilities }));
  const learned = await learners[model].train(examples, { classCount: classes.length, l2: config.endModel.l2 }, task);
  const predict = learners[model].load(learned, classes.length);
  const predicted = await mapInSteps(
    dataset.test?.rows ?? [],
    task,
    "Scoring",
    (row) => modelAnswer(predict(row)).label,
  );

  await checkpoint(task, "Saving the run");
  const positive = positiveIndex(config);
  return saveRun(
    root,
    {
      model,
      trainedOn: taught.length,
      test: dataset.test ? score(predicted, dataset.test.gold, classes.length, positive) : null,
      goldRows: taught.filter(({ answer }) => answer.source === "gold").length,
      alsoInTest: dataset.alsoInTest.size,
      classes,
      positive: positive === undefined ? null : classes[positive],
      labelModel: { name: config.labelModel, summary: labelModel.summary, prior: labelModel.prior },
      lfs: lfs.map(({ name, coverage, learnedAccuracy }) => ({
        name,
        coverage,
        learnedAccuracy: learnedAccuracy?.value ?? null,
      })),
      codeFiles: [...new Set(snapshot.codeFiles)].map((file) => relativePath(root, file)),
      warnings: [...dataWarnings(snapshot), ...warnOfUnseenClasses(taught, classes)],
      finishedAt: new Date().toISOString(),
    },
    learned,
  );
}

interface TeachingRow {
  text: string;
  answer: Answer;
}

/** Rows with gold or a vote. A row without either would only teach the prior. */
function teachingRows(snapshot: Snapshot): TeachingRow[] {
  const { dataset, usableGold, config } = snapshot;
  const byVotes = voteAnswers(snapshot);
  return dataset.rows.flatMap(({ text }, row) => {
    const answer = usableGold[row] >= 0 ? goldAnswer(usableGold[row], config.classes.length) : byVotes(row);
    return answer.source === null || dataset.alsoInTest.has(row) ? [] : [{ text, answer }];
  });
}

function warnOfUnseenClasses(taught: TeachingRow[], classes: string[]): string[] {
  const seen = new Set(taught.map(({ answer }) => answer.label));
  const unseen = classes.filter((_, index) => !seen.has(index));
  if (unseen.length === 0) return [];
  return [
    `None of the ${counted(taught.length, "training row")} is labelled ${quotedList(unseen, 5)}, so the model will hardly predict that. Add an LF that votes for it.`,
  ];
}
