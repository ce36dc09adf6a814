// The multiple-instance network of Angelidis and Lapata (2018). A bag's probabilities are a weighted mean of its rows',
//
//   P(c | bag) = Σ rows weight(row) · P(c | row)        weights = softmax over the bag of SCALE · attention(row)
//
// The learner gives each row one more logit than there are classes. Its excess over the mean of the others is the
// row's attention, so that the attention can be read from a fit's probabilities too.
import { softmax, writeLogSoftmax } from "../../analysis/math/probability.ts";
import type { Job } from "../../core/job.ts";
import type { Trainer } from "../learner.ts";
import type { Loss } from "../loss.ts";
import type { LabelledBag } from "./labelled-bags.ts";

/**
 * This makes the penalty on attention about ten times that on the classes. With an equal penalty, a fit explains each
 * bag by one row that it has learned by heart.
 */
const SCALE = 0.3;

interface AttendedBag {
  /** Each row's probabilities. */
  rows: Float64Array[];
  /** Each row's share of the bag. */
  weights: Float64Array;
}

/** Fits the network, and gives a function that applies it to the rows of a bag. */
export async function fitAttention(
  bags: LabelledBag[],
  classCount: number,
  trainer: Trainer,
  job: Job,
): Promise<(bag: number[]) => AttendedBag> {
  const fit = await trainer.fit(attentionLoss(bags, classCount), {}, job);
  return (bag) => {
    const logits = fit.probabilities(bag).map((row) => row.map((share) => Math.log(Math.max(share, Number.MIN_VALUE))));
    return {
      weights: softmax(Float64Array.from(logits, (row) => attentionAt(row, 0, classCount))),
      rows: logits.map((row) => softmax(row.slice(0, classCount))),
    };
  };
}

function attentionAt(logits: Float64Array, from: number, classCount: number): number {
  let total = 0;
  for (let index = 0; index < classCount; index++) total += logits[from + index];
  return SCALE * (logits[from + classCount] - total / classCount);
}

/** The cross-entropy between each bag's label and the weighted mean of its rows. */
export function attentionLoss(bags: LabelledBag[], classCount: number): Loss {
  const outputs = classCount + 1;
  const byFirstRow = new Map(bags.map(({ rows, probabilities }) => [rows[0], probabilities]));
  return {
    units: bags.map(({ rows }) => rows),
    outputs,
    evaluate(units, logits, gradient) {
      let [loss, start] = [0, 0];
      for (const rows of units) {
        const end = start + rows.length * outputs;
        const target = byFirstRow.get(rows[0]) as ArrayLike<number>;
        loss += lossOfBag(target, logits.subarray(start, end), gradient.subarray(start, end));
        start = end;
      }
      for (let at = 0; at < start; at++) gradient[at] /= units.length;
      return loss / units.length;
    },
  };
}

/** It works in log space, since a row's probability may underflow. */
function lossOfBag(target: ArrayLike<number>, logits: Float64Array, gradient: Float64Array): number {
  const classCount = target.length;
  const outputs = classCount + 1;
  const size = logits.length / outputs;
  const [logWeights, logJoint, logShares, credit] = [0, 1, 2, 3].map(() => new Float64Array(size));
  const logRows = new Float64Array(size * classCount);
  for (let row = 0; row < size; row++) {
    logWeights[row] = attentionAt(logits, row * outputs, classCount);
    writeLogSoftmax(logits, row * outputs, logRows.subarray(row * classCount, (row + 1) * classCount));
  }
  writeLogSoftmax(logWeights, 0, logWeights);

  // A row's credit is its share of the probability that the bag gives to its label.
  gradient.fill(0);
  let loss = 0;
  for (let label = 0; label < classCount; label++) {
    if (target[label] === 0) continue;
    for (let row = 0; row < size; row++) logJoint[row] = logWeights[row] + logRows[row * classCount + label];
    writeLogSoftmax(logJoint, 0, logShares);
    loss -= target[label] * (logJoint[0] - logShares[0]);
    for (let row = 0; row < size; row++) {
      const share = target[label] * Math.exp(logShares[row]);
      credit[row] += share;
      gradient[row * outputs + label] -= share;
    }
  }
  for (let row = 0; row < size; row++) {
    const ofAttention = SCALE * (Math.exp(logWeights[row]) - credit[row]);
    gradient[row * outputs + classCount] = ofAttention;
    for (let index = 0; index < classCount; index++)
      gradient[row * outputs + index] +=
        credit[row] * Math.exp(logRows[row * classCount + index]) - ofAttention / classCount;
  }
  return loss;
}
