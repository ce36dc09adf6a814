// Finds the spans of a text with a trained tagger.
import { bestSegmentation } from "../../analysis/lists/segmentation.ts";
import { compareSpans, listOfSpans } from "../../analysis/lists/spans.ts";
import { mapInSteps } from "../../core/job.ts";
import type { Classifier, Prediction } from "../saved.ts";
import { textIn } from "./examples.ts";
import { Featuriser } from "./features.ts";
import { Lattice, ROLES } from "./lattice.ts";
import { shareAmongRepeats } from "./repeats.ts";
import type { LearnedTagger } from "./stored.ts";
import { tokenise } from "./tokens.ts";

/** A span raises the expected F1 if its probability is above half of that F1, which is seldom over 70%. */
const THRESHOLD = 0.35;
const LEAST_CANDIDATE = 0.05;

export function classifierOfTagger({ features, weights, lowerCase }: LearnedTagger, classCount: number): Classifier {
  const width = classCount * ROLES;
  if (weights.length !== features.length * width) throw new Error("The tagger doesn't fit the classes.");
  const ids = new Map(features.map((name, id) => [name, id]));
  const plainWords = new Set(lowerCase);
  const isKnown = (word: string): boolean => plainWords.has(word) || ids.has(`word:${word}`);
  const featuriser = new Featuriser((name) => ids.get(name), plainWords);
  const table = Float64Array.from(weights);

  const tag = (text: string): Prediction => {
    const tokens = tokenise(text);
    if (tokens.length === 0)
      return { label: null, probabilities: new Float64Array(0), candidates: [], hasEvidence: false };
    const own = featuriser.of(tokens);
    const scores = new Float64Array(tokens.length * width);
    for (let token = 0; token < tokens.length; token++)
      for (let place = own.starts[token]; place < own.starts[token + 1]; place++)
        for (let at = 0; at < width; at++) scores[token * width + at] += table[own.ids[place] * width + at];
    shareAmongRepeats(scores, tokens, classCount, isKnown);
    const likely = new Lattice(scores, classCount).spans(LEAST_CANDIDATE).sort(compareSpans);
    const candidates = likely.map(({ start, end, code }) => ({
      start: tokens[start].start,
      end: tokens[end - 1].end,
      code,
    }));
    const probabilities = Float64Array.from(likely, ({ probability }) => probability);
    const gains = probabilities.map((probability) => probability - THRESHOLD);
    return {
      label: null,
      list: listOfSpans(bestSegmentation(candidates, gains)),
      candidates,
      probabilities,
      hasEvidence: true,
    };
  };
  return (inputs, job) => mapInSteps(inputs, job, "Finding spans", (input) => tag(textIn(input)));
}
