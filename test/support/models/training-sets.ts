// Training sets with known truth, for testing the end model's training strategies.
import { mostProbable, oneHot } from "../../../engine/analysis/math/probability.ts";
import { choosePooling } from "../../../engine/end-model/bags/choose-pooling.ts";
import { logistic } from "../../../engine/end-model/learners/logistic.ts";
import { crossEntropy } from "../../../engine/end-model/loss.ts";
import { settingsSchema } from "../../../engine/end-model/settings.ts";
import { strategyFor } from "../../../engine/end-model/strategies/index.ts";
import { times } from "./votes.ts";

export const normal = (random) => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());

/** Draws `count` words from a topic's vocabulary. */
export const words = (random, topic, count, vocabulary) =>
  times(count, () => wordOf(topic * 1000 + Math.floor(random() * vocabulary))).join(" ");

/** Spelt so that a word's letters say nothing of its topic. */
const wordOf = (number) => (Math.imul(number + 1, 2654435761) >>> 0).toString(36);

/** Each row has an `input`, and a `label` if it is labelled. */
export function trainingSetFrom(rows, settings, more) {
  const classCount = more?.classCount ?? 2;
  return {
    classCount,
    prior: times(classCount, () => 1 / classCount),
    settings: settingsSchema.parse(settings),
    inputs: rows.map(({ input }) => input),
    targets: rows.map(({ label }) =>
      label === undefined ? null : { label, probabilities: oneHot(label, classCount), source: "gold" },
    ),
    ...more,
  };
}

export const targetsOf = ({ targets }) =>
  targets.flatMap((target, row) => (target ? [{ row, probabilities: target.probabilities }] : []));

/** The accuracy on `newRows` of the training set's strategy, and of plain cross-entropy on `plainTargets`. */
export async function compareWithPlain(trainingSet, newRows, plainTargets = targetsOf(trainingSet)) {
  const trainer = await logistic.prepare(trainingSet.inputs, trainingSet, {});
  const options = { l2: trainingSet.settings.l2 };
  const inputs = newRows.map(({ input }) => input);
  const accuracy = async (fit) => {
    const predicted = await logistic.load(fit.save(), trainingSet)(inputs, {});
    return (
      newRows.filter(({ truth }, at) => mostProbable(predicted[at].probabilities) === truth).length / inputs.length
    );
  };
  const { bags } = trainingSet;
  const strategy = bags ? (await choosePooling(trainingSet, bags, trainer, {})).strategy : strategyFor(trainingSet);
  return {
    strategy: await accuracy(await strategy.fit(trainingSet, targetsOf(trainingSet), trainer, options, {})),
    plain: await accuracy(await trainer.fit(crossEntropy(plainTargets), options, {})),
  };
}
