// Tunes how the end model is trained. It starts from options that work on most data, tries one change at a time, and
// keeps each change that does clearly better on held-out rows. docs/end-models/auto.md has the reasoning.

import { clamp, sum } from "../../analysis/math/arithmetic.ts";
import type { Job } from "../../core/job.ts";
import { counted } from "../../core/wording.ts";
import type { Adjustment } from "../adjustment.ts";
import { hasStructure } from "../features/pair-input.ts";
import type { SparseVector } from "../features/sparse-vector.ts";
import { featureCount } from "../features/sparse-vector.ts";
import type { FittedLearner, Trainer } from "../learner.ts";
import { semiSupervised } from "../strategies/index.ts";
import { selfTraining } from "../strategies/self-training.ts";
import type { TrainingSet, Trial } from "../training-set.ts";
import { findLfFeatures } from "./lf-features.ts";
import { findOneClass } from "./one-class.ts";
import { fitWithOptions, type TrainingOptions } from "./training-options.ts";
import { type HeldOutScore, validationFor, zScoreOver } from "./validation.ts";

/** Weak labels call for a smoother model than gold does. */
const USUAL_L2 = { weak: 1, gold: 0.1 };
const L2_STEP = 5;
/** By copying the LFs, a weaker penalty can gain this much agreement, times the share of rows without votes. */
const GAIN_FROM_COPYING = 0.2;
/**
 * A gold row starts at this share of the weight of an average class's weak labels. A fixed weight would be too little
 * to teach a large class anything, or else would drown the weak labels of a small one.
 */
const GOLD_WEIGHT = { shareOfClass: 0.1, most: 10 };
const FEW_LABELS = 300;
/** With fewer gold rows of other classes, a model of labels for one class gives that class to nearly every row. */
const ENOUGH_COUNTEREXAMPLES = 25;
/** The z-score that a change needs. Unlabelled rows can do harm, so a change that uses them needs more. */
const Z_NEEDED = { tuning: 1, unlabelled: 1.64 };
/** The work that all trials may take, in multiplications per pass. Counting work, unlike a clock, is reproducible. */
const BUDGET = 1e8;
/** The work of a pass for each weight, where its work for each of a row's features is 1. */
const WEIGHT_COST = 10;
/** A semi-supervised strategy costs about this many plain fits. */
const STRATEGY_COST = 3;

const NEGATIVES_USED: Trial = {
  finding: "The labels are for one class, so the rows without a label stood in for the others.",
  isKept: true,
};

export interface Tuned {
  options: TrainingOptions;
  tried: Trial[];
  /** The calibration on the held-out rows, where there were any. */
  calibration?: { adjustment: Adjustment; isByGold: boolean };
}

interface TuningStep {
  /** The end of the sentence "Tried …". */
  name: string;
  change: Partial<TrainingOptions>;
}

/** The fit of each fold, and their score. */
type CrossValidated = HeldOutScore & { fits: FittedLearner[] };

/** Tries a step, and returns whether it was kept. */
type Attempt = (step: TuningStep) => Promise<boolean>;

export async function tune(trainingSet: TrainingSet, trainer: Trainer, labelled: number[], job: Job): Promise<Tuned> {
  const { settings, targets } = trainingSet;
  const { vectors } = trainer;
  const weak = labelled.filter((row) => targets[row]?.source === "votes").length;
  const l2 = settings.l2 ?? (vectors && USUAL_L2[weak > 0 ? "weak" : "gold"]);
  const oneClass = findOneClass(trainingSet);
  const negatives = oneClass && oneClass.counterexamples < ENOUGH_COUNTEREXAMPLES ? oneClass.negatives : undefined;
  const goldWeight = Math.round(clamp((GOLD_WEIGHT.shareOfClass * weak) / trainingSet.classCount, 1, GOLD_WEIGHT.most));
  // Few of a document's candidates are facts, and each fact has many. A lean towards the rare class would make one of
  // nearly every fact's candidates positive.
  const balances = !hasStructure(trainingSet.inputs);
  let options: TrainingOptions = { l2, sharpens: true, balances, goldWeight, negatives };
  const noted = (trials: Trial[]): Trial[] => (options.negatives ? [NEGATIVES_USED, ...trials] : trials);
  const untuned = (reason: string): Tuned => ({
    options,
    tried: noted([{ finding: `No settings were tuned, because ${reason}.`, isKept: false }]),
  });
  if (!vectors) return untuned("this kind of model takes too long to fit");

  const lfFeatures =
    weak > 0 && settings.unlabelled === "auto" ? findLfFeatures(trainingSet, vectors) : new Set<number>();
  const validation = validationFor(trainingSet, labelled, lfFeatures);
  if (!validation) return untuned("there are too few labels to hold some out for testing");
  if (trainingSet.hasPredictedLabels && !validation.isGold)
    return untuned("the labels are a model's predictions, and can't show which settings are better");
  if (oneClass?.counterexamples === 0 || (negatives && !validation.isGold))
    return untuned("labels of only one class can't show which settings are better");
  let fitsLeft = BUDGET / costOfFit(vectors, trainingSet.classCount) / validation.trainingRows.length;
  if (fitsLeft < 2) return untuned("it would take too long on this much data");

  const crossValidate = async (candidate: TrainingOptions, starts: FittedLearner[]): Promise<CrossValidated> => {
    const fits: FittedLearner[] = [];
    for (const [fold, rows] of validation.trainingRows.entries())
      fits.push(await fitWithOptions(candidate, { trainingSet, trainer, rows, start: starts[fold] }, job));
    fitsLeft -= costInFits(candidate);
    return { fits, ...validation.score(fits) };
  };
  let best = await crossValidate(options, []);
  const tried: Trial[] = [];
  const attempt: Attempt = async ({ name, change }) => {
    const candidate = { ...options, ...change };
    if (costInFits(candidate) > fitsLeft) {
      tried.push({ finding: `Did not try ${name}, because it would take too long on this much data.`, isKept: false });
      return false;
    }
    const result = await crossValidate(candidate, best.fits);
    const mayCopy = !validation.isGold && (candidate.l2 as number) < (options.l2 as number);
    const handicap = mayCopy ? GAIN_FROM_COPYING * (1 - labelled.length / vectors.length) : 0;
    const needed = Z_NEEDED[change.strategy || change.hidden ? "unlabelled" : "tuning"];
    const isKept = zScoreOver(result, best, handicap) > needed;
    const outcome = isKept ? "Kept." : whyNotKept(zScoreOver(result, best) > 0, mayCopy);
    const [was, is] = [best.display, result.display];
    const scores = `The ${validation.measure} ${was === is ? `stayed at about ${is}` : `went from ${was} to ${is}`}.`;
    tried.push({ finding: `Tried ${name}. ${scores} ${outcome}`, isKept });
    if (isKept) [options, best] = [candidate, result];
    return isKept;
  };

  if (oneClass && validation.isGold)
    await attempt(
      negatives
        ? { name: "leaving out the rows without a vote", change: { negatives: undefined } }
        : { name: "labelling the rows without a vote as the other classes", change: { negatives: oneClass.negatives } },
    );
  if (lfFeatures.size > 0)
    await attempt({
      name: `hiding, half the time, the ${counted(lfFeatures.size, "feature")} that the LFs seem to look for`,
      change: { hidden: lfFeatures },
    });
  if (validation.isGold && weak > 0) await attempt(otherGoldWeight(goldWeight));
  if (settings.l2 === undefined) await tunePenalty(l2 as number, validation.isGold, attempt);
  for (const step of laterSteps(trainingSet, labelled.length, weak, validation.isGold, balances)) await attempt(step);
  return { options, tried: noted(tried), calibration: { adjustment: best.adjustment, isByGold: validation.isGold } };
}

/** The step to the farther end of the range of weights. */
function otherGoldWeight(usual: number): TuningStep {
  const goldWeight = 2 * usual > GOLD_WEIGHT.most ? 1 : GOLD_WEIGHT.most;
  const times = (weight: number): string => (weight === 1 ? "once" : `${weight} times`);
  return { name: `counting each gold row ${times(goldWeight)} instead of ${times(usual)}`, change: { goldWeight } };
}

function whyNotKept(isBetter: boolean, mayCopy: boolean): string {
  if (!isBetter) return "Not kept, because it did no better.";
  return `Not kept, because a gain of this size could come from chance${mayCopy ? " or from copying the LFs" : ""}.`;
}

/** Weak labels may move the penalty by one step, and gold by two. */
async function tunePenalty(usual: number, isGold: boolean, attempt: Attempt): Promise<void> {
  const move = (steps: number): Promise<boolean> => {
    const l2 = Number((usual * L2_STEP ** steps).toPrecision(2));
    return attempt({ name: `a ${steps < 0 ? "weaker" : "stronger"} penalty (l2 = ${l2})`, change: { l2 } });
  };
  for (const direction of [-1, 1])
    if (await move(direction)) {
      if (isGold) await move(2 * direction);
      return;
    }
}

function laterSteps(
  { inputs, settings }: TrainingSet,
  labelled: number,
  weak: number,
  isGold: boolean,
  balances: boolean,
): TuningStep[] {
  const steps: TuningStep[] = [];
  // Weak labels can't score a change to how they themselves are weighted.
  if (isGold)
    steps.push({
      name: balances ? "training without balancing the classes" : "balancing the classes",
      change: { balances: !balances },
    });
  if (isGold && weak > 0) steps.push({ name: "training without sharpening the labels", change: { sharpens: false } });

  const unlabelled = inputs.length - labelled;
  if (settings.unlabelled !== "auto" || 10 * unlabelled < labelled) return steps;
  const areFew = labelled <= FEW_LABELS && unlabelled >= labelled;
  const rows = counted(unlabelled, "unlabelled row");
  for (const strategy of [...(areFew ? Object.values(semiSupervised) : []), selfTraining])
    steps.push({ name: `learning from ${rows} by ${strategy.name}`, change: { strategy } });
  return steps;
}

function costOfFit(vectors: SparseVector[], classCount: number): number {
  return classCount * (sum(vectors.map(({ indices }) => indices.length)) + WEIGHT_COST * featureCount(vectors));
}

function costInFits({ hidden, strategy }: TrainingOptions): number {
  return (hidden ? 1.5 : 1) * (strategy ? STRATEGY_COST : 1);
}
