// Learns how much to make of the pictures' scores, and of the votes beside them:
//
//   P(c | votes, picture) ∝ prior(c) · exp(ofVotes · evidence(c) + ofPicture · score(c) + offset(c))
//
// `evidence` is ln(P(c | votes) / prior(c)). There are no true labels to fit this to. But where votes and pictures err
// independently, the weights are those under which held-out scores best predict the votes:
//
//   maximise  Σ rows  ln Σ P(c | votes) · ratio(c)  −  ln Σ share(c) · ratio(c)
//
// `ratio` is the picture's factor, and `share` the mean of P(c | votes). Pictures that say nothing gain nothing.
import { minimise } from "../../analysis/math/lbfgs.ts";
import { softmax } from "../../analysis/math/probability.ts";

export interface Case {
  scores: Float64Array;
  /** The evidence of the row's votes, or its gold class. Rows with the same votes may share an array. */
  known: Float64Array | number;
}

export interface Weights {
  ofVotes: number;
  ofPicture: number;
  offsets: Float64Array;
  /** The log-likelihood that the pictures gain. */
  gain: number;
}

/**
 * The normal prior of ln `ofVotes`. Weak pictures can't tell noisy votes from their own weakness, so it starts by
 * trusting the votes more than the label model does, and the pictures must show that some are wrong.
 */
const VOTES_PRIOR = { mean: 1, deviation: 0.3 };
const OFFSET_DEVIATION = 1;
/** In units of the scores' spread. It keeps the weight finite where the pictures predict every vote. */
const PICTURE_DEVIATION = 3;
const MOST_STEPS = 30;

export function weigh(cases: Case[], prior: number[]): Weights {
  const classCount = prior.length;
  const [ofVotesAt, ofPictureAt] = [classCount, classCount + 1];
  const groups = new Map<Case["known"], { count: number; shares: Float64Array; slopes: Float64Array }>();
  const groupOfCase = cases.map(({ known }) => {
    const group = groups.get(known) ?? {
      count: 0,
      shares: new Float64Array(classCount),
      slopes: new Float64Array(classCount),
    };
    groups.set(known, group);
    group.count++;
    return group;
  });
  const spread = spreadOf(cases);
  const at = (point: Float64Array): Omit<Weights, "gain"> => ({
    ofVotes: Math.exp(VOTES_PRIOR.mean + point[ofVotesAt]),
    ofPicture: point[ofPictureAt] / spread,
    offsets: point.slice(0, classCount),
  });
  const ratios = new Float64Array(classCount);

  /** `slopes` are the derivatives of `shares` by ln `ofVotes`. */
  const logLikelihood = (point: Float64Array, gradient: Float64Array): number => {
    const { ofVotes, ofPicture, offsets } = at(point);
    const all = { shares: new Float64Array(classCount), slopes: new Float64Array(classCount) };
    for (const [known, { count, shares, slopes }] of groups) {
      if (typeof known === "number") shares[known] = 1;
      else {
        shares.set(softmax(known.map((evidence, index) => Math.log(prior[index]) + ofVotes * evidence)));
        const usual = inner(shares, known);
        for (let index = 0; index < classCount; index++)
          slopes[index] = ofVotes * shares[index] * (known[index] - usual);
      }
      for (let index = 0; index < classCount; index++) {
        all.shares[index] += (count * shares[index]) / cases.length;
        all.slopes[index] += (count * slopes[index]) / cases.length;
      }
    }
    let total = 0;
    gradient.fill(0);
    for (const [place, { scores }] of cases.entries()) {
      const own = groupOfCase[place];
      for (let index = 0; index < classCount; index++) ratios[index] = ofPicture * scores[index] + offsets[index];
      softmax(ratios);
      const [given, overall] = [inner(own.shares, ratios) + 1e-300, inner(all.shares, ratios) + 1e-300];
      total += Math.log(given / overall);
      gradient[ofVotesAt] += inner(own.slopes, ratios) / given - inner(all.slopes, ratios) / overall;
      for (let index = 0; index < classCount; index++) {
        const change = ratios[index] * (own.shares[index] / given - all.shares[index] / overall);
        gradient[index] += change;
        gradient[ofPictureAt] += (change * scores[index]) / spread;
      }
    }
    return total;
  };

  const deviations = [...prior.map(() => OFFSET_DEVIATION), VOTES_PRIOR.deviation, PICTURE_DEVIATION];
  const best = minimise(
    (point, gradient) => {
      let loss = -logLikelihood(point, gradient);
      for (const [index, deviation] of deviations.entries()) {
        loss += (point[index] / deviation) ** 2 / 2;
        gradient[index] = (point[index] / deviation ** 2 - gradient[index]) / cases.length;
      }
      return loss / cases.length;
    },
    deviations.length,
    MOST_STEPS,
  );
  return { ...at(best), gain: logLikelihood(best, new Float64Array(best.length)) };
}

/** The standard deviation of the scores within a row. */
function spreadOf(cases: Case[]): number {
  let total = 0;
  for (const { scores } of cases) {
    const mean = scores.reduce((all, score) => all + score) / scores.length;
    total += inner(scores, scores) / scores.length - mean ** 2;
  }
  return Math.sqrt(Math.max(0, total) / cases.length) || 1;
}

function inner(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let at = 0; at < a.length; at++) total += a[at] * b[at];
  return total;
}
