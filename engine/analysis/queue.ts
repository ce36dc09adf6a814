// Active learning as the greedy maximum of a submodular function. Each label is evidence on some open questions, such
// as "what is this row?" or "how good is this LF?". With evidence n, a question leaves
//
//   weight / (1 + n)
//
// in doubt, as the variance of a mean of n samples does. The next label is the one that removes the most doubt.

export interface Question {
  /** The doubt without any evidence, as a share of the corpus. */
  weight: number;
  evidence: number;
}

/** What a label adds to the evidence on one question. */
export interface Answer<Asked extends Question = Question> {
  question: Asked;
  strength: number;
}

export interface Candidate {
  answers: Answer[];
  /** A factor from 0 to 1 on its gain. It may fall between choices, but never rise. */
  novelty: number;
  /** How many more times it can be chosen. */
  supply: number;
}

export function gainOf({ question: { weight, evidence }, strength }: Answer): number {
  return weight / (1 + evidence) - weight / (1 + evidence + strength);
}

export function record(answers: Answer[]): void {
  for (const { question, strength } of answers) question.evidence += strength;
}

/** Yields the candidates, the best first, and records each one's answers before it chooses the next. */
export function* mostInformative<Chosen extends Candidate>(candidates: Chosen[]): Generator<Chosen> {
  // Gains only fall, so a candidate's last gain is a bound that spares most of the sums (Minoux, 1978).
  const bounds = new Float64Array(candidates.length).fill(Number.POSITIVE_INFINITY);
  for (;;) {
    let [best, highest] = [-1, -1];
    for (let index = 0; index < candidates.length; index++) {
      if (bounds[index] <= highest || candidates[index].supply === 0) continue;
      const { answers, novelty } = candidates[index];
      bounds[index] = novelty * answers.reduce((total, answer) => total + gainOf(answer), 0);
      if (bounds[index] > highest) [best, highest] = [index, bounds[index]];
    }
    if (best < 0) return;
    yield candidates[best];
    candidates[best].supply--;
    record(candidates[best].answers);
  }
}

/** The gap between the probabilities of the two likeliest classes. */
export function marginOf(probabilities: ArrayLike<number>): number {
  let [first, second] = [0, 0];
  for (let index = 0; index < probabilities.length; index++) {
    second = Math.max(second, Math.min(first, probabilities[index]));
    first = Math.max(first, probabilities[index]);
  }
  return first - second;
}
