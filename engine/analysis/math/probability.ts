import { argmax } from "./arithmetic.ts";

/** Turns logits into probabilities, in place. */
export function softmax(logits: Float64Array): Float64Array {
  let top = Number.NEGATIVE_INFINITY;
  for (let index = 0; index < logits.length; index++) if (logits[index] > top) top = logits[index];
  let total = 0;
  for (let index = 0; index < logits.length; index++) {
    logits[index] = Math.exp(logits[index] - top);
    total += logits[index];
  }
  for (let index = 0; index < logits.length; index++) logits[index] /= total;
  return logits;
}

/** Writes ln softmax of the logits that start at `from`. Unlike a probability, its logarithm can't underflow to 0. */
export function writeLogSoftmax(logits: Float64Array, from: number, output: Float64Array): void {
  let top = Number.NEGATIVE_INFINITY;
  for (let index = 0; index < output.length; index++) top = Math.max(top, logits[from + index]);
  let total = 0;
  for (let index = 0; index < output.length; index++) total += Math.exp(logits[from + index] - top);
  const logTotal = top + Math.log(total);
  for (let index = 0; index < output.length; index++) output[index] = logits[from + index] - logTotal;
}

const TIE = 1e-9;

/** The most probable class, or null on a tie. */
export function mostProbable(probabilities: ArrayLike<number>): number | null {
  const best = argmax(probabilities);
  for (let index = 0; index < probabilities.length; index++)
    if (index !== best && probabilities[best] - probabilities[index] < TIE) return null;
  return best;
}

export function oneHot(classIndex: number, classCount: number): number[] {
  return Array.from({ length: classCount }, (_, index) => Number(index === classIndex));
}
