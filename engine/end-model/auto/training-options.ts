import type { Job } from "../../core/job.ts";
import type { FittedLearner, Trainer } from "../learner.ts";
import { crossEntropy, type WeightedTarget } from "../loss.ts";
import type { Strategy } from "../strategies/index.ts";
import { balanceClasses, sharpen } from "../targets.ts";
import type { Target, TrainingSet } from "../training-set.ts";

/** How to turn the labels into a loss. `auto` tunes these. */
export interface TrainingOptions {
  l2?: number;
  /** Whether the label model's probabilities are sharpened, and whether the classes get equal weight. */
  sharpens: boolean;
  balances: boolean;
  /** The weight of a gold row, where a row with votes has 1. */
  goldWeight: number;
  /** Features that are masked half the time. */
  hidden?: ReadonlySet<number>;
  /** Unlabelled rows that stand in for the classes that no LF votes for. */
  negatives?: WeightedTarget[];
  /** Without a strategy, the loss is the noise-aware cross-entropy. */
  strategy?: Strategy;
}

interface FitRequest {
  trainingSet: TrainingSet;
  trainer: Trainer;
  /** Only these rows' labels are used. */
  rows: number[];
  /** A warm start, which only saves time. */
  start?: FittedLearner;
}

export function fitWithOptions(options: TrainingOptions, request: FitRequest, job: Job): Promise<FittedLearner> {
  const { l2, sharpens, balances, goldWeight, hidden, negatives = [], strategy } = options;
  const { trainingSet, trainer, rows, start } = request;
  const guessedBalance = trainingSet.isPriorGuessed ? trainingSet.prior : undefined;
  const own = rows.map((row): WeightedTarget => {
    const { probabilities, source } = trainingSet.targets[row] as Target;
    if (source !== "votes") return { row, probabilities, weight: goldWeight };
    return { row, probabilities: sharpens ? sharpen(probabilities, guessedBalance) : probabilities };
  });
  const plain = own.concat(negatives);
  const targets = balances ? balanceClasses(plain, trainingSet.classCount) : plain;
  return strategy
    ? strategy.fit(trainingSet, targets, trainer, { l2, hidden }, job)
    : trainer.fit(crossEntropy(targets), { l2, hidden, start }, job);
}
