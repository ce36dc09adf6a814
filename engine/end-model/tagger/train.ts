// Fits the tagger's weights by AdaGrad (Duchi, Hazan and Singer, 2011), and averages those of the later epochs.
//
// A model that can remember every word would learn that the names which LFs miss are no names. So a word's own features
// are hidden with the probability α / (α + how often it occurs), and rare words are learned from spelling and context.
import seedrandom from "seedrandom";
import { clamp, mean } from "../../analysis/math/arithmetic.ts";
import { shuffle } from "../../analysis/math/shuffle.ts";
import { checkpoint, type Job, mapInSteps } from "../../core/job.ts";
import { type Example, isGold, type Passage, passagesOf } from "./examples.ts";
import { Featuriser, type TokenFeatures } from "./features.ts";
import { Lattice, ROLES } from "./lattice.ts";
import { type LearnedTagger, learnedOf } from "./stored.ts";
import { certainMarginals, estimateRecall, PRIOR_RECALL, weakMarginals } from "./supervision.ts";

const LEARNING_RATE = 0.15;
/** The α above. */
const WORD_DROPOUT = 2;
/** How often any other feature is hidden. It is the only regulariser. */
const DROPOUT = 0.4;
/** A small corpus gets more epochs, until this many tokens have been seen. */
const EPOCHS = { least: 6, most: 60, tokens: 100_000 };
const GOLD_REPEATS = 3;
const MOST = { features: 600_000, weights: 12e6 };
/** A smaller gradient is skipped. Most tokens are plainly outside, so this saves most of the time. */
const LEAST_GRADIENT = 0.003;
const STEPS_PER_CHECKPOINT = 500;

interface Step extends Passage {
  features: TokenFeatures;
  isGold: boolean;
}

export async function trainTagger(
  examples: Example[],
  classCount: number,
  seed: number,
  job: Job,
): Promise<LearnedTagger> {
  const recall = estimateRecall(examples, classCount);
  const useful = recall.some((share) => share > 0) ? examples : examples.filter(isGold);
  const lowerCase = lowerCaseWords(examples);
  const vocabulary = new Vocabulary(Math.min(MOST.features, MOST.weights / widthOf(classCount)));
  const featuriser = new Featuriser((name) => vocabulary.idOf(name), lowerCase);
  const features = await mapInSteps(useful, job, "Reading the words", ({ tokens }) => featuriser.of(tokens));
  const steps = useful.flatMap((example, at) =>
    passagesOf(example).flatMap((passage) =>
      new Array<Step>(isGold(example) ? GOLD_REPEATS : 1).fill({
        ...passage,
        features: features[at],
        isGold: isGold(example),
      }),
    ),
  );
  const tokens = useful.reduce((total, example) => total + example.tokens.length, 0);
  const epochs = clamp(Math.round(EPOCHS.tokens / tokens), EPOCHS.least, EPOCHS.most);

  const random = seedrandom.alea(`tagger ${seed}`);
  const optimiser = new Optimiser(classCount, vocabulary.dropouts(features), random);
  const firstShare = mean(recall) / PRIOR_RECALL.share;
  for (let epoch = 0; epoch < epochs; epoch++) {
    shuffle(steps, random);
    for (const [at, step] of steps.entries()) {
      if (at % STEPS_PER_CHECKPOINT === 0)
        await checkpoint(job, "Training the tagger", (epoch + at / steps.length) / epochs);
      // An untrained model can't tell what the labels miss. So the first epoch takes them as they are, or few of them if they miss most.
      if (step.isGold || (epoch === 0 && random() < firstShare))
        optimiser.step(step, () => certainMarginals(step.spans, step.to - step.from, classCount));
      else if (epoch > 0) optimiser.step(step, (scores) => weakMarginals(scores, step.spans, recall));
    }
    if (2 * (epoch + 1) > epochs) optimiser.addToAverage();
  }
  return learnedOf(vocabulary.names(), optimiser.average(), classCount, lowerCase);
}

function lowerCaseWords(examples: Example[]): Set<string> {
  const words = new Set<string>();
  for (const { tokens } of examples) for (const { text } of tokens) if (/^\p{Ll}+$/u.test(text)) words.add(text);
  return words;
}

/** A feature has weights for each class, and one more set that all classes share. */
const widthOf = (classCount: number): number => (classCount + 1) * ROLES;

/** How often a feature is hidden. Those that stand for one word are hidden together. */
interface Dropouts {
  chances: Float32Array;
  isOfWord: Uint8Array;
}

class Vocabulary {
  private readonly ids = new Map<string, number>();
  /** The featuriser asks once for each spelling of a word, so for a run of letters this counts the words that have it. */
  private readonly asked: number[] = [];

  constructor(private readonly most: number) {}

  idOf(name: string): number | undefined {
    let id = this.ids.get(name);
    if (id === undefined) {
      if (this.ids.size >= this.most) return undefined;
      id = this.asked.push(0) - 1;
      this.ids.set(name, id);
    }
    this.asked[id]++;
    return id;
  }

  names(): string[] {
    return [...this.ids.keys()];
  }

  dropouts(features: TokenFeatures[]): Dropouts {
    const counts = new Uint32Array(this.ids.size);
    for (const { ids } of features) for (const id of ids) counts[id]++;
    const names = this.names();
    const isOfWord = Uint8Array.from(names, (name, id) =>
      Number(
        name.startsWith("word:") || name.startsWith("pair") || (name.startsWith("letters:") && this.asked[id] < 2),
      ),
    );
    const chances = Float32Array.from(names, (name, id) =>
      isOfWord[id] ? WORD_DROPOUT / (WORD_DROPOUT + counts[id]) : name === "bias:" ? 0 : DROPOUT,
    );
    return { chances, isOfWord };
  }
}

class Optimiser {
  private readonly width: number;
  private readonly weights: Float32Array;
  private readonly squares: Float32Array;
  private readonly total: Float32Array;
  private averaged = 0;

  constructor(
    private readonly classCount: number,
    private readonly dropouts: Dropouts,
    private readonly random: () => number,
  ) {
    this.width = widthOf(classCount);
    this.weights = new Float32Array(dropouts.chances.length * this.width);
    this.squares = new Float32Array(this.weights.length).fill(1);
    this.total = new Float32Array(this.weights.length);
  }

  step(step: Step, targetOf: (scores: Float64Array) => Float64Array): void {
    const { weights, squares, width, classCount } = this;
    const own = classCount * ROLES;
    const shown = this.shownFeatures(step);
    const scores = new Float64Array(shown.length * own);
    const row = new Float64Array(width);
    for (const [token, places] of shown.entries()) {
      row.fill(0);
      for (const place of places) for (let at = 0; at < width; at++) row[at] += weights[place + at];
      for (let at = 0; at < own; at++) scores[token * own + at] = row[at] + row[own + (at % ROLES)];
    }
    const [marginals, target] = [new Lattice(scores, classCount).marginals(), targetOf(scores)];
    for (const [token, places] of shown.entries()) {
      row.fill(0);
      for (let at = 0; at < own; at++) {
        row[at] = marginals[token * own + at] - target[token * own + at];
        row[own + (at % ROLES)] += row[at];
      }
      for (let at = 0; at < width; at++) {
        const slope = row[at];
        if (Math.abs(slope) < LEAST_GRADIENT) continue;
        for (const place of places) {
          squares[place + at] += slope * slope;
          weights[place + at] -= (LEARNING_RATE * slope) / Math.sqrt(squares[place + at]);
        }
      }
    }
  }

  addToAverage(): void {
    for (let at = 0; at < this.total.length; at++) this.total[at] += this.weights[at];
    this.averaged++;
  }

  /** Each class's weights with the shared ones added, and scaled by how often the feature was shown. */
  average(): Float32Array {
    const { total, width, classCount, dropouts } = this;
    const own = classCount * ROLES;
    const average = new Float32Array(dropouts.chances.length * own);
    for (const [id, chance] of dropouts.chances.entries())
      for (let at = 0; at < own; at++)
        average[id * own + at] =
          ((total[id * width + at] + total[id * width + own + (at % ROLES)]) *
            (dropouts.isOfWord[id] ? 1 : 1 - chance)) /
          this.averaged;
    return average;
  }

  /** For each token, where the weights start of its features that aren't hidden this time. */
  private shownFeatures({ features: { starts, ids }, from, to }: Step): number[][] {
    const { chances, isOfWord } = this.dropouts;
    const shown: number[][] = [];
    for (let token = from; token < to; token++) {
      const [places, ofWord]: [number[], number] = [[], this.random()];
      for (let at = starts[token]; at < starts[token + 1]; at++)
        if ((isOfWord[ids[at]] ? ofWord : this.random()) >= chances[ids[at]]) places.push(ids[at] * this.width);
      shown.push(places);
    }
    return shown;
  }
}
