// Joins the pictures to a label model of the votes, as a second view of each row. docs/image-encoder.md has the method.
//
// The pictures' classifier has learned from the votes, and so repeats every error that they make systematically. It can
// tell which votes are likely to be the wrong ones, but not how many are. So the joined probabilities are tempered until
// the votes' labels are, on average, no more probable than the votes alone made them.
import { argmax, mean } from "../../analysis/math/arithmetic.ts";
import { softmax } from "../../analysis/math/probability.ts";
import type { Whitening } from "../../analysis/meaning/whitening.ts";
import type { Pattern } from "../../analysis/patterns.ts";
import type { SoftVotes } from "../../analysis/soft-votes.ts";
import { NONE } from "../../analysis/votes.ts";
import type { FittedLabelModel, LogitParts, RowLabelModel } from "../model.ts";
import { Discriminant, type PictureVectors } from "./discriminant.ts";
import { type Weights, weigh } from "./weights.ts";

export interface PictureEvidence {
  pictures: PictureVectors;
  whitening: Whitening;
  /** The pictures of rows that come after those, such as the test set's. Nothing is learned from them. */
  added?: PictureVectors;
  /** What the votes alone say. Rows with the same votes may share their probabilities, which are never changed. */
  votes: Pick<RowLabelModel, "probabilities" | "label" | "explain"> & Pick<FittedLabelModel, "prior" | "decide">;
  patternOf(row: number): Pattern;
  rowCount: number;
  /** A fair sample of the rows that have a picture and a vote or gold, in an order that the corpus's has no say in. */
  sample: { row: number; gold: number }[];
}

/** The means are those of rows whose probabilities are raised to this power, which leaves out the classes without a vote. */
const SHARPNESS = 3;
/** The weights are fitted to at most this many rows × classes. */
const MOST_CELLS = 30_000;
/** The log-likelihood that the pictures must gain, beside what each class's offset gains by chance. */
const LEAST_GAIN = { inAll: 8, perClass: 0.5 };
/** A picture alone labels a row only where every class has this many examples, and one class is this likely. */
const WITHOUT_VOTES = { examples: 3, probability: 2 / 3 };
const LEAST_PROBABILITY = 1e-9;
const BISECTIONS = 10;

/** Gives nothing where held-out pictures don't predict the votes and the gold, so that the labels stay as they are. */
export function fitPictureModel(evidence: PictureEvidence): PictureModel | undefined {
  const { pictures, whitening, votes, sample } = evidence;
  const classCount = votes.prior.length;
  const evidenceOf = memoised((probabilities: Float64Array) => logRatios(probabilities, votes.prior));
  const sharpened = memoised((probabilities: Float64Array) =>
    softmax(evidenceOf(probabilities).map((each, at) => Math.log(votes.prior[at]) + SHARPNESS * each)),
  );
  const rows = sample.map(({ row, gold }) => ({ row, gold, probabilities: votes.probabilities(row) }));
  const examples = rows.map(({ row, gold, probabilities }) => ({
    row,
    shares: gold >= 0 ? probabilities.map((_, at) => Number(at === gold)) : sharpened(probabilities),
  }));
  const counts = new Uint32Array(classCount);
  for (const { shares } of examples) counts[argmax(shares)]++;
  if (counts.filter(Boolean).length < 2) return undefined;

  const discriminant = new Discriminant(pictures, whitening, examples, classCount);
  const cases = rows.slice(0, Math.ceil(MOST_CELLS / classCount)).map(({ row, gold, probabilities }) => ({
    probabilities,
    scores: discriminant.scores(pictures, row),
    known: gold >= 0 ? gold : evidenceOf(probabilities),
  }));
  const weights = weigh(cases, votes.prior);
  if (weights.ofPicture <= 0 || weights.gain < LEAST_GAIN.inAll + LEAST_GAIN.perClass * classCount) return undefined;

  const voted = cases.flatMap(({ probabilities, scores, known }) => {
    if (typeof known === "number") return [];
    const label = argmax(probabilities);
    return { label, before: probabilities[label], logits: joined(weights, votes.prior, known, scores) };
  });
  const knowsEveryClass = counts.every((count) => count >= WITHOUT_VOTES.examples);
  return new PictureModel(evidence, discriminant, weights, temperingFor(voted), knowsEveryClass);
}

export class PictureModel implements RowLabelModel {
  private knownLabels?: Int32Array;

  constructor(
    private readonly evidence: PictureEvidence,
    private readonly discriminant: Discriminant,
    private readonly weights: Weights,
    /** The power, at most 1, to which the joined probabilities are raised. */
    private readonly tempering: number,
    private readonly knowsEveryClass: boolean,
  ) {}

  probabilities(row: number, softVotes?: SoftVotes): Float64Array {
    const logits = this.logitsOf(row, softVotes);
    return logits ? this.tempered(logits) : this.evidence.votes.probabilities(row, softVotes).slice();
  }

  label(row: number): number | null {
    const { votes, patternOf } = this.evidence;
    const [logits, pattern] = [this.logitsOf(row), patternOf(row)];
    if (!logits) return votes.label(row);
    if (pattern.lfs.length > 0) return votes.decide(this.tempered(logits), pattern);
    const probabilities = softmax(logits);
    const best = argmax(probabilities);
    return probabilities[best] >= WITHOUT_VOTES.probability ? best : null;
  }

  labels(): Int32Array {
    this.knownLabels ??= new Int32Array(this.evidence.rowCount).map((_, row) => this.label(row) ?? NONE);
    return this.knownLabels;
  }

  /** The votes keep their parts, and all that the picture changes is its part. */
  explain(row: number, pattern: Pattern): LogitParts {
    const { votes } = this.evidence;
    const [parts, logits] = [votes.explain(row, pattern), this.logitsOf(row)];
    if (!logits) return parts;
    const all = [parts.prior, parts.other, ...parts.contributions];
    const picture = logits.map((logit, at) => all.reduce((left, part) => left - part[at], this.tempering * logit));
    return { ...parts, picture };
  }

  private tempered(logits: Float64Array): Float64Array {
    return softmax(logits.map((logit) => this.tempering * logit));
  }

  /** Gives nothing where the picture has no say. */
  private logitsOf(row: number, softVotes?: SoftVotes): Float64Array | undefined {
    const { pictures, added, votes, patternOf } = this.evidence;
    const [among, place] = row < pictures.keys.length ? [pictures, row] : [added, row - pictures.keys.length];
    if (!among || among.keys[place] < 0) return undefined;
    if (!this.knowsEveryClass && patternOf(row).lfs.length === 0) return undefined;
    const evidence = logRatios(votes.probabilities(row, softVotes), votes.prior);
    return joined(this.weights, votes.prior, evidence, this.discriminant.scores(among, place));
  }
}

function joined(
  { ofVotes, ofPicture, offsets }: Weights,
  prior: number[],
  evidence: Float64Array,
  scores: Float64Array,
): Float64Array {
  return scores.map((score, at) => Math.log(prior[at]) + ofVotes * evidence[at] + ofPicture * score + offsets[at]);
}

function logRatios(probabilities: Float64Array, prior: number[]): Float64Array {
  return probabilities.map((probability, at) => Math.log(Math.max(probability, LEAST_PROBABILITY) / prior[at]));
}

function temperingFor(rows: { label: number; before: number; logits: Float64Array }[]): number {
  const allowed = mean(rows.map(({ before }) => before));
  const isTooSure = (power: number): boolean =>
    mean(rows.map(({ label, logits }) => softmax(logits.map((logit) => power * logit))[label])) > allowed;
  if (!isTooSure(1)) return 1;
  let [low, high] = [0, 1];
  for (let step = 0; step < BISECTIONS; step++) {
    const middle = (low + high) / 2;
    if (isTooSure(middle)) high = middle;
    else low = middle;
  }
  return (low + high) / 2;
}

function memoised<Key, Value>(work: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => known.get(key) ?? (known.set(key, work(key)).get(key) as Value);
}
