// The end model of a multi-label project:
//
//   P(tag | row) = sigmoid(the mean, over the row's views, of features · weights(tag) + intercept(tag))
//
// The heads learn the label model's probabilities. A penalised model is too timid on new rows, so it is calibrated on
// rows that were held out, and the thresholds are chosen there. docs/label-models/tags.md has the reasoning.

import { TagThresholds } from "../../analysis/lists/tag-thresholds.ts";
import { logit, mean, sigmoid, sum } from "../../analysis/math/arithmetic.ts";
import type { Job } from "../../core/job.ts";
import { DEFAULT_L2 } from "../learner.ts";
import { writeLogits } from "../learners/linear/model.ts";
import { roundSignificant } from "../rounding.ts";
import { isGold, type TrainingSet } from "../training-set.ts";
import { applyCalibration, calibrate } from "./calibration.ts";
import { fitHeads } from "./heads.ts";
import type { TrainingRow } from "./training-rows.ts";
import type { Views } from "./views.ts";

const FOLDS = 4;
/** No further fold is fitted once this many rows have been held out. With fewer than `fewest`, none is. */
const HELD_OUT = { fewest: 40, enough: 1000 };
/** With `fewest` gold rows, they calibrate a model of rules' votes. `enough` of them are held out for that. */
const GOLD = { fewest: 20, enough: 200 };

type JudgedRow = TrainingRow & { logits: Float64Array };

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
  const scored = (some: TrainingRow[], weights: Float64Array[]): JudgedRow[] =>
    some.map((row) => ({ ...row, logits: logitsOf(views, weights, row.row, classCount), weight: row.standsFor }));
  // Rules give all rows that they miss the same label, so only gold shows how well the model tells those apart.
  const isByGold = !hasPredictedLabels && rows.filter(isGold).length >= GOLD.fewest && !rows.every(isGold);
  const heldOut: JudgedRow[] = [];
  for (let fold = 0; fold < FOLDS && rows.length >= HELD_OUT.fewest; fold++) {
    if (isByGold ? heldOut.filter(isGold).length >= GOLD.enough : heldOut.length >= HELD_OUT.enough) break;
    const [inside, outside] = [true, false].map((is) => rows.filter((_, at) => (at % FOLDS === fold) === is));
    for (const row of scored(inside, await fitViews(views, outside, trainingSet, job))) heldOut.push(row);
  }
  const weights = await fitViews(views, rows, trainingSet, job);

  const judged = heldOut.length > 0 ? heldOut : scored(rows, weights);
  const centre = mean(baseLogOdds(rows, classCount));
  for (const some of isByGold ? [judged, judged.filter(isGold)] : [judged]) {
    const calibration = calibrate(some, classCount, centre);
    for (const { logits } of judged) applyCalibration(logits, calibration);
    for (const own of weights) {
      for (let at = 0; at < own.length - classCount; at++) own[at] *= calibration.slope;
      applyCalibration(own.subarray(-classCount), calibration);
    }
  }
  const gathered = new TagThresholds(classCount);
  for (const { logits, weight } of judged)
    for (let tag = 0; tag < classCount; tag++) gathered.add(tag, sigmoid(logits[tag]), weight);
  const isByVotes = !isByGold && rows.some(({ source }) => source === "votes");
  const thresholds = gathered
    .choose({ withoutEvidence: isByVotes && !hasPredictedLabels ? prior : undefined, isCalibrated: isByGold })
    .map((own, tag) => (isByVotes ? Math.max(own, thresholdAtLabelsRate(judged, tag)) : own));
  return { weights, thresholds: thresholds.map(roundSignificant), heldOut: heldOut.length };
}

/**
 * The threshold at which the model gives a tag to as many rows as the labels do. The model is less sure than the labels
 * that it copies, which lowers its expected F1 and so its threshold, though it knows of no more rows with the tag.
 */
function thresholdAtLabelsRate(rows: JudgedRow[], tag: number): number {
  let left = sum(rows.map(({ tags, weight }) => (tags.includes(tag) ? weight : 0)));
  let lowestIn = 1;
  for (const { logits, weight } of rows.toSorted((a, b) => b.logits[tag] - a.logits[tag])) {
    left -= weight;
    if (left < 0) return Math.min(0.5, (lowestIn + sigmoid(logits[tag])) / 2);
    lowestIn = sigmoid(logits[tag]);
  }
  return 0;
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
