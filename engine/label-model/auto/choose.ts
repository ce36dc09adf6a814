// Chooses between Dawid–Skene, a weighted vote and their mean, by how far the LFs seem to err independently. A
// classifier that is not one of a panel is left out of that choice, and then weighed against the model of the rest.
import { sum } from "../../analysis/math/arithmetic.ts";
import { mostProbable } from "../../analysis/math/probability.ts";
import { canFitConfusions, type EmOptions, fitConfusions } from "../dawid-skene.ts";
import { fitIndependent } from "../independent.ts";
import { averaged, type LogLinearModel, probabilitiesOf } from "../log-linear.ts";
import type { Evidence } from "../model.ts";
import { type AgreementModel, testIndependence } from "../structure/agreement.ts";
import { findAnticorrelated } from "../structure/anticorrelated.ts";
import { findExceptions } from "../structure/exceptions.ts";
import { rowsIn, type VoteIndex } from "../vote-index.ts";
import { balanceOfClassifiers, guessBalance } from "./balance.ts";
import { addClassifier } from "./classifier.ts";
import { splitOffClassifier } from "./classifier-split.ts";
import type { JointVotes } from "./joint-votes.ts";
import { anyVote, fitWeightedVote } from "./weighted-vote.ts";

interface IndependenceFinding {
  /** How far the LFs are taken to err independently: fully, by half, or not at all. */
  independence: 1 | 0.5 | 0;
  /** Whether there were enough votes for a test of that to fail. */
  isTested?: boolean;
  /** The end of the sentence "Chose …, since". */
  reason: string;
}

export interface ChosenModel extends IndependenceFinding {
  name: string;
  /** Whether the model learned the class balance and the scale of its weights from the votes, and didn't assume them. */
  isCalibrated?: boolean;
  model: LogLinearModel;
}

/** Among this many multiclass sources, a few that err together can't outvote the rest. */
const LARGE_CROWD = 15;
/** The overlap that sources need: `most` or `some` of all votes on shared rows, and `votesEach` for each source. */
const OVERLAP = { most: 0.5, some: 0.25, votesEach: 15 };
/** A fit that overturns the weighted vote on this share of rows has learned what some LFs share, not the class. */
const MOST_OVERTURNED = 0.18;
const MOST_CELLS_COMPARED = 2e6;

export function chooseModel(joint: JointVotes, agreement: AgreementModel, evidence: Evidence): ChosenModel {
  const { votes } = joint;
  const { classBalance } = evidence;
  const isPanel = votes.isCrowdLike && assessIndependence(votes, agreement).independence > 0;
  const split = isPanel ? undefined : splitOffClassifier(votes);
  if (!split) return chooseForVotes(joint, agreement, classBalance ?? guessBalance(votes), evidence);

  const { others, isFairSample } = split;
  // A fair sample of the classifier's answers shows the balance, so the rules need not guess at it.
  const balance = classBalance ?? (isFairSample ? balanceOfClassifiers(others) : guessBalance(others));
  const { model } = chooseForVotes(joint, joint.agreementIn(others), balance, evidence);
  return {
    independence: 0,
    isCalibrated: isFairSample,
    name: "to weigh one source against the rest",
    reason: "it picks among all classes",
    model: addClassifier(votes, split, model, classBalance),
  };
}

/** Chooses a model for the votes that `agreement` was fitted to. */
function chooseForVotes(
  { jointKinds }: JointVotes,
  agreement: AgreementModel,
  balance: number[],
  { classBalance, goldSample }: Evidence,
): ChosenModel {
  const { votes } = agreement.counter;
  if (votes.votedClasses < 2)
    return {
      independence: 0,
      model: anyVote(balance),
      name: "to weigh no LF",
      reason: "all votes that count are for one class",
    };

  const anticorrelated = findAnticorrelated(agreement);
  const exceptions = findExceptions(agreement.counter, anticorrelated);
  const finding = assessIndependence(votes, agreement, exceptions.length > 0);
  const hasMatrices = canFitConfusions(votes);
  const name = hasMatrices ? "Dawid–Skene" : "the independent model";
  const fitByEm = (options?: EmOptions): LogLinearModel =>
    hasMatrices ? fitConfusions({ votes, classBalance }, options) : fitIndependent({ votes, classBalance, goldSample });
  if (finding.independence === 1 && votes.isCrowdLike)
    return { ...finding, name, isCalibrated: finding.isTested, model: fitByEm() };

  const weighted = fitWeightedVote(votes, balance, { jointKinds, anticorrelated, exceptions, pairs: agreement.pairs });
  const byWeights = (reason: string): ChosenModel => ({
    independence: 0,
    reason,
    name: "a weighted vote",
    model: weighted,
  });
  if (finding.independence === 0) return byWeights(finding.reason);
  const model = fitByEm(finding.independence === 1 ? { start: weighted } : { stopsEarly: true });
  if (shareOverturned(votes, weighted, model) > MOST_OVERTURNED)
    return byWeights(`${name} strays too far from the votes to be believed`);
  return finding.independence === 1
    ? { ...finding, name, isCalibrated: finding.isTested, model }
    : { ...finding, name: `the mean of a weighted vote and ${name}`, model: averaged(model, weighted) };
}

function assessIndependence(votes: VoteIndex, agreement: AgreementModel, hasExceptions = false): IndependenceFinding {
  if (hasExceptions && !votes.isCrowdLike) return { independence: 0, reason: "some rules are exceptions to others" };
  const test = testIndependence(agreement);
  if (test === "holds" && (votes.isCrowdLike || canFitConfusions(votes)))
    return { independence: 1, isTested: true, reason: "the LFs agree about as they would if they erred independently" };
  if (test === "holds")
    return { independence: 0, reason: "there are too many classes or votes for confusion matrices" };
  const cause =
    test === "untested"
      ? "there are too few LFs, or shared rows, to show whether they err together"
      : "some LFs err together";
  if (!votes.isCrowdLike || test === "fails") return { independence: 0, reason: cause };

  const votesAmong = (fewest: number): number =>
    sum(votes.groups.map(({ lfs, count }) => (lfs.length >= fewest ? lfs.length * count : 0)));
  const [all, inPairs, inThrees] = [1, 2, 3].map(votesAmong);
  const sources = votes.lfs.filter((tally) => tally.votes > 0).length;
  const isDeep = inThrees >= OVERLAP.most * all;
  if (sources >= LARGE_CROWD && isDeep)
    return { independence: 1, isTested: true, reason: "many sources pick among all classes, as a crowd does" };
  const isDeepEnough = isDeep || (sources >= LARGE_CROWD && inThrees >= OVERLAP.some * all);
  if (test === "untested" && isDeepEnough && inPairs >= OVERLAP.votesEach * sources)
    return { independence: 1, reason: "the sources pick among all classes, and nothing shows that they err together" };
  return inPairs >= OVERLAP.some * all
    ? { independence: 0.5, reason: `the sources pick among all classes, but ${cause}` }
    : { independence: 0, reason: cause };
}

/** The share of rows on which `second` moves to a class with fewer votes. */
function shareOverturned({ groups, classCount }: VoteIndex, first: LogLinearModel, second: LogLinearModel): number {
  const stride = Math.ceil((groups.length * classCount) / MOST_CELLS_COMPARED);
  const compared = groups.filter(({ lfs }, index) => lfs.length > 0 && index % stride === 0);
  const overturned = compared.filter((group) => {
    const [before, after] = [first, second].map((model) => mostProbable(probabilitiesOf(model, group)));
    const votesFor = (label: number | null): number => group.classes.filter((voted) => voted === label).length;
    return votesFor(after) < votesFor(before);
  });
  return rowsIn(overturned) / rowsIn(compared);
}
