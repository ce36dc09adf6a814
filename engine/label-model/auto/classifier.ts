// Weighs a classifier against the other LFs. As in MACE (Hovy et al., 2013), it knows a row's class with the
// probability θ, its competence, and otherwise guesses:
//
//   P(it answers s | the other votes) = θ · q[s] + (1 − θ) · guess[s]
//
// q is the other LFs' model with a `Correction`. So the answers serve as noisy gold, and θ, the guesses and the
// correction are fitted together. θ shows in how often the classifier agrees where the other LFs are surest. They may
// err together, as long as the classifier doesn't err with them. Its silence is no evidence.
import { evenShares, logit, sigmoid, sum, toShares } from "../../analysis/math/arithmetic.ts";
import { minimise } from "../../analysis/math/lbfgs.ts";
import { softmax } from "../../analysis/math/probability.ts";
import { type LogLinearModel, logsOf } from "../log-linear.ts";
import { SparseSoftmax } from "../sparse-softmax.ts";
import type { VoteIndex } from "../vote-index.ts";
import { type Answer, type ClassifierSplit, withoutVote } from "./classifier-split.ts";
import { Correction, type Features } from "./correction.ts";

/** The normal prior of logit θ. */
const COMPETENCE = { mean: 1.5, spread: 2.5 };
/** The standard deviation of the guesses' logits. */
const GUESS_SPREAD = 0.5;
/** The priors of the correction. They are narrow, so that a random classifier isn't taken to show up useless LFs. */
const SPREADS = { logScale: 0.2, offset: 0.7, classWeight: 0.3, lfWeight: 0.5, lfClassWeight: 0.7 };
/** The search starts by trusting the other LFs. From the other side, it can get stuck in blaming them. */
const FIRST_COMPETENCE = 0.15;
/** A typical value of p(1 − p), which preconditions the fit. */
const USUAL_CURVATURE = 0.15;
const MOST_STEPS = 60;
const MOST_EXAMPLES = 2000;

/** Rows with the same other votes and the same gold, and the classifier's answers on them. */
interface Example {
  features: Features;
  gold: number;
  answers: Answer[];
}

interface Behaviour {
  competence: number;
  guesses: Float64Array;
}

/** Adds the classifier to `model`, which is the model of the other LFs. `votes` has the votes of all. */
export function addClassifier(
  votes: VoteIndex,
  split: ClassifierSplit,
  model: LogLinearModel,
  classBalance: number[] | undefined,
): LogLinearModel {
  const { corrected, competence, guesses } = fitTogether(split, model);
  const weights = guesses.map((share) => Math.log1p(competence / ((1 - competence) * share)));
  // What its answers taught holds only for rows like those on which it met other LFs.
  const whereSilent = split.isFairSample ? corrected : model;
  const whereAlone = logsOf(classBalance ?? evenShares(votes.classCount));
  const { offsets } = corrected;
  const joined: LogLinearModel = {
    balance: model.balance,
    offsets,
    addVotes(pattern, logits) {
      const own = pattern.lfs.indexOf(split.classifier);
      const start = own < 0 ? whereSilent.offsets : pattern.lfs.length === 1 ? whereAlone : offsets;
      if (start !== offsets) for (let at = 0; at < start.length; at++) logits.add(at, start[at] - offsets[at]);
      if (own < 0) return whereSilent.addVotes(pattern, logits);
      logits.add(pattern.classes[own], weights[pattern.classes[own]], own);
      corrected.addVotes(withoutVote(pattern, own), {
        add: (classIndex, weight, vote) =>
          logits.add(classIndex, weight, vote !== undefined && vote >= own ? vote + 1 : vote),
      });
    },
  };
  return { ...joined, balance: classBalance ?? balanceUnder(votes, joined) };
}

/** Maximises the posterior. The parameters are the correction's, logit θ less its mean, and the guesses' logits. */
function fitTogether(split: ClassifierSplit, model: LogLinearModel): Behaviour & { corrected: LogLinearModel } {
  const { classCount } = split.others;
  const correction = new Correction(split.others, model, { scalesAll: true });
  const examples = examplesOf(split, correction);
  const rows = sum(examples.map(({ features }) => features.count));
  const forGuesses = (value: number): number[] => new Array<number>(classCount).fill(value);
  // A weight has ln(K − 1) in it, so with many classes a small change of scale goes a long way.
  const logScale = SPREADS.logScale / (1 + Math.log(classCount - 1) / 2);
  const spreads = [...correction.spreadsOf({ ...SPREADS, logScale }), COMPETENCE.spread, ...forGuesses(GUESS_SPREAD)];
  const rowsBehind = [
    ...correction.rowsBehind(examples.map(({ features }) => features)),
    rows,
    ...forGuesses(rows / classCount / 4),
  ];
  // In these units every parameter has about the same curvature, so that a few steps are enough.
  const units = spreads.map((spread, at) => 1 / Math.sqrt(spread ** -2 + USUAL_CURVATURE * rowsBehind[at]));
  const start = new Float64Array(spreads.length).with(correction.size, logit(FIRST_COMPETENCE) - COMPETENCE.mean);
  const valuesAt = (point: Float64Array): Float64Array => point.map((value, at) => start[at] + value * units[at]);

  const objective = (point: Float64Array, gradient: Float64Array): number => {
    const values = valuesAt(point);
    let loss = negativeLogLikelihood(correction, examples, values, gradient.fill(0));
    for (const [at, spread] of spreads.entries()) {
      loss += (values[at] / spread) ** 2 / 2;
      gradient[at] = (gradient[at] + values[at] / spread ** 2) * units[at];
    }
    return loss;
  };
  const steps = split.others.rounds(MOST_STEPS, examples.length / split.others.groups.length);
  const values = valuesAt(minimise(objective, spreads.length, steps));
  return { corrected: correction.corrected(values), ...behaviourAt(correction, values) };
}

/** The groups with gold, and those where the classifier meets other LFs. Of many small groups, it takes a sample. */
function examplesOf({ others, answers }: ClassifierSplit, correction: Correction): Example[] {
  const useful = [...others.groups.entries()].filter(
    ([at, { gold, lfs }]) => gold >= 0 || (lfs.length > 0 && answers[at].length > 0),
  );
  // The fit is conditional on the other votes, so leaving out some patterns doesn't bias it.
  const stride = Math.ceil(useful.length / MOST_EXAMPLES);
  return useful
    .filter(([, { gold, count }], index) => gold >= 0 || count > stride || index % stride === 0)
    .map(([at, group]) => {
      const count = group.gold >= 0 ? group.count : sum(answers[at].map((answer) => answer.count));
      return { features: correction.featuresOf({ ...group, count }), gold: group.gold, answers: answers[at] };
    });
}

function behaviourAt({ size }: Correction, values: Float64Array): Behaviour {
  return { competence: sigmoid(COMPETENCE.mean + values[size]), guesses: softmax(values.slice(size + 1)) };
}

/** The loss of the answers and of gold, given the other votes. It adds to `gradient`. */
function negativeLogLikelihood(
  correction: Correction,
  examples: Example[],
  values: Float64Array,
  gradient: Float64Array,
): number {
  const { competence, guesses } = behaviourAt(correction, values);
  const [ofCompetence, firstGuess] = [correction.size, correction.size + 1];
  const crossEntropy = correction.crossEntropy(values, gradient);
  let [loss, guessed] = [0, 0];
  for (const { features, gold, answers } of examples) {
    const posterior = crossEntropy.predict(features);
    if (gold >= 0 && features.lfs.length > 0) loss += crossEntropy.add(gold, features.count);
    for (const { voted, count } of answers) {
      const byKnowing = competence * (gold < 0 ? posterior.of(voted) : Number(voted === gold));
      const likelihood = byKnowing + (1 - competence) * guesses[voted];
      const known = (count * byKnowing) / likelihood;
      loss -= count * Math.log(likelihood);
      // For the correction's gradient, the answers that were no guess count as gold.
      if (gold < 0) crossEntropy.add(voted, known);
      gradient[ofCompetence] += count * competence - known;
      gradient[firstGuess + voted] -= count - known;
      guessed += count - known;
    }
  }
  crossEntropy.finish();
  for (const [classIndex, share] of guesses.entries()) gradient[firstGuess + classIndex] += guessed * share;
  return loss;
}

/** Each class's share of the rows, by the model where they have votes, and by its balance where they have none. */
function balanceUnder({ groups }: VoteIndex, model: LogLinearModel): number[] {
  const posterior = new SparseSoftmax(model.offsets);
  let uncovered = 0;
  for (const group of groups) {
    if (group.lfs.length === 0) uncovered += group.count;
    else {
      posterior.infer(model, group);
      posterior.accumulate(group.count);
    }
  }
  return toShares(
    posterior.rowsByClass().map((rows, classIndex) => rows + uncovered * model.balance[classIndex]),
    1,
  );
}
