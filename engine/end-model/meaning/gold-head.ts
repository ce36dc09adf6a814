// Corrects the prototypes by labelled texts. It is logistic regression whose weights are penalised for their distance
// from the prototypes' weights, so one label changes little but its own neighbourhood, and many overrule the names.
//
// It is fitted by dual coordinate ascent (Shalev-Shwartz and Zhang, 2013), which needs only a few passes. That matters
// because it runs again after every label.

import { clamp } from "../../analysis/math/arithmetic.ts";
import { softmax } from "../../analysis/math/probability.ts";
import { addTo, centred } from "../../analysis/meaning/dense.ts";
import type { Job } from "../../core/job.ts";
import { type Encoded, inSteps, logitsOf, type Prototypes } from "./prototypes.ts";

export interface LabelledText extends Encoded {
  probabilities: ArrayLike<number>;
  /** A gold label has 1. */
  weight: number;
}

/** A correction has an intercept for each class, so that labels can show that a class is common. */
interface Corrected extends Prototypes {
  intercepts: Float64Array;
}

const L2 = 0.07;
/** The value of the constant feature behind the intercepts, where a row's vector has length 1. */
const INTERCEPT_FEATURE = 0.3;
const PASSES = { fewest: 2, most: 6, products: 3e8 };
const BISECTIONS = 8;
const NEGLIGIBLE = 1e-4;

/** The result depends on the order of the texts, so give them in a canonical one. */
export async function correct(start: Prototypes, texts: LabelledText[], job: Job): Promise<Corrected> {
  const { centre } = start;
  const weights = start.weights.map((each) => each.slice());
  const model = { centre, weights, intercepts: new Float64Array(weights.length) };
  // At the optimum, a text's dual variables are the model's probabilities for it. They start at its label.
  const duals = texts.map(({ probabilities }) => Float64Array.from(probabilities));
  const products = weights.length * centre.length;
  const passes = clamp(Math.floor(PASSES.products / (products * texts.length)), PASSES.fewest, PASSES.most);
  for (let pass = 0; pass < passes; pass++)
    await inSteps(texts, 2 * products, job, (text, at) => {
      const logits = correctedLogits(model, text);
      const change = softmax(logits.slice()).map((share, index) => share - duals[at][index]);
      const step = bestStep(logits, duals[at], change, text.weight);
      const direction = centred(text.vector, centre);
      for (let index = 0; index < change.length; index++) {
        const moved = step * change[index];
        if (Math.abs(moved) < NEGLIGIBLE) continue;
        duals[at][index] += moved;
        addTo(weights[index], direction, (-text.weight * moved) / L2);
        model.intercepts[index] -= (INTERCEPT_FEATURE ** 2 * text.weight * moved) / L2;
      }
    });
  return model;
}

export function correctedLogits(model: Corrected, text: Encoded): Float64Array {
  const logits = logitsOf(model, text);
  for (let index = 0; index < logits.length; index++) logits[index] += model.intercepts[index];
  return logits;
}

/** The share of `change` at which the dual objective is highest. Its slope falls as the step grows. */
function bestStep(logits: Float64Array, duals: Float64Array, change: Float64Array, weight: number): number {
  const curvature = (weight * (1 + INTERCEPT_FEATURE ** 2)) / L2;
  let [low, high] = [0, 1];
  for (let round = 0; round < BISECTIONS; round++) {
    const step = (low + high) / 2;
    let slope = 0;
    for (let index = 0; index < change.length; index++) {
      const moved = step * change[index];
      if (moved !== 0) slope += change[index] * (logits[index] - curvature * moved - Math.log(duals[index] + moved));
    }
    if (slope > 0) low = step;
    else high = step;
  }
  return (low + high) / 2;
}
