// Joins the pictures to a label model of the votes, as a second view of each row. docs/image-encoder.md has the method.
//
// The pictures' classifier has learned from the votes, and so repeats every error that they make systematically. It can
// tell which votes are likely to be the wrong ones, but not how many are. So the joined probabilities are tempered until
// the votes' labels are, on average, no more probable than the votes alone made them.
import { argmax, mean, toShares } from "../../analysis/math/arithmetic.ts";
import { oneHot, softmax } from "../../analysis/math/probability.ts";
import { addScaled } from "../../analysis/math/vectors.ts";
import type { Whitening } from "../../analysis/meaning/whitening.ts";
import type { Pattern } from "../../analysis/patterns.ts";
import type { SoftVotes } from "../../analysis/soft-votes.ts";
import { NONE } from "../../analysis/votes.ts";
import type { FittedLabelModel, LogitParts, RowLabelModel } from "../model.ts";
import { Discriminant, NEGLIGIBLE, type PictureVectors } from "./discriminant.ts";
import { type Case, logitsOfVotes, ratiosOf, type Votes, type Weights, weigh } from "./weights.ts";

export interface PictureEvidence {
  pictures: PictureVectors;
  whitening: Whitening;
  /** The pictures of rows that come after those, such as the test set's. Nothing is learned from them. */
  added?: PictureVectors;
  /** What the votes alone say. Rows with the same votes may share their probabilities, which are never changed. */
  votes: Pick<RowLabelModel, "probabilities" | "label" | "explain"> & Pick<FittedLabelModel, "prior" | "decide">;
  patternOf(row: number): Pattern;
  rowCount: number;
  /** The share of the votes that gold and the other votes show to be wrong, at the least. */
  provenError: number;
  /** The share of the votes whose voters may have looked at the picture, as crowd workers do. */
  byViewers: number;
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
/** On their own word, the pictures overrule the votes on no more than this share of the rows. */
const MOST_UNPROVEN_ERROR = 0.25;
/** The weight of the votes where the pictures would go past that. */
const OF_TRUSTED_VOTES = 8;
/**
 * Fitted to the votes of those who looked at the pictures, the pictures' weight is short by about this share: their slip
 * on a hard picture passes for the picture's. A rule on a report makes no such slips.
 */
const UNDERRATING = 0.4;
const LEAST_PROBABILITY = 1e-9;
/** Classes whose evidence differs by less than this are tied, so that choosing between them overrules nothing. */
const TIE = 0.5;
const BISECTIONS = 10;

/** What has been learned from the sample. */
interface Learned {
  discriminant: Discriminant;
  weights: Weights;
  votesOf(probabilities: Float64Array): Votes;
  /** The factor by which the pictures count for more than was fitted. It bears on labels, and not on how sure they are. */
  boost: number;
  /** The power, at most 1 / `boost`, to which the joined probabilities are raised. */
  tempering: number;
  knowsEveryClass: boolean;
}

/** Gives nothing where held-out pictures don't predict the votes and the gold, so that the labels stay as they are. */
export function fitPictureModel(evidence: PictureEvidence): PictureModel | undefined {
  const { pictures, whitening, votes, sample } = evidence;
  const { prior } = votes;
  const classCount = prior.length;
  const sharpened = memoised((probabilities) =>
    softmax(logRatios(probabilities, prior).map((each, at) => Math.log(prior[at]) + SHARPNESS * each)),
  );
  const rows = sample.map(({ row, gold }) => {
    const probabilities = votes.probabilities(row);
    return { row, gold, probabilities, shares: gold >= 0 ? oneHot(gold, classCount) : sharpened(probabilities) };
  });
  const counts = new Uint32Array(classCount);
  for (const { shares } of rows) counts[argmax(shares)]++;
  if (counts.filter(Boolean).length < 2) return undefined;

  const discriminant = new Discriminant(pictures, whitening, rows, classCount);
  const votesOf = memoised((probabilities): Votes => {
    const lookalikes = new Float64Array(classCount);
    for (const [voted, share] of sharpened(probabilities).entries())
      if (share >= NEGLIGIBLE) addScaled(lookalikes, share, discriminant.lookalikes[voted]);
    return { evidence: logRatios(probabilities, prior), lookalikes };
  });
  const cases = rows.slice(0, Math.ceil(MOST_CELLS / classCount)).map(({ row, gold, probabilities }) => ({
    probabilities,
    scores: discriminant.scores(pictures, row),
    known: gold >= 0 ? gold : votesOf(probabilities),
  }));
  const fitted = weightsFor(cases, evidence, toShares(counts, 1));
  if (!fitted) return undefined;
  const { weights, boost } = fitted;

  const voted = cases.flatMap(({ probabilities, scores, known }) => {
    if (typeof known === "number") return [];
    const label = argmax(probabilities);
    return { label, before: probabilities[label], logits: joined(weights, prior, known, scores) };
  });
  const knowsEveryClass = counts.every((count) => count >= WITHOUT_VOTES.examples);
  return new PictureModel(evidence, {
    discriminant,
    weights,
    votesOf,
    boost,
    tempering: temperingFor(voted, 1 / boost),
    knowsEveryClass,
  });
}

/**
 * Pictures that contradict very many votes more likely fail to show the class. Unless gold or other votes confirm that
 * those votes are wrong, the pictures then only break ties and label the rows without votes.
 */
function weightsFor(
  cases: Case[],
  { votes: { prior }, provenError, byViewers }: PictureEvidence,
  shares: number[],
): Pick<Learned, "weights" | "boost"> | undefined {
  const weights = weigh(cases, prior, shares);
  if (weights.ofPicture <= 0 || weights.gain < LEAST_GAIN.inAll + LEAST_GAIN.perClass * prior.length) return undefined;
  const voted = cases.flatMap(({ known, scores }) => (typeof known === "number" ? [] : { known, scores }));
  const boost = 1 + (UNDERRATING * byViewers * voted.length) / cases.length;
  const boosted = { ...weights, ofPicture: boost * weights.ofPicture };
  const overruled = voted.filter(({ known, scores }) =>
    goesAgainst(known, argmax(joined(boosted, prior, known, scores))),
  );
  return overruled.length > (provenError + MOST_UNPROVEN_ERROR) * voted.length
    ? { weights: weigh(cases, prior, shares, OF_TRUSTED_VOTES), boost: 1 }
    : { weights: boosted, boost };
}

class PictureModel implements RowLabelModel {
  private knownLabels?: Int32Array;

  constructor(
    private readonly evidence: PictureEvidence,
    private readonly learned: Learned,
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
    const probabilities = softmax(logits.map((logit) => logit / this.learned.boost));
    const best = argmax(probabilities);
    return probabilities[best] >= WITHOUT_VOTES.probability ? best : null;
  }

  labels(): Int32Array {
    this.knownLabels ??= new Int32Array(this.evidence.rowCount).map((_, row) => this.label(row) ?? NONE);
    return this.knownLabels;
  }

  overruled(row: number): number | undefined {
    const { votes } = this.evidence;
    const [byVotes, label] = [votes.label(row), this.knownLabels?.[row] ?? this.label(row) ?? NONE];
    if (byVotes === null || label === NONE || label === byVotes) return undefined;
    return goesAgainst(this.learned.votesOf(votes.probabilities(row)), label) ? byVotes : undefined;
  }

  /** The votes keep their parts, and all that the picture changes is its part. */
  explain(row: number, pattern: Pattern): LogitParts {
    const { votes } = this.evidence;
    const [parts, logits] = [votes.explain(row, pattern), this.logitsOf(row)];
    if (!logits) return parts;
    const all = [parts.prior, parts.other, ...parts.contributions];
    const picture = logits.map((logit, at) =>
      all.reduce((left, part) => left - part[at], this.learned.tempering * logit),
    );
    return { ...parts, picture };
  }

  private tempered(logits: Float64Array): Float64Array {
    return softmax(logits.map((logit) => this.learned.tempering * logit));
  }

  /** Gives nothing where the picture has no say. */
  private logitsOf(row: number, softVotes?: SoftVotes): Float64Array | undefined {
    const { pictures, added, votes, patternOf } = this.evidence;
    const [among, place] = row < pictures.keys.length ? [pictures, row] : [added, row - pictures.keys.length];
    if (!among || among.keys[place] < 0) return undefined;
    const { discriminant, weights, votesOf, knowsEveryClass } = this.learned;
    const [hasVotes, scores] = [patternOf(row).lfs.length > 0, discriminant.scores(among, place)];
    if (hasVotes) return joined(weights, votes.prior, votesOf(votes.probabilities(row, softVotes)), scores);
    return knowsEveryClass
      ? ratiosOf(weights, scores).map((ratio, at) => Math.log(votes.prior[at] * ratio))
      : undefined;
  }
}

function goesAgainst({ evidence }: Votes, label: number): boolean {
  return evidence[label] < Math.max(...evidence) - TIE;
}

function joined(weights: Weights, prior: number[], votes: Votes, scores: Float64Array): Float64Array {
  const ratios = ratiosOf(weights, scores);
  return logitsOfVotes(weights, prior, votes).map((logit, at) => logit + Math.log(ratios[at]));
}

function logRatios(probabilities: Float64Array, prior: number[]): Float64Array {
  return probabilities.map((probability, at) => Math.log(Math.max(probability, LEAST_PROBABILITY) / prior[at]));
}

function temperingFor(rows: { label: number; before: number; logits: Float64Array }[], highest: number): number {
  const allowed = mean(rows.map(({ before }) => before));
  const isTooSure = (power: number): boolean =>
    mean(rows.map(({ label, logits }) => softmax(logits.map((logit) => power * logit))[label])) > allowed;
  if (!isTooSure(highest)) return highest;
  let [low, high] = [0, highest];
  for (let step = 0; step < BISECTIONS; step++) {
    const middle = (low + high) / 2;
    if (isTooSure(middle)) high = middle;
    else low = middle;
  }
  return (low + high) / 2;
}

function memoised<Value>(work: (probabilities: Float64Array) => Value): (probabilities: Float64Array) => Value {
  const known = new WeakMap<Float64Array, Value>();
  return (key) => known.get(key) ?? (known.set(key, work(key)).get(key) as Value);
}
