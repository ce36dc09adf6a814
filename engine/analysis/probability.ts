/** Turns scores in log space into probabilities, in place. */
export function softmax(scores: Float64Array): Float64Array {
  let top = Number.NEGATIVE_INFINITY;
  for (const score of scores) if (score > top) top = score;
  let total = 0;
  for (let index = 0; index < scores.length; index++) {
    scores[index] = Math.exp(scores[index] - top);
    total += scores[index];
  }
  for (let index = 0; index < scores.length; index++) scores[index] /= total;
  return scores;
}

const TIE = 1e-9;

/** The most probable class, or null on a tie. */
export function mostProbable(probabilities: ArrayLike<number>): number | null {
  let best = 0;
  for (let index = 1; index < probabilities.length; index++)
    if (probabilities[index] > probabilities[best]) best = index;
  for (let index = 0; index < probabilities.length; index++)
    if (index !== best && probabilities[best] - probabilities[index] < TIE) return null;
  return best;
}

export function certainly(classIndex: number, classCount: number): number[] {
  return Array.from({ length: classCount }, (_, index) => Number(index === classIndex));
}
