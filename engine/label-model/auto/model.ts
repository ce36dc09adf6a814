import { evenShares } from "../../analysis/arithmetic.ts";
import { counted } from "../../wording.ts";
import { type Worth, worthUpTo } from "../accuracy.ts";
import { type Course, canFitConfusions, fitConfusions } from "../dawid-skene.ts";
import { finish } from "../finish.ts";
import { fitIndependent, UNTESTED_WORTH } from "../independent.ts";
import type { Evidence, LabelModel } from "../model.ts";
import { averaged, type Scorer } from "../scorer.ts";
import { findContrary } from "../structure/contrary.ts";
import { PairCounter } from "../structure/pairs.ts";
import { fitSkills, type Skills } from "../structure/skills.ts";
import { type Choice, choose } from "./choose.ts";
import { balanceWithGold, correctByGold } from "./gold.ts";
import { JointVotes } from "./joint-votes.ts";
import { honourBalance } from "./known-balance.ts";
import { anyVote, fitWeightedVote } from "./weighted-vote.ts";

/** How many gold votes an estimate from votes is worth. Gold on any LF makes the whole model surer. */
const WORTH = { tested: 60, halfIndependent: 10, dependent: 4, fromGold: 8, halfOfThatAt: 100 };
/** Dawid–Skene has used the gold already, so it needs less correcting. */
const FREEDOM = { 0: 1, 0.5: 0.65, 1: 0.3 };

/** Goes by the shape of the votes. docs/label-models/auto.md has the formulas. */
export const auto: LabelModel = {
  fit(evidence) {
    const { classBalance } = evidence;
    const joint = new JointVotes(evidence);
    const { votes } = joint;
    const skills =
      votes === evidence.votes ? evidence.skills : fitSkills(new PairCounter(votes), (a, b) => !joint.areRelated(a, b));
    const choice = choose(votes, skills);

    let scorer = fitChosen(joint, skills, choice, classBalance);
    if (classBalance) scorer = honourBalance(votes, scorer, classBalance);
    else if (choice.independence < 1) scorer = { ...scorer, balance: balanceWithGold(votes, scorer.balance) };
    scorer = correctByGold(votes, scorer, FREEDOM[choice.independence]);
    const summary = summarise(evidence, choice, canFitConfusions(votes));
    return finish(evidence, joint.restore(scorer), worthOf(choice, votes.goldRows), summary);
  },
};

function fitChosen(
  { votes, standings }: JointVotes,
  skills: Skills,
  { independence }: Choice,
  classBalance?: number[],
): Scorer {
  const likeliest = (course?: Course): Scorer =>
    canFitConfusions(votes) ? fitConfusions({ votes, classBalance }, course) : fitIndependent({ votes, classBalance });
  if (independence === 1 && votes.isPanel) return likeliest();
  const balance = classBalance ?? evenShares(votes.classCount);
  if (votes.votedClasses < 2) return anyVote(balance);
  const weighted = fitWeightedVote(votes, balance, { standings, contrary: findContrary(skills) });
  if (independence === 0) return weighted;
  return independence === 1 ? likeliest({ start: weighted }) : averaged(likeliest({ stopsEarly: true }), weighted);
}

function worthOf({ independence, isTested }: Choice, goldRows: number): Worth {
  if (independence === 1) return isTested ? worthUpTo(WORTH.tested) : UNTESTED_WORTH;
  const fromGold = (WORTH.fromGold * goldRows) / (goldRows + WORTH.halfOfThatAt);
  return () => (independence > 0 ? WORTH.halfIndependent : WORTH.dependent) + fromGold;
}

function summarise(
  { votes, copies, dependencies, classBalance }: Evidence,
  { independence, reason }: Choice,
  hasMatrices: boolean,
): string {
  const likeliest = hasMatrices ? "Dawid–Skene" : "the independent model";
  const name = { 0: "a weighted vote", 0.5: `the mean of a weighted vote and ${likeliest}`, 1: likeliest }[
    independence
  ];
  const used = [
    ...(dependencies.length > 0 ? [counted(dependencies.length, "declared pair")] : []),
    ...(classBalance ? ["the known class balance"] : []),
    ...(votes.goldRows > 0 ? [counted(votes.goldRows, "gold row")] : []),
  ];
  return [
    `Chose ${name}, since ${reason}.`,
    copies.length > 0 && `It counts ${copies.flat().length} LFs that repeat each other as ${copies.length}.`,
    used.length > 0 && `It uses ${new Intl.ListFormat("en-GB").format(used)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}
