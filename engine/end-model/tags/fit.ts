// The end model of a multi-label project:
//
//   P(tag | row) = sigmoid(the mean, over the row's views, of features · weights(tag) + intercept(tag))
//
// The heads learn the label model's probabilities. A penalised model is too timid on new rows, so it is calibrated on
// rows that were held out, and the thresholds are chosen there. docs/label-models/tags.md has the reasoning.
import { logit, mean, sigmoid, sum } from "../../analysis/math/arithmetic.ts";
import { TagThresholds } from "../../analysis/tag-thresholds.ts";
import type { Job } from "../../core/job.ts";
import { DEFAULT_L2 } from "../learner.ts";
import { writeLogits } from "../learners/linear/model.ts";
import { roundSignificant } from "../rounding.ts";
import type { TrainingSet } from "../training-set.ts";
import { applyCalibration, calibrate, type ScoredRow } from "./calibration.ts";
import { fitHeads } from "./heads.ts";
import type { TrainingRow } from "./training-rows.ts";
import type { Views } from "./views.ts";

const FOLDS = 4;
/** No further fold is fitted once this many rows have been held out. With fewer than `fewest`, none is. */
const HELD_OUT = { fewest: 40, enough: 1000 };

export interface FittedHeads {
  /** Each view's weights, with the calibration worked in. */
  weights: Float64Array[];
  thresholds: number[];
  heldOut: number;
}

export async function fitTagHeads(
  views: Views,
  rows: TrainingRow[],
  trainingSet: TrainingSet,
  job: Job,
): Promise<FittedHeads> {
  const { classCount, prior, hasPredictedLabels } = trainingSet;
  const scored = (some: TrainingRow[], weights: Float64Array[]): (ScoredRow & { logits: Float64Array })[] =>
    some.map(({ row, targets, standsFor }) => ({
      logits: logitsOf(views, weights, row, classCount),
      targets,
      weight: standsFor,
    }));
  const heldOut: ReturnType<typeof scored> = [];
  for (let fold = 0; fold < FOLDS && rows.length >= HELD_OUT.fewest && heldOut.length < HELD_OUT.enough; fold++) {
    const [inside, outside] = [true, false].map((is) => rows.filter((_, at) => (at % FOLDS === fold) === is));
    for (const row of scored(inside, await fitViews(views, outside, trainingSet, job))) heldOut.push(row);
  }
  const weights = await fitViews(views, rows, trainingSet, job);

  const judged = heldOut.length > 0 ? heldOut : scored(rows, weights);
  const calibration = calibrate(judged, classCount, mean(baseLogOdds(rows, classCount)));
  for (const own of weights) {
    for (let at = 0; at < own.length - classCount; at++) own[at] *= calibration.slope;
    applyCalibration(own.subarray(-classCount), calibration);
  }
  const thresholds = new TagThresholds(classCount);
  for (const { logits, weight } of judged)
    for (const [tag, value] of applyCalibration(logits, calibration).entries()) thresholds.add(tag, sigmoid(value), weight);
  // Rows that are like those without a vote should get no tag.
  const withoutVotes = !hasPredictedLabels && rows.some(({ isLabelled }) => !isLabelled) ? prior : undefined;
  return { weights, thresholds: thresholds.choose(withoutVotes).map(roundSignificant), heldOut: heldOut.length };
}

/** The views are fitted separately. In one fit, the words would explain the LFs' votes and leave the encoder little. */
async function fitViews(
  views: Views,
  rows: TrainingRow[],
  { classCount, settings: { l2 = DEFAULT_L2, seed } }: TrainingSet,
  job: Job,
): Promise<Float64Array[]> {
  const offsets = baseLogOdds(rows, classCount);
  const all: Float64Array[] = [];
  for (const { size, vectors } of views.each) {
    const tagged = rows.map(({ row, targets, weight }) => ({ vector: vectors[row], targets, offsets, weight }));
    const weights = await fitHeads(tagged, { features: size, classCount, seed }, l2, job);
    for (const [tag, offset] of offsets.entries()) weights[size * classCount + tag] += offset;
    all.push(weights);
  }
  return all;
}

/** The log-odds of each tag's share of the rows. The penalty pulls the intercepts toward these. */
function baseLogOdds(rows: TrainingRow[], tagCount: number): Float64Array {
  const totals = new Float64Array(tagCount);
  for (const { targets, weight } of rows) for (let tag = 0; tag < tagCount; tag++) totals[tag] += weight * targets[tag];
  const all = sum(rows.map(({ weight }) => weight));
  return totals.map((total) => logit((total + 0.5) / (all + 1)));
}

function logitsOf({ each }: Views, weights: Float64Array[], row: number, tagCount: number): Float64Array {
  const [logits, own] = [new Float64Array(tagCount), new Float64Array(tagCount)];
  for (const [view, { vectors }] of each.entries()) {
    writeLogits(vectors[row], weights[view], own, 0, tagCount);
    for (let tag = 0; tag < tagCount; tag++) logits[tag] += own[tag] / each.length;
  }
  return logits;
}
