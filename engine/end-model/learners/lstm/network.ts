// The LSTM network: word vectors, an LSTM in each direction, max pooling over time, and a linear layer.
import type { Loss } from "../../loss.ts";
import { backThroughCell, type CellStep, initialCell, runCell, UNITS, WORD_WIDTH } from "./cell.ts";

export const FEATURES = 2 * UNITS;

/** The network's weights. A gradient has the same shape, with only the words of its batch. */
export interface Network {
  /** A word that isn't here reads as zeros, which is also how each vector starts. */
  words: Map<string, Float64Array>;
  /** The weights of the forward and of the backward LSTM. */
  cells: Float64Array[];
  /** For each class, a weight for each feature and then its intercept. */
  head: Float64Array;
}

interface ForwardPass {
  steps: CellStep[][];
  features: Float64Array;
  /** For each feature, the step at which it was highest. */
  peaks: Uint32Array;
}

const UNKNOWN = new Float64Array(WORD_WIDTH);
/** Bags make large batches. Rows beyond this many are run forward a second time, rather than held in memory. */
const MOST_HELD_PASSES = 64;

export function initialNetwork(classCount: number, random: () => number): Network {
  const head = Float64Array.from({ length: classCount * (FEATURES + 1) }, () => (random() - 0.5) / UNITS);
  return { words: new Map(), cells: [initialCell(random), initialCell(random)], head };
}

function zerosLike({ cells, head }: Network): Network {
  return {
    words: new Map(),
    cells: cells.map(({ length }) => new Float64Array(length)),
    head: new Float64Array(head.length),
  };
}

/** The word's vector, which is added as zeros if it is new. */
export function vectorFor({ words }: Network, word: string): Float64Array {
  const vector = words.get(word) ?? new Float64Array(WORD_WIDTH);
  words.set(word, vector);
  return vector;
}

export function logitsOf(network: Network, sentence: string[]): Float64Array {
  return applyHead(network.head, forward(network, sentence).features);
}

function forward({ words, cells }: Network, sentence: string[]): ForwardPass {
  const vectors = sentence.length > 0 ? sentence.map((word) => words.get(word) ?? UNKNOWN) : [UNKNOWN];
  const steps = [runCell(cells[0], vectors), runCell(cells[1], vectors.toReversed())];
  const features = new Float64Array(FEATURES).fill(-1);
  const peaks = new Uint32Array(FEATURES);
  for (const [direction, some] of steps.entries())
    for (const [time, { hidden }] of some.entries())
      for (let unit = 0, feature = direction * UNITS; unit < UNITS; unit++, feature++) {
        if (hidden[unit] <= features[feature]) continue;
        features[feature] = hidden[unit];
        peaks[feature] = time;
      }
  return { steps, features, peaks };
}

function applyHead(head: Float64Array, features: Float64Array): Float64Array {
  const logits = new Float64Array(head.length / (FEATURES + 1));
  for (let index = 0, at = 0; index < logits.length; index++) {
    for (let feature = 0; feature < FEATURES; feature++) logits[index] += features[feature] * head[at++];
    logits[index] += head[at++];
  }
  return logits;
}

function backward(
  network: Network,
  sentence: string[],
  pass: ForwardPass,
  errors: Float64Array,
  gradient: Network,
): void {
  const featureGradients = new Float64Array(FEATURES);
  for (let index = 0, at = 0; index < errors.length; index++) {
    for (let feature = 0; feature < FEATURES; feature++, at++) {
      featureGradients[feature] += errors[index] * network.head[at];
      gradient.head[at] += errors[index] * pass.features[feature];
    }
    gradient.head[at++] += errors[index];
  }
  for (const [direction, steps] of pass.steps.entries()) {
    const hiddenGradients = new Float64Array(steps.length * UNITS);
    for (let unit = 0, feature = direction * UNITS; unit < UNITS; unit++, feature++)
      hiddenGradients[pass.peaks[feature] * UNITS + unit] = featureGradients[feature];
    const wordGradients = backThroughCell(network.cells[direction], steps, hiddenGradients, gradient.cells[direction]);
    for (const [time, word] of (direction === 0 ? sentence : sentence.toReversed()).entries()) {
      if (!network.words.has(word)) continue;
      const ofWord = vectorFor(gradient, word);
      for (let index = 0; index < WORD_WIDTH; index++) ofWord[index] += wordGradients[time * WORD_WIDTH + index];
    }
  }
}

interface Batch {
  units: number[][];
  /** The words of each row of the units, in order. */
  sentences: string[][];
}

/** The batch's mean loss plus penalty/2 · ‖the head's weights‖², and the gradient of that. */
export function evaluate(
  network: Network,
  { units, sentences }: Batch,
  loss: Loss,
  penalty: number,
): { value: number; gradient: Network } {
  const { head } = network;
  const classCount = head.length / (FEATURES + 1);
  const [logits, errors] = [0, 1].map(() => new Float64Array(sentences.length * classCount));
  const held = sentences.map((sentence, row) => {
    const pass = forward(network, sentence);
    logits.set(applyHead(head, pass.features), row * classCount);
    return row < MOST_HELD_PASSES ? pass : undefined;
  });
  let value = loss.evaluate(units, logits, errors);
  const gradient = zerosLike(network);
  for (const [row, sentence] of sentences.entries()) {
    const own = errors.subarray(row * classCount, (row + 1) * classCount);
    if (own.some(Boolean)) backward(network, sentence, held[row] ?? forward(network, sentence), own, gradient);
  }
  for (let at = 0; at < head.length; at++) {
    if (at % (FEATURES + 1) === FEATURES) continue;
    value += (penalty / 2) * head[at] * head[at];
    gradient.head[at] += penalty * head[at];
  }
  return { value, gradient };
}
