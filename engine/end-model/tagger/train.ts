// Trains the tagger for a few epochs, and averages the weights of the later ones.
import seedrandom from "seedrandom";
import { clamp, mean, sum } from "../../analysis/math/arithmetic.ts";
import { shuffle } from "../../analysis/math/shuffle.ts";
import { checkpoint, type Job, mapInSteps } from "../../core/job.ts";
import { isGold } from "../training-set.ts";
import { type Example, passagesOf } from "./examples.ts";
import { Featuriser } from "./features.ts";
import { Optimiser, type Step, widthOf } from "./optimiser.ts";
import { type LearnedTagger, learnedOf } from "./stored.ts";
import { certainMarginals, estimateRecall, PRIOR_RECALL, weakMarginals } from "./supervision.ts";
import { Vocabulary } from "./vocabulary.ts";

/** A small corpus gets more epochs, until this many tokens have been seen. */
const EPOCHS = { least: 6, most: 15, tokens: 100_000 };
const GOLD_REPEATS = 3;
const MOST = { features: 600_000, weights: 12e6 };
const STEPS_PER_CHECKPOINT = 500;

export async function trainTagger(all: Example[], classCount: number, seed: number, job: Job): Promise<LearnedTagger> {
  const recall = estimateRecall(all, classCount);
  const examples = recall.some((share) => share > 0) ? all : all.filter(isGold);
  const lowerCase = lowerCaseWords(all);
  const vocabulary = new Vocabulary(Math.min(MOST.features, MOST.weights / widthOf(classCount)));
  const featuriser = new Featuriser((name) => vocabulary.idOf(name), lowerCase);
  const texts = examples.map(({ tokens }) => tokens);
  const features = await mapInSteps(texts, job, "Reading the words", (tokens) => featuriser.of(tokens));
  vocabulary.count(features);
  const steps = examples.flatMap((example, at) =>
    passagesOf(example).flatMap((passage): (Step & { isCertain: boolean })[] => {
      const step = { ...passage, features: features[at], isCertain: isGold(example) };
      return new Array(step.isCertain ? GOLD_REPEATS : 1).fill(step);
    }),
  );
  const epochs = clamp(Math.round(EPOCHS.tokens / sum(texts.map(({ length }) => length))), EPOCHS.least, EPOCHS.most);

  const random = seedrandom.alea(`tagger ${seed}`);
  const optimiser = new Optimiser(classCount, vocabulary.dropouts(), random);
  const firstShare = mean(recall) / PRIOR_RECALL.share;
  for (let epoch = 0; epoch < epochs; epoch++) {
    shuffle(steps, random);
    for (const [at, step] of steps.entries()) {
      if (at % STEPS_PER_CHECKPOINT === 0)
        await checkpoint(job, "Training the tagger", (epoch + at / steps.length) / epochs);
      // An untrained model can't tell what the labels miss. So the first epoch takes them as they are or, if they miss
      // nearly everything, takes few of them.
      if (step.isCertain || (epoch === 0 && random() < firstShare))
        optimiser.step(step, () => certainMarginals(step.spans, step.to - step.from, classCount));
      else if (epoch > 0) optimiser.step(step, (scores) => weakMarginals(scores, step.spans, recall));
    }
    if (2 * (epoch + 1) > epochs) optimiser.addToAverage();
  }
  const weights = optimiser.average();
  vocabulary.doubtRareWords(weights, classCount);
  return learnedOf(vocabulary.names(), weights, classCount, lowerCase);
}

function lowerCaseWords(examples: Example[]): Set<string> {
  const words = new Set<string>();
  for (const { tokens } of examples) for (const { text } of tokens) if (/^\p{Ll}+$/u.test(text)) words.add(text);
  return words;
}
