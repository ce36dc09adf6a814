// The end model of a span project. lattice.ts has the model, supervision.ts its loss, and train.ts the optimiser.
import { sum } from "../../analysis/math/arithmetic.ts";
import type { Job } from "../../core/job.ts";
import { InputError } from "../../core/problem.ts";
import { counted } from "../../core/wording.ts";
import type { EndModelKind, TrainedModel } from "../fit.ts";
import type { FeatureWeight } from "../learner.ts";
import type { TrainingSet, Trial } from "../training-set.ts";
import { type Example, examplesOf } from "./examples.ts";
import { ROLES } from "./lattice.ts";
import { classifierOfTagger } from "./predict.ts";
import { type LearnedTagger, taggerSchema } from "./stored.ts";
import { trainTagger } from "./train.ts";

const STRONGEST = 10;
/** The kinds of feature that a report can put into words. */
const IN_WORDS: Record<string, string> = { word: "", "word-1": "after ", word1: "before " };

export const tagger: EndModelKind = {
  fit,
  load: ({ learned }, { classCount }) => classifierOfTagger(taggerSchema.parse(learned), classCount),
};

async function fit(trainingSet: TrainingSet, job: Job): Promise<TrainedModel> {
  const { classCount, settings } = trainingSet;
  const { examples, isCut } = examplesOf(trainingSet);
  if (examples.every(({ spans }) => spans.length === 0))
    throw new InputError(
      "There is nothing to train on: no row's label has a span. Add an LF that marks some, or mark some as gold.",
    );
  const learned = await trainTagger(examples, classCount, settings.seed, job);
  return {
    saved: { model: "tagger", learned, prior: [] },
    tried: isCut || trainingSet.drawnFrom ? [describeSample(examples)] : [],
    strongest: Array.from({ length: classCount }, (_, classIndex) => strongestOf(learned, classIndex, classCount)),
    async fromShare(share, fitting) {
      const own =
        share >= 1 ? learned : await trainTagger(evenShareOf(examples, share), classCount, settings.seed, fitting);
      return classifierOfTagger(own, classCount);
    },
  };
}

/** Gold comes first, so the first few examples would be no fair sample. */
function evenShareOf(examples: Example[], share: number): Example[] {
  return examples.filter((_, at) => Math.ceil((at + 1) * share) > Math.ceil(at * share));
}

function describeSample(examples: Example[]): Trial {
  const tokens = sum(examples.map((example) => example.tokens.length));
  const finding = `To limit time and memory, the tagger was trained on ${counted(tokens, "token")} of ${counted(examples.length, "row")}.`;
  return { finding, isKept: true };
}

/** The classes compete for a word, and "germany" raises them all. So a weight counts by its lead over the other classes'. */
function strongestOf({ features, weights }: LearnedTagger, classIndex: number, classCount: number): FeatureWeight[] {
  return features
    .flatMap((name, id) => {
      const [kind, word] = [name.slice(0, name.indexOf(":")), name.slice(name.indexOf(":") + 1)];
      if (!Object.hasOwn(IN_WORDS, kind) || word === "") return [];
      const weightFor = (each: number): number => {
        const from = (id * classCount + each) * ROLES;
        return sum(weights.slice(from, from + ROLES));
      };
      const own = weightFor(classIndex);
      // Being in no span is a rival too, with a weight of 0.
      let rival = 0;
      for (let other = 0; other < classCount && rival < own; other++)
        if (other !== classIndex) rival = Math.max(rival, weightFor(other));
      return { name: IN_WORDS[kind] + word, weight: own - rival };
    })
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, STRONGEST);
}
