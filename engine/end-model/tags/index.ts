// Trains the end model of a multi-label project, and loads it again.

import { tagsAbove } from "../../analysis/lists/tag-thresholds.ts";
import { sigmoid } from "../../analysis/math/arithmetic.ts";
import { InputError } from "../../core/problem.ts";
import { counted, formatCount, percent, quoted } from "../../core/wording.ts";
import type { EndModelKind } from "../fit.ts";
import type { LearnerContext } from "../learner.ts";
import type { Classifier, SavedModel } from "../saved.ts";
import type { EndModelSettings } from "../settings.ts";
import type { TrainingSet, Trial } from "../training-set.ts";
import { type FittedHeads, fitTagHeads } from "./fit.ts";
import { type TrainingRow, trainingRows } from "./training-rows.ts";
import { tagLearners } from "./views.ts";

const STRONGEST = 10;

export const tags: EndModelKind = {
  async fit(trainingSet, job, encoder) {
    const { classCount, settings, prior } = trainingSet;
    const model = supportedModel(settings);
    const context = { classCount, settings, encoder };
    const { inputs, rows } = trainingRows(trainingSet);
    const views = await tagLearners[model].prepare(inputs, context, job);
    const save = ({ weights, thresholds }: FittedHeads): SavedModel => ({
      model,
      learned: views.save(weights),
      prior,
      thresholds,
    });
    const heads = await fitTagHeads(views, rows, trainingSet, job);
    const saved = save(heads);
    return {
      saved,
      tried: describe(trainingSet, inputs.length, rows, heads),
      strongest: views.strongest(heads.weights, STRONGEST),
      fromShare: async (share, fitting) =>
        load(share >= 1 ? saved : save(await fitTagHeads(views, shareOf(rows, share), trainingSet, fitting)), context),
    };
  },
  load,
};

function load({ model, learned, prior, thresholds }: SavedModel, context: LearnerContext): Classifier {
  if (model !== "logistic" && model !== "embedding") throw new Error("The model is of no kind that gives tags.");
  if (thresholds?.length !== context.classCount || prior.length !== context.classCount)
    throw new Error("The model doesn't fit the tags.");
  const score = tagLearners[model].load(learned, context);
  return async (inputs, job) =>
    (await score(inputs, job)).map((logits) => {
      if (!logits) return { label: null, probabilities: Float64Array.from(prior), hasEvidence: false };
      const probabilities = logits.map(sigmoid);
      return { label: null, list: tagsAbove(probabilities, thresholds), probabilities, hasEvidence: true };
    });
}

function supportedModel({ model, loss, unlabelled }: EndModelSettings): keyof typeof tagLearners {
  const refuse = (what: string, remedy: string): never => {
    throw new InputError(`${what} can't learn several labels for a row. ${remedy}.`);
  };
  if (loss !== "noise-aware") refuse(`The loss ${quoted(loss)}`, 'Take "endModel.loss" out of lflens.json');
  if (unlabelled !== "auto" && unlabelled !== "none")
    refuse(`The strategy ${quoted(unlabelled)}`, 'Take "endModel.unlabelled" out of lflens.json');
  if (model === "auto") return "logistic";
  if (model === "logistic" || model === "embedding") return model;
  return refuse(`The model ${quoted(model)}`, 'Use "logistic" or "embedding"');
}

/** The first rows with a label, and the same share of those without. */
function shareOf(rows: TrainingRow[], share: number): TrainingRow[] {
  return [true, false]
    .map((is) => rows.filter(({ source }) => (source === "silence") === is))
    .flatMap((some) => some.slice(0, Math.ceil(share * some.length)))
    .sort((a, b) => a.row - b.row);
}

function describe(whole: TrainingSet, sampled: number, rows: TrainingRow[], heads: FittedHeads): Trial[] {
  const all = whole.drawnFrom?.rows ?? whole.inputs.length;
  const silent = rows.filter(({ source }) => source === "silence").length;
  const range = new Set([Math.min, Math.max].map((end) => percent(end(...heads.thresholds), 0)));
  return [
    sampled < all &&
      `To limit time and memory, the model was trained on ${formatCount(sampled)} of the ${counted(all, "row")}.`,
    silent > 0 &&
      `Beside the ${counted(rows.length - silent, "labelled row")}, it learned from ${counted(silent, "row")} without a vote that each tag is unlikely there.`,
    heads.heldOut > 0 &&
      `Its probabilities were calibrated by cross-validation, which held out ${heads.heldOut < rows.length ? formatCount(heads.heldOut) : "each"} of its ${counted(rows.length, "row")} in turn.`,
    `To aim at the best F1, each tag has a threshold of its own, at a probability of ${[...range].join(" to ")}.`,
  ].flatMap((finding) => (finding ? { finding, isKept: true } : []));
}
