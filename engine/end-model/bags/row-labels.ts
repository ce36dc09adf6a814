// Infers each row's class from its bag's label and from a prediction p that was made without that bag. A row either
// follows its bag's class, or is a stray that has nothing to do with it:
//
//   P(bag has y | row has c) = (1 − s) · [c = y] + s · prior(y)        s = strays · (1 − 1 / rows in the bag)
//
// The share of strays and a calibration of p are fitted to the bags' labels, and Bayes' rule gives the row's class. So a
// row keeps its bag's label unless predictions like its own have proved reliable.
import { logit, sigmoid, sum } from "../../analysis/math/arithmetic.ts";
import { minimiseInSteps, type Objective } from "../../analysis/math/lbfgs.ts";
import type { Job } from "../../core/job.ts";
import { type Adjustment, adjust } from "../adjustment.ts";
import type { WeightedTarget } from "../loss.ts";
import type { LabelledBag } from "./labelled-bags.ts";
import { meanOf } from "./pooling.ts";

export interface PredictedBag extends LabelledBag {
  /** Each row's probabilities, from a model that wasn't trained on this bag. */
  predicted: Float64Array[];
}

/**
 * Unsure predictions and many strays explain the bags' labels about equally well, so normal priors hold the parameters
 * near these values. A penalised fit is usually too unsure, hence a power above 1.
 */
const USUAL = { strays: 0.15, power: 1.5 };
/** The precision of the priors: of ln power, and of the offsets and the log-odds of the strays. */
const PRECISION = { power: 4, others: 1 };
const LEAST_PROBABILITY = 1e-12;
const STOPPING = { mostSteps: 40, tolerance: 1e-6, patience: 1 };

export async function inferRowLabels(bags: PredictedBag[], job: Job): Promise<WeightedTarget[]> {
  if (bags.length === 0) return [];
  const prior = priorOf(bags);
  const start = new Float64Array(prior.length + 2);
  const best = await minimiseInSteps(strayObjective(bags), start, STOPPING, job, "Labelling the rows of the bags");
  const { adjustment, strays } = parametersAt(best);
  return bags.flatMap(({ rows, probabilities, predicted }) =>
    rows.map((row, at) => ({
      row,
      probabilities: posterior(adjust(predicted[at], adjustment), probabilities, prior, strays * mayStray(rows)),
    })),
  );
}

/** The probabilities of a row's class, once its bag's label is known. */
export function posterior(
  row: Float64Array,
  bag: ArrayLike<number>,
  prior: ArrayLike<number>,
  strays: number,
): Float64Array {
  const follows = row.map((own, label) => {
    const asStray = strays * prior[label];
    return asStray === 0 ? bag[label] : (bag[label] * (1 - strays) * own) / ((1 - strays) * own + asStray);
  });
  const rest = Math.max(0, 1 - sum(follows));
  return follows.map((share, label) => share + rest * row[label]);
}

/** The negative log posterior of the parameters, for each row. */
export function strayObjective(bags: PredictedBag[]): Objective {
  const prior = priorOf(bags);
  const classCount = prior.length;
  const rowCount = sum(bags.map(({ rows }) => rows.length));
  return (point, gradient) => {
    const { adjustment, strays } = parametersAt(point);
    let loss = 0;
    for (const [index, value] of point.entries()) {
      const precision = index === classCount ? PRECISION.power : PRECISION.others;
      loss += (precision * value ** 2) / 2;
      gradient[index] = precision * value;
    }
    for (const { rows, probabilities: target, predicted } of bags) {
      const share = strays * mayStray(rows);
      for (const raw of predicted) {
        const row = adjust(raw, adjustment);
        const follows = new Float64Array(classCount);
        for (let label = 0; label < classCount; label++) {
          if (target[label] === 0) continue;
          const likelihood = Math.max((1 - share) * row[label] + share * prior[label], Number.MIN_VALUE);
          loss -= target[label] * Math.log(likelihood);
          follows[label] = (target[label] * (1 - share) * row[label]) / likelihood;
          gradient[classCount + 1] += (target[label] * share * (1 - strays) * (row[label] - prior[label])) / likelihood;
        }
        const followed = sum(follows);
        for (let index = 0; index < classCount; index++) {
          const error = followed * row[index] - follows[index];
          gradient[index] += error;
          gradient[classCount] += error * adjustment.power * Math.log(Math.max(raw[index], LEAST_PROBABILITY));
        }
      }
    }
    for (const index of gradient.keys()) gradient[index] /= rowCount;
    return loss / rowCount;
  };
}

/** A point has an offset for each class, then ln power and the strays' log-odds, each less its usual value. */
function parametersAt(point: Float64Array): { adjustment: Adjustment; strays: number } {
  const classCount = point.length - 2;
  return {
    adjustment: { offsets: [...point.subarray(0, classCount)], power: USUAL.power * Math.exp(point[classCount]) },
    strays: sigmoid(logit(USUAL.strays) + point[classCount + 1]),
  };
}

/** One row of a bag must have its class, so a row on its own is never a stray. */
function mayStray(rows: number[]): number {
  return 1 - 1 / rows.length;
}

/** The share of the rows that are in bags of each class. */
function priorOf(bags: LabelledBag[]): Float64Array {
  return meanOf(bags.flatMap(({ rows, probabilities }) => rows.map(() => probabilities)));
}
