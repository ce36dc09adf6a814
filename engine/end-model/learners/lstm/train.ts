import { shuffle } from "../../../analysis/math/shuffle.ts";
import { checkpoint, type Job } from "../../../core/job.ts";
import { MARKS } from "../../features/pair-input.ts";
import type { Loss } from "../../loss.ts";
import { Adam } from "./adam.ts";
import { evaluate, FEATURES, type Network, vectorFor } from "./network.ts";

const UNITS_IN_A_BATCH = 16;
const PASSES = 5;
/** A small training set gets more passes, to reach this many batches. */
const FEWEST_BATCHES = 150;
/** A fit ends after this much work, in words read, however large the corpus. */
const MOST_WORK = 1_500_000;
/** The linear layer costs as much for this many classes as the LSTM does for one word. */
const CLASSES_PER_WORD = 100;
const LARGEST_VOCABULARY = 40_000;
const RATE = 0.01;
/** The share of words that are hidden, so that the network learns more than the words that the LFs look for. */
const WORD_DROPOUT = 0.25;
const HIDDEN = "";

interface LstmTraining {
  sentenceOf(row: number): string[];
  loss: Loss;
  l2: number;
  random(): number;
}

/** Trains the network in place by Adam, with a learning rate that falls linearly to zero. */
export async function train(network: Network, { sentenceOf, loss, l2, random }: LstmTraining, job: Job): Promise<void> {
  if (loss.units.length === 0) return;
  const batchCount = Math.max(FEWEST_BATCHES, PASSES * Math.ceil(loss.units.length / UNITS_IN_A_BATCH));
  const rowWork = 1 + network.head.length / (FEATURES + 1) / CLASSES_PER_WORD;
  // The penalty is scaled up, since other learners' features have length 1 and these up to √FEATURES.
  const penalty = (l2 * FEATURES) / loss.units.length;
  const adam = new Adam();
  const read = (word: string): string => {
    if (random() < WORD_DROPOUT && word !== MARKS.a && word !== MARKS.b) return HIDDEN;
    if (network.words.size < LARGEST_VOCABULARY) vectorFor(network, word);
    return word;
  };
  let [batches, work] = [0, 0];
  for (const units of endlessBatches(loss.units, random)) {
    const done = Math.max(batches++ / batchCount, work / MOST_WORK);
    if (done >= 1) return;
    await checkpoint(job, "Fitting the end model", done);
    const sentences = units.flat().map((row) => sentenceOf(row).map(read));
    for (const { length } of sentences) work += length + rowWork;
    const { gradient } = evaluate(network, { units, sentences }, loss, penalty);
    const rate = RATE * (1 - done);
    adam.step(network.head, gradient.head, rate);
    for (const [direction, cell] of network.cells.entries()) adam.step(cell, gradient.cells[direction], rate);
    for (const [word, ofWord] of gradient.words) adam.step(vectorFor(network, word), ofWord, rate);
  }
}

/** Yields batches for ever, and shuffles the units before each pass. */
function* endlessBatches(units: number[][], random: () => number): Generator<number[][]> {
  const order = [...units];
  for (;;) {
    shuffle(order, random);
    // Batches have even sizes, since a last batch of one row would count as much as a full one.
    const count = Math.ceil(order.length / UNITS_IN_A_BATCH);
    const edge = (batch: number): number => Math.round((batch * order.length) / count);
    for (let batch = 0; batch < count; batch++) yield order.slice(edge(batch), edge(batch + 1));
  }
}
