// A model of tags from their names alone. With z the direction of a row's vector from the corpus's centre,
//
//   logit(tag) = scale · (standard score of z · prototype(tag) + bonus, if the row has the tag's name) + shift
//
// Tags don't compete for a row as classes do, so a row is measured against the other rows. The shift gives a row about
// one tag on average. A prototype starts at the name, and moves toward what sets the name's nearest rows apart from the
// rest, as in Fisher's discriminant. docs/label-models/tags.md has the reasoning.
import { mean, sigmoid } from "../../analysis/math/arithmetic.ts";
import { minimise } from "../../analysis/math/lbfgs.ts";
import { shiftToTotal } from "../../analysis/math/logistic-correction.ts";
import { addTo, centred, dot, meanOf, normalise } from "../../analysis/meaning/dense.ts";
import type { Job } from "../../core/job.ts";
import { type Encoded, inSteps, type Prototypes } from "./prototypes.ts";

export interface TagPrototypes extends Prototypes {
  intercepts: Float64Array;
  /** What a tag's name in a row adds to its log-odds. */
  nameBonus: number;
}

/** These turn standard scores into log-odds: for probabilities, and for the choice of a name's nearest rows. */
const SCALE = { probabilities: 2, nearest: 3 };
/** In standard scores. The encoder knows little of rare names, such as a product's. */
const NAME_BONUS = 0.6;
/** The share of a prototype that stays with the name. */
const NAME_SHARE = 0.3;
const TAGS_PER_ROW = 1.2;
const MOST_SHARE = 0.4;
/** The centre and the spreads are shrunk as if the corpus had this many more rows, which are spread evenly. */
const PRIOR_ROWS = 10;
/** The covariance is that of this many rows, plus `ridge` times its mean variance. It is inverted in a few `steps`. */
const COVARIANCE = { rows: 2000, ridge: 4, steps: 6 };
const NEGLIGIBLE = 1e-3;

/** The share of the rows that a tag is taken to have, until gold or the user says otherwise. */
export function usualShare(tagCount: number): number {
  return Math.min(MOST_SHARE, TAGS_PER_ROW / (tagCount + 1));
}

/** `anchors` has the vector of each tag's name and description, where it has either. `rows` are a fair sample. */
export async function fitTagPrototypes(
  anchors: (Float32Array | undefined)[],
  rows: Encoded[],
  width: number,
  job: Job,
): Promise<TagPrototypes> {
  const vectors = rows.map(({ vector }) => vector);
  const centre = addTo(new Float32Array(width), meanOf(vectors, width), rows.length / (rows.length + PRIOR_ROWS));
  const directions = vectors.map((vector) => centred(vector, centre));
  // Names are alike in being short and abstract, which is taken off. With few, their mean is much of their meaning too.
  const given = anchors.filter((anchor) => anchor !== undefined);
  const nameCentre = addTo(new Float32Array(width), meanOf(given, width), (given.length - 1) / (given.length + 0.5));
  const names = anchors.map((anchor) => (anchor ? centred(anchor, nameCentre) : new Float32Array(width)));
  const sample = { rows, directions, centre };

  const { logits } = await standardise(names, sample, SCALE.nearest, job);
  const covariance = await covarianceOf(directions.slice(0, COVARIANCE.rows), width, job);
  const prototypes: Float32Array[] = [];
  await inSteps(names, (rows.length + COVARIANCE.steps * width) * width, job, (name, tag) => {
    const nearest = new Float32Array(width);
    for (const [row, direction] of directions.entries()) {
      const probability = anchors[tag] ? sigmoid(logits[tag * rows.length + row]) : 0;
      if (probability > NEGLIGIBLE) addTo(nearest, direction, probability);
    }
    const moved = normalise(discriminant(normalise(nearest), covariance));
    prototypes.push(moved.map((value, at) => (1 - NAME_SHARE) * value + NAME_SHARE * name[at]));
  });
  return (await standardise(prototypes, sample, SCALE.probabilities, job)).model;
}

/** Scales and shifts these directions into a model. `logits` are those of the sample, tag by tag. */
async function standardise(
  prototypes: Float32Array[],
  { rows, directions, centre }: { rows: Encoded[]; directions: Float32Array[]; centre: Float32Array },
  scale: number,
  job: Job,
): Promise<{ model: TagPrototypes; logits: Float64Array }> {
  const logits = new Float64Array(prototypes.length * rows.length);
  const ofTag = (tag: number): Float64Array => logits.subarray(tag * rows.length, (tag + 1) * rows.length);
  const [means, variances]: number[][] = [[], []];
  await inSteps(prototypes, rows.length * centre.length, job, (prototype, tag) => {
    const cosines = ofTag(tag);
    for (const [row, direction] of directions.entries()) cosines[row] = dot(prototype, direction);
    means.push(mean(cosines) || 0);
    const squares = cosines.reduce((total, cosine) => total + (cosine - means[tag]) ** 2, 0);
    variances.push((squares + PRIOR_ROWS / centre.length) / (rows.length + PRIOR_ROWS));
  });
  // A common tag spreads its scores more widely, and dividing by its own spread alone would hide that it is common.
  const factors = variances.map((variance) => scale / (variance * mean(variances)) ** 0.25);
  for (const [tag, factor] of factors.entries())
    ofTag(tag).set(ofTag(tag).map((cosine) => factor * (cosine - means[tag])));
  const nameBonus = scale * NAME_BONUS;
  for (const [row, { named }] of rows.entries())
    for (const { classIndex, weight } of named) logits[classIndex * rows.length + row] += nameBonus * weight;

  const shift = shiftToTotal(logits, usualShare(prototypes.length) * logits.length);
  const weights = prototypes.map((prototype, tag) => prototype.map((value) => factors[tag] * value));
  const intercepts = Float64Array.from(factors, (factor, tag) => shift - factor * means[tag]);
  return { model: { centre, weights, intercepts, nameBonus }, logits: logits.map((value) => value + shift) };
}

async function covarianceOf(directions: Float32Array[], width: number, job: Job): Promise<Float32Array[]> {
  const columns = Array.from({ length: width }, (_, at) => Float32Array.from(directions, (direction) => direction[at]));
  const covariance = columns.map(() => new Float32Array(width));
  await inSteps(columns, (directions.length * width) / 2 + 1, job, (column, a) => {
    for (let b = 0; b <= a; b++)
      covariance[a][b] = covariance[b][a] = dot(column, columns[b]) / Math.max(1, directions.length);
    covariance[a][a] += COVARIANCE.ridge / width;
  });
  return covariance;
}

/** Solves covariance · x = difference, which plays down the ways in which all rows vary. */
function discriminant(difference: Float32Array, covariance: Float32Array[]): Float32Array {
  const quadratic = (point: Float64Array, gradient: Float64Array): number => {
    const x = new Float32Array(point);
    for (const [at, line] of covariance.entries()) gradient[at] = dot(line, x) - difference[at];
    return (dot(new Float32Array(gradient), x) - dot(difference, x)) / 2;
  };
  return new Float32Array(minimise(quadratic, difference.length, COVARIANCE.steps));
}

export function tagLogits({ centre, weights, intercepts, nameBonus }: TagPrototypes, text: Encoded): Float64Array {
  const direction = centred(text.vector, centre);
  const logits = intercepts.map((intercept, tag) => intercept + dot(weights[tag], direction));
  for (const { classIndex, weight } of text.named) logits[classIndex] += nameBonus * weight;
  return logits;
}
