// Calibrates a learner's probabilities p by temperature scaling with an offset for each class:
//
//   adjusted = softmax(power · ln p + offsets)
import * as z from "zod";
import { minimise } from "../analysis/math/lbfgs.ts";
import { softmax } from "../analysis/math/probability.ts";

export const adjustmentSchema = z.object({ power: z.number(), offsets: z.array(z.number()) });
export type Adjustment = z.infer<typeof adjustmentSchema>;

const LEAST_PROBABILITY = 1e-12;
/** The precision of a normal prior that holds the offsets and ln power near 0. */
const PRECISION = 1;
const MOST_STEPS = 30;
/** At a high power (a low temperature), softmax is close to argmax. The lower of these two converges sooner. */
const HIGH_POWERS = [3, 12];

export function adjust(probabilities: Float64Array, adjustment: Adjustment): Float64Array {
  const logs = logsOf(probabilities);
  return writeAdjusted(logs, adjustment, logs);
}

function logsOf(probabilities: Float64Array): Float64Array {
  const logs = new Float64Array(probabilities.length);
  for (let index = 0; index < logs.length; index++)
    logs[index] = Math.log(Math.max(probabilities[index], LEAST_PROBABILITY));
  return logs;
}

function writeAdjusted(logs: Float64Array, { power, offsets }: Adjustment, output: Float64Array): Float64Array {
  for (let index = 0; index < logs.length; index++) output[index] = power * logs[index] + offsets[index];
  return softmax(output);
}

/**
 * The adjustment under which the targets are likeliest. `predicted` must come from models that were not trained on
 * them. Without offsets, the adjustment changes no row's most probable class.
 */
export function calibrate(
  predicted: Float64Array[],
  targets: ArrayLike<number>[],
  { hasOffsets }: { hasOffsets: boolean },
): Adjustment {
  const classCount = predicted[0].length;
  const [logs, adjusted] = [predicted.map(logsOf), new Float64Array(classCount)];
  const at = (point: Float64Array): Adjustment => ({
    power: Math.exp(point[classCount]),
    offsets: [...point.subarray(0, classCount)],
  });
  const best = minimise(
    (point, gradient) => {
      const adjustment = at(point);
      let loss = 0;
      for (const [index, value] of point.entries()) {
        loss += (PRECISION * value ** 2) / 2;
        gradient[index] = PRECISION * value;
      }
      for (let row = 0; row < logs.length; row++) {
        writeAdjusted(logs[row], adjustment, adjusted);
        for (let index = 0; index < classCount; index++) {
          const error = adjusted[index] - targets[row][index];
          loss -= targets[row][index] * Math.log(Math.max(adjusted[index], Number.MIN_VALUE));
          if (hasOffsets) gradient[index] += error;
          gradient[classCount] += error * adjustment.power * logs[row][index];
        }
      }
      for (const index of gradient.keys()) gradient[index] /= predicted.length;
      return loss / predicted.length;
    },
    classCount + 1,
    MOST_STEPS,
  );
  return at(best);
}

/** Finds offsets under which the classes get about these shares of the rows, by iterative scaling. */
export function matchShares(predicted: Float64Array[], shares: number[], power = 1): Adjustment {
  // These offsets are for a power of 1, and are scaled at the end.
  let offsets = shares.map(() => 0);
  const [logs, adjusted] = [predicted.map(logsOf), new Float64Array(shares.length)];
  for (const highPower of HIGH_POWERS)
    for (let step = 0; step < MOST_STEPS; step++) {
      const found = new Float64Array(shares.length);
      const sharper = { power: highPower, offsets: offsets.map((offset) => highPower * offset) };
      for (const ofRow of logs) {
        writeAdjusted(ofRow, sharper, adjusted);
        for (let index = 0; index < found.length; index++) found[index] += adjusted[index];
      }
      offsets = offsets.map(
        (offset, index) => offset + Math.log((1 + shares[index] * predicted.length) / (1 + found[index])) / highPower,
      );
    }
  return { power, offsets: offsets.map((offset) => offset * power) };
}
