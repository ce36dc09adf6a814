// The default label model. docs/label-models/auto.md has the reasoning. It takes these steps:
// 1. Count related LFs once (joint-votes.ts).
// 2. Test whether the LFs err independently, and fit Dawid–Skene, a weighted vote or their mean (choose.ts). A
//    classifier among rules is then weighed against them (classifier.ts).
// 3. Correct that model by gold (gold-correction.ts).
// 4. Shift it to fit a declared class balance (balance.ts).

import { counted, formatCount } from "../../core/wording.ts";
import { type PseudoVotes, pseudoVotesUpTo } from "../accuracy.ts";
import { toFittedModel, UNTESTED_PSEUDO_VOTES } from "../fitted-model.ts";
import { areCorrections, misleads } from "../gold-sample.ts";
import type { LogLinearModel } from "../log-linear.ts";
import type { Evidence, FittedLabelModel, LabelModel } from "../model.ts";
import { findOpposites } from "../structure/anticorrelated.ts";
import type { VoteIndex } from "../vote-index.ts";
import { balanceWithGold, honourBalance, keepTotals } from "./balance.ts";
import { type ChosenModel, chooseModel } from "./choose.ts";
import { correctByGold } from "./gold-correction.ts";
import { JointVotes } from "./joint-votes.ts";
import { coveringIntervalsOf, withOtherBalances } from "./unknown-balance.ts";

/** How many gold votes an estimate from votes counts as. Gold on any LF adds to that for all of them. */
const PSEUDO_VOTES = { tested: 60, halfIndependent: 10, dependent: 4, fromGold: 9, halfOfThatAt: 100 };
/** How far gold may correct a model, by its `independence`. Dawid–Skene has used the gold already, so it needs less. */
const FREEDOM = { 0: 1, 0.5: 0.65, 1: 0.3 };

export const auto: LabelModel = {
  fit(evidence) {
    const { classBalance, copies, goldSample } = evidence;
    const picked = evidence.votes.groups.filter(({ isPicked }) => isPicked);
    const picksMislead = areCorrections(evidence.votes, picked);
    const joint = new JointVotes({
      votes: evidence.votes.withGold(
        ({ isPicked }) => (isPicked ? picksMislead : misleads(goldSample)) && { gold: -1 },
      ),
      copies,
      dependencies: [...evidence.dependencies, ...findOpposites(evidence.agreement)],
    });
    const { votes } = joint;
    const agreement = votes === evidence.votes ? evidence.agreement : joint.agreementIn(votes);
    const choice = chooseModel(joint, agreement, evidence);
    const corrected = learnFromGold(votes, choice, evidence);
    const model = classBalance ? honourBalance(votes, corrected, classBalance) : corrected;
    const fitted = (fit: LogLinearModel): FittedLabelModel =>
      toFittedModel(evidence, joint.restore(fit), summarise(choice, evidence, picksMislead), {
        pseudoVotes: pseudoVotesOf(choice, evidence),
        isCalibrated: choice.isCalibrated,
      });
    const alternatives = choice.independence === 0 ? withOtherBalances(evidence, model) : [];
    const isPriorGuessed = choice.independence === 0 && !classBalance && evidence.votes.goldRows === 0;
    return { ...alternatives.map(fitted).reduce(coveringIntervalsOf, fitted(model)), isPriorGuessed };
  },
};

function learnFromGold(
  votes: VoteIndex,
  { model, independence }: ChosenModel,
  { goldSample }: Evidence,
): LogLinearModel {
  // Misleading gold has been taken out by now. Any gold that is left was picked by the queue, from all over the corpus.
  const corrected = correctByGold(votes, model, FREEDOM[independence], goldSample === "fair" || misleads(goldSample));
  if (goldSample === "skewed") return keepTotals(votes, corrected, model);
  return goldSample === "fair" && independence < 1
    ? { ...corrected, balance: balanceWithGold(votes.withoutPicked, model.balance) }
    : corrected;
}

function pseudoVotesOf({ independence, isTested }: ChosenModel, { votes, goldSample }: Evidence): PseudoVotes {
  if (independence === 1) return isTested ? pseudoVotesUpTo(PSEUDO_VOTES.tested) : UNTESTED_PSEUDO_VOTES;
  const fromGold =
    goldSample === "fair" ? (PSEUDO_VOTES.fromGold * votes.goldRows) / (votes.goldRows + PSEUDO_VOTES.halfOfThatAt) : 0;
  return () => (independence > 0 ? PSEUDO_VOTES.halfIndependent : PSEUDO_VOTES.dependent) + fromGold;
}

const UNFAIR_GOLD = {
  "by-votes":
    "The gold rows were picked for their votes, so each LF's accuracy uses them only where they are like its other rows.",
  skewed: "The gold rows have other votes than the rest, so it takes no class balance from them.",
  "one-sided": "The gold rows are all of one class, so it learns little from them.",
  corrections:
    "The votes are wrong on most gold rows, so it takes those for corrections and learns little from them. If they were picked at random, check that the classes aren't swapped.",
};

function summarise({ name, reason }: ChosenModel, evidence: Evidence, picksMislead: boolean): string {
  const { votes, copies, dependencies, classBalance, goldSample } = evidence;
  const picked = votes.goldRows - votes.withoutPicked.goldRows;
  const used = [
    ...(dependencies.length > 0 ? [counted(dependencies.length, "declared pair")] : []),
    ...(classBalance ? ["the known class balance"] : []),
    ...(votes.goldRows > 0
      ? [counted(votes.goldRows, "gold row") + (picked > 0 ? ` (${formatCount(picked)} picked for their votes)` : "")]
      : []),
  ];
  return [
    `Chose ${name}, since ${reason}.`,
    copies.length > 0 && `It gives no extra vote to ${counted(copies.flat().length - copies.length, "repeated LF")}.`,
    used.length > 0 && `It uses ${new Intl.ListFormat("en-GB").format(used)}.`,
    evidence.balanceMismatch &&
      !classBalance &&
      "Gold contradicts the declared class balance, so it leaves that aside.",
    goldSample !== "fair" && UNFAIR_GOLD[goldSample],
    picksMislead &&
      "The votes are wrong on most picked rows, so it takes those for corrections and learns little from them.",
  ]
    .filter(Boolean)
    .join(" ");
}
