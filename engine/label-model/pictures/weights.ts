// Learns how much to make of the pictures' scores, and of the votes beside them:
//
//   P(c | votes, picture) ∝ prior(c) · exp(ofVotes · evidence(c) + ofLookalikes · lookalikes(c)) · ratio(c)
//   ratio(c) = (1 − doubt) · softmax(ofPicture · score + offset)(c) / share(c) + doubt
//
// `evidence` is ln(P(c | votes) / prior(c)). `lookalikes` lets a wrong vote for "cat" be likelier on a dog than on a
// ship. `doubt` is the share of pictures that say nothing, however clear they look.
//
// There are no true labels to fit this to. But where votes and pictures err independently, the weights are those
// under which held-out scores best predict the votes:
//
//   maximise  Σ rows  ln Σ P(c | votes) · ratio(c)  −  ln Σ mean of P(c | votes) · ratio(c)
//
// Pictures that say nothing gain nothing by this measure.
import { mean, sigmoid } from "../../analysis/math/arithmetic.ts";
import { minimise } from "../../analysis/math/lbfgs.ts";
import { softmax } from "../../analysis/math/probability.ts";
import { addScaled, dot } from "../../analysis/math/vectors.ts";

export interface Votes {
  evidence: Float64Array;
  /** How much each class looks like the voted ones. */
  lookalikes: Float64Array;
}

export interface Case {
  scores: Float64Array;
  /** The row's votes, or its gold class. Rows with the same votes may share the object. */
  known: Votes | number;
}

export interface Weights {
  /** It is at least 1, so the pictures never make the votes count for less than the label model does. */
  ofVotes: number;
  ofLookalikes: number;
  ofPicture: number;
  offsets: Float64Array;
  doubt: number;
  /** The classes' shares of the examples. */
  shares: number[];
}

/** The deviations of normal priors. That of `ofPicture` is in units of the scores' spread. */
const DEVIATIONS = { offset: 1, ofVotes: 1, ofLookalikes: 1, ofPicture: 3, doubt: 3 };
/** A wrong vote and a misleading picture look the same. At this cost for each row, the vote is blamed where both would do. */
const COST_OF_DOUBT = 0.1;
const LOGIT_OF_FIRST_DOUBT = -4;
const MOST_STEPS = 40;

export function logitsOfVotes(
  { ofVotes, ofLookalikes }: Weights,
  prior: number[],
  { evidence, lookalikes }: Votes,
): Float64Array {
  return evidence.map((each, at) => Math.log(prior[at]) + ofVotes * each + ofLookalikes * lookalikes[at]);
}

export function ratiosOf(weights: Weights, scores: Float64Array): Float64Array {
  const { doubt, shares } = weights;
  const ratios = byPicture(weights, scores, new Float64Array(scores.length));
  for (let at = 0; at < ratios.length; at++) ratios[at] = ((1 - doubt) * ratios[at]) / shares[at] + doubt;
  return ratios;
}

function byPicture({ ofPicture, offsets }: Weights, scores: Float64Array, into: Float64Array): Float64Array {
  for (let at = 0; at < into.length; at++) into[at] = ofPicture * scores[at] + offsets[at];
  return softmax(into);
}

/** `gain` is the log-likelihood that the pictures add. With `fixedOfVotes`, only the pictures' weights are fitted. */
export function weigh(
  cases: Case[],
  prior: number[],
  shares: number[],
  fixedOfVotes?: number,
): Weights & { gain: number } {
  const classCount = prior.length;
  const [ofVotesAt, ofPictureAt, doubtAt, ofLookalikesAt] = [0, 1, 2, 3].map((at) => classCount + at);
  const spread = spreadOf(cases);
  const weightsAt = (point: Float64Array): Weights => ({
    ofVotes: fixedOfVotes ?? 1 + Math.exp(point[ofVotesAt]),
    ofLookalikes: fixedOfVotes === undefined ? point[ofLookalikesAt] : 0,
    ofPicture: point[ofPictureAt] / spread,
    offsets: point.slice(0, classCount).map((offset, at) => offset + Math.log(shares[at])),
    doubt: sigmoid(LOGIT_OF_FIRST_DOUBT + point[doubtAt]),
    shares,
  });
  const [pictured, ratios, changes] = [0, 1, 2].map(() => new Float64Array(classCount));

  const logLikelihood = (point: Float64Array, gradient: Float64Array): number => {
    const weights = weightsAt(point);
    const { doubt } = weights;
    const { ofCase, all } = votesOf(cases, prior, weights);
    let total = 0;
    gradient.fill(0);
    for (const [place, { scores }] of cases.entries()) {
      const own = ofCase[place];
      byPicture(weights, scores, pictured);
      for (let at = 0; at < classCount; at++) ratios[at] = ((1 - doubt) * pictured[at]) / shares[at] + doubt;
      const [given, overall] = [dot(own.probabilities, ratios), dot(all.probabilities, ratios)];
      total += Math.log(given / overall);
      if (fixedOfVotes === undefined) {
        const slope = (by: keyof Votes): number => dot(own[by], ratios) / given - dot(all[by], ratios) / overall;
        gradient[ofVotesAt] += (weights.ofVotes - 1) * slope("evidence");
        gradient[ofLookalikesAt] += slope("lookalikes");
      }
      for (let at = 0; at < classCount; at++) {
        const byRatio = own.probabilities[at] / given - all.probabilities[at] / overall;
        changes[at] = byRatio / shares[at];
        gradient[doubtAt] += doubt * (1 - doubt) * (byRatio - changes[at] * pictured[at]);
      }
      const usual = dot(changes, pictured);
      for (let at = 0; at < classCount; at++) {
        const byLogit = (1 - doubt) * pictured[at] * (changes[at] - usual);
        gradient[at] += byLogit;
        gradient[ofPictureAt] += (byLogit * scores[at]) / spread;
      }
    }
    return total;
  };

  const { offset, ofVotes, ofPicture, doubt: ofDoubt, ofLookalikes } = DEVIATIONS;
  const deviations = [...prior.map(() => offset), ofVotes, ofPicture, ofDoubt, ofLookalikes];
  const best = minimise(
    (point, gradient) => {
      let loss = -logLikelihood(point, gradient);
      for (const [at, deviation] of deviations.entries()) {
        loss += (point[at] / deviation) ** 2 / 2;
        gradient[at] = (point[at] / deviation ** 2 - gradient[at]) / cases.length;
      }
      const { doubt } = weightsAt(point);
      gradient[doubtAt] += COST_OF_DOUBT * doubt * (1 - doubt);
      return loss / cases.length + COST_OF_DOUBT * doubt;
    },
    deviations.length,
    MOST_STEPS,
  );
  return { ...weightsAt(best), gain: logLikelihood(best, new Float64Array(best.length)) };
}

/** P(c | votes), and its derivatives by the weights of the two parts of the votes. */
type Voted = Record<(typeof VOTED)[number], Float64Array>;
const VOTED = ["probabilities", "evidence", "lookalikes"] as const;

/** `all` is the mean over the cases. */
function votesOf(cases: Case[], prior: number[], weights: Weights): { ofCase: Voted[]; all: Voted } {
  const zeros = (): Float64Array => new Float64Array(prior.length);
  const votedBy = (known: Case["known"]): Voted => {
    if (typeof known === "number")
      return { probabilities: zeros().fill(1, known, known + 1), evidence: zeros(), lookalikes: zeros() };
    const probabilities = softmax(logitsOfVotes(weights, prior, known));
    const slopesBy = (part: Float64Array): Float64Array => {
      const usual = dot(probabilities, part);
      return probabilities.map((each, at) => each * (part[at] - usual));
    };
    return { probabilities, evidence: slopesBy(known.evidence), lookalikes: slopesBy(known.lookalikes) };
  };
  const [distinct, all] = [
    new Map<Case["known"], Voted>(),
    { probabilities: zeros(), evidence: zeros(), lookalikes: zeros() },
  ];
  const ofCase = cases.map(({ known }) => {
    const own = distinct.get(known) ?? votedBy(known);
    distinct.set(known, own);
    for (const part of VOTED) addScaled(all[part], 1 / cases.length, own[part]);
    return own;
  });
  return { ofCase, all };
}

/** The standard deviation of the scores within a row. */
function spreadOf(cases: Case[]): number {
  let total = 0;
  for (const { scores } of cases) total += dot(scores, scores) / scores.length - mean(scores) ** 2;
  return Math.sqrt(Math.max(0, total) / cases.length) || 1;
}
