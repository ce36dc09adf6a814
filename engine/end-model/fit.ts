// Trains an end model: subsamples the rows, chooses how to train, fits the learner, and calibrates it.
import { thresholdForF1 } from "../analysis/f1-threshold.ts";
import type { Job } from "../core/job.ts";
import { counted, formatCount, percent } from "../core/wording.ts";
import { adjust, matchShares } from "./adjustment.ts";
import { fitWithOptions } from "./auto/training-options.ts";
import { type Tuned, tune } from "./auto/tune.ts";
import { choosePooling } from "./bags/choose-pooling.ts";
import type { Encoder, FeatureWeight, FittedLearner, LearnerContext } from "./learner.ts";
import { learners } from "./learners/index.ts";
import { type Classifier, classifierOf, type SavedModel } from "./saved.ts";
import { type Strategy, strategyFor } from "./strategies/index.ts";
import { affordable } from "./strategies/unlabelled.ts";
import { type Subsample, subsample } from "./subsample.ts";
import type { TrainingSet, Trial } from "./training-set.ts";

export interface TrainedModel {
  saved: SavedModel;
  tried: Trial[];
  /** The strongest features of each class, where the learner can name them. */
  strongest?: FeatureWeight[][];
  /** The saved model as a classifier or, for the learning curve, the same model from a share of the labelled rows. */
  fromShare(share: number, job: Job): Promise<Classifier>;
}

/** How the end model of one task is trained, and loaded again. */
export interface EndModelKind {
  fit(trainingSet: TrainingSet, job: Job, encoder?: Encoder): Promise<TrainedModel>;
  /** Throws where the data is not what training gave. */
  load(saved: SavedModel, context: LearnerContext): Classifier;
}

const STRONGEST = 10;

/** How a fit's probabilities become labels. */
type Decision = Pick<SavedModel, "adjustment" | "threshold">;

/** A strategy that tuning has no say in, and what the report says of it. */
interface FixedStrategy {
  strategy: Strategy;
  tried: Trial[];
}

export async function fitEndModel(whole: TrainingSet, job: Job, encoder?: Encoder): Promise<TrainedModel> {
  const sample = subsample(whole);
  const { trainingSet } = sample;
  const { classCount, settings, inputs, prior } = trainingSet;
  const strategy = strategyFor(trainingSet);
  const model = settings.model === "auto" ? "logistic" : settings.model;
  const context = { classCount, settings, encoder };
  const trainer = await learners[model].prepare(inputs, context, job);
  const labelled = labelledRows(trainingSet);
  const pooled = trainingSet.bags && (await choosePooling(trainingSet, trainingSet.bags, trainer, job));
  const fixed = pooled ?? (strategy && asConfigured(strategy));
  const { options, tried, calibration } = fixed
    ? untuned(fixed, settings.l2)
    : await tune(trainingSet, trainer, labelled, job);
  const fitOn = (rows: number[], fitting: Job): Promise<FittedLearner> =>
    fitWithOptions(options, { trainingSet, trainer, rows }, fitting);
  const decide = (fit: FittedLearner): Decision => (fixed ? {} : decisionFor(fit, sample, calibration));

  const fit = await fitOn(labelled, job);
  const saved = { model, learned: fit.save(), prior, ...decide(fit), ...(pooled && { pooling: pooled.pooling }) };
  return {
    saved,
    tried: [...describeSample(trainingSet, whole), ...tried, ...describeDecision(saved)],
    strongest: fit.strongest?.(STRONGEST),
    async fromShare(share, fitting) {
      const own = share >= 1 ? fit : await fitOn(labelled.slice(0, Math.ceil(share * labelled.length)), fitting);
      const predict = own.predictor?.() ?? learners[model].load(own.save(), context);
      return classifierOf(predict, own === fit ? saved : { prior, ...decide(own) });
    },
  };
}

function labelledRows({ targets }: TrainingSet): number[] {
  return [...targets.keys()].filter((row) => targets[row]);
}

function asConfigured(strategy: Strategy): FixedStrategy {
  const finding = `The model was trained with ${strategy.name}, as lflens.json asks.`;
  return { strategy, tried: [{ finding, isKept: true }] };
}

/** A fixed strategy gets the labels as they are, since balancing or sharpening could undo its effect. */
function untuned({ strategy, tried }: FixedStrategy, l2: number | undefined): Tuned {
  return { options: { strategy, l2, sharpens: false, balances: false, goldWeight: 1 }, tried };
}

/** Without gold or a declared balance the classes stay equally likely, which already favours a rare positive class. */
function decisionFor(fit: FittedLearner, sample: Subsample, calibration: Tuned["calibration"]): Decision {
  const { trainingSet, randomRows } = sample;
  const { classCount, classBalance, positive } = trainingSet;
  const predict = (): Float64Array[] => fit.probabilities(affordable([...Array(randomRows).keys()], classCount));
  if (!calibration?.isByGold) {
    const adjustment = calibration?.adjustment;
    return { adjustment: classBalance ? matchShares(predict(), classBalance, adjustment?.power) : adjustment };
  }
  const { adjustment } = calibration;
  if (positive === undefined) return { adjustment };
  const rows = predict().map((each) => ({ probability: adjust(each, adjustment)[positive], count: 1 }));
  return { adjustment, threshold: { positive, probability: thresholdForF1(rows) } };
}

function describeSample(trainingSet: TrainingSet, whole: TrainingSet): Trial[] {
  if (trainingSet === whole && !whole.drawnFrom) return [];
  const { rows, labelled } = whole.drawnFrom ?? { rows: whole.inputs.length, labelled: labelledRows(whole).length };
  const finding = `To limit time and memory, the model was trained on ${formatCount(trainingSet.inputs.length)} of the ${counted(rows, "row")}, including ${formatCount(labelledRows(trainingSet).length)} of the ${formatCount(labelled)} that have a vote or gold.`;
  return [{ finding, isKept: true }];
}

function describeDecision({ threshold }: Decision): Trial[] {
  if (!threshold) return [];
  const finding = `To aim at the best F1, a row gets the positive class if its probability is above ${percent(threshold.probability, 0)}.`;
  return [{ finding, isKept: true }];
}
