// Chooses the pooling that better predicts the labels of held-out bags. It never needs the label of a single row.
import { mean } from "../../analysis/math/arithmetic.ts";
import { mostProbable } from "../../analysis/math/probability.ts";
import type { Job } from "../../core/job.ts";
import { counted } from "../../core/wording.ts";
import { brierScore, type HeldOutScore, untilPlenty, zScoreOver } from "../auto/validation.ts";
import { PAIR } from "../features/pair-input.ts";
import type { Trainer } from "../learner.ts";
import { logistic } from "../learners/logistic.ts";
import { type Pooling, poolings } from "../settings.ts";
import type { Strategy } from "../strategies/strategy.ts";
import type { TrainingSet, Trial } from "../training-set.ts";
import { anyRow } from "./any-row.ts";
import { fitAttention } from "./attention.ts";
import { bagFolds, type LabelledBag, labelledBags } from "./labelled-bags.ts";
import { bagClass, meanOf } from "./pooling.ts";
import { weightedMean } from "./weighted-mean.ts";

interface PoolingChoice {
  pooling: Pooling;
  strategy: Strategy;
  tried: Trial[];
}

const FEWEST_BAGS_OF_A_CLASS = 5;
/** Scores within this many standard errors of each other are a tie. */
const TIE = 0.5;
/** Up to this Brier score, a pooling gets nearly every bag right. */
const GOOD_SCORE = 0.1;

export async function choosePooling(
  trainingSet: TrainingSet,
  bags: number[][],
  trainer: Trainer,
  job: Job,
): Promise<PoolingChoice> {
  const { inputs, targets, classCount, settings, positive } = trainingSet;
  const labelled = labelledBags(
    bags,
    targets.flatMap((target, row) => (target ? { row, probabilities: target.probabilities } : [])),
  );
  const known = knownPooling(trainingSet, labelled);
  const byAnyRow = anyRow(bags, bagClass(positive));
  const untried = (pooling: Pooling, strategy: Strategy, reason: string): PoolingChoice => ({
    pooling,
    strategy,
    tried: [{ finding: `The model was trained on bags with ${strategy.name}, ${reason}.`, isKept: true }],
  });
  if (known?.pooling === "any-row") return untried(known.pooling, byAnyRow, known.reason);

  // A learner without fixed features is too slow to fit once for each fold.
  const linear = trainer.vectors ? trainer : await logistic.prepare(inputs, { classCount, settings }, job);
  const byMean = weightedMean(bags, linear);
  if (known) return untried(known.pooling, byMean, known.reason);

  const scores = await crossValidate(trainingSet, labelled, linear, job);
  const { pooling, whyNotOther } = betterPooling(scores);
  const strategies = { "any-row": byAnyRow, "weighted-mean": byMean };
  const tried = poolings.map((each): Trial => {
    const { byRow, display } = scores[each];
    const score = `Its Brier score (lower is better) on ${counted(byRow.length, "held-out bag")} was ${display}.`;
    const outcome = each === pooling ? "Kept." : `Not kept, because ${whyNotOther}.`;
    return { finding: `Tried ${strategies[each].name}. ${score} ${outcome}`, isKept: each === pooling };
  });
  return { pooling, strategy: strategies[pooling], tried };
}

/** Any-row pooling assumes that no negative bag has a positive row. It wins a tie only if its score bears that out. */
export function betterPooling(scores: Record<Pooling, HeldOutScore>): { pooling: Pooling; whyNotOther: string } {
  const lead = zScoreOver(scores["any-row"], scores["weighted-mean"]);
  if (Math.abs(lead) > TIE) return { pooling: lead > 0 ? "any-row" : "weighted-mean", whyNotOther: "it did worse" };
  return -mean(scores["any-row"].byRow) <= GOOD_SCORE
    ? { pooling: "any-row", whyNotOther: "the scores are close, and one row explains nearly every bag" }
    : { pooling: "weighted-mean", whyNotOther: "the scores are close, and the weighted mean assumes less" };
}

/** The pooling, where there is nothing to try. */
function knownPooling(
  { settings, classCount, inputs }: TrainingSet,
  bags: LabelledBag[],
): { pooling: Pooling; reason: string } | undefined {
  if (settings.pooling !== "auto") return { pooling: settings.pooling, reason: "as lflens.json asks" };
  if (classCount > 2) return { pooling: "weighted-mean", reason: "because there are more than two classes" };
  if (PAIR in inputs[0]) return { pooling: "any-row", reason: "because one mention is enough to relate a pair" };
  const labels = bags.map(({ probabilities }) => mostProbable(probabilities));
  if ([0, 1].some((label) => labels.filter((each) => each === label).length < FEWEST_BAGS_OF_A_CLASS))
    return { pooling: "any-row", reason: "because a class has too few labelled bags to compare the poolings" };
  return undefined;
}

async function crossValidate(
  trainingSet: TrainingSet,
  bags: LabelledBag[],
  trainer: Trainer,
  job: Job,
): Promise<Record<Pooling, HeldOutScore>> {
  const { inputs, classCount, settings } = trainingSet;
  const [positive, options] = [bagClass(trainingSet.positive), { l2: settings.l2 }];
  const all = bagFolds(bags, inputs);
  const folds = all.slice(0, untilPlenty(all.map(({ heldOut }) => heldOut)).length);
  const [byAnyRow, byMean]: Float64Array[][] = [[], []];
  for (const { training, heldOut } of folds) {
    const targets = training.map(({ rows: [row], probabilities }) => ({ row, probabilities }));
    const units = training.map(({ rows }) => rows);
    const fit = await anyRow(units, positive).fit(trainingSet, targets, trainer, options, job);
    const attend = await fitAttention(training, classCount, trainer, job);
    for (const bag of heldOut) {
      byAnyRow.push(fit.probabilities(bag.rows).reduce((best, row) => (row[positive] > best[positive] ? row : best)));
      const { rows, weights } = attend(bag.rows);
      byMean.push(meanOf(rows, weights));
    }
  }
  const labels = folds.flatMap(({ heldOut }) => heldOut.map(({ probabilities }) => probabilities));
  return { "any-row": brierScore(byAnyRow, labels), "weighted-mean": brierScore(byMean, labels) };
}
